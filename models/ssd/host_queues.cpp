#include "models/ssd/host_queues.hpp"

#include <utility>

namespace nearside {

HostQueues::HostQueues(const QueueSpec& spec, Node& controller, InitiatorPort& host_memory,
                       Executor execute)
    : spec_(spec),
      controller_(controller),
      host_memory_(host_memory),
      execute_(std::move(execute)) {}

void HostQueues::submit(Request& request, std::uint32_t queue) {
  const std::size_t index = queue % spec_.count;
  if (index >= queues_.size()) queues_.resize(index + 1);
  if (!queues_[index]) queues_[index] = std::make_unique<Queue>();
  Queue& chosen = *queues_[index];
  chosen.waiting.push_back(&request);
  line_up(chosen);
  arbitrate();
}

void HostQueues::line_up(Queue& queue) {
  if (queue.in_line || queue.waiting.empty() || queue.taken == spec_.depth) return;
  queue.in_line = true;
  line_.push_back(&queue);
}

void HostQueues::arbitrate() {
  while (!line_.empty() && taken_ < spec_.commands) {
    Queue& queue = *line_.take_front();
    Command& command = commands_.start({this, &queue, queue.waiting.take_front()});
    queue.in_line = false;
    ++queue.taken;
    ++taken_;
    line_up(queue);
    command.fetch();
  }
}

void HostQueues::transfer(const Request& request, tlm::tlm_command direction, Bytes size,
                          Callback done) {
  if (size == Bytes()) {
    done();
    return;
  }
  const auto* fields = find_extension<BlockFields>(request.payload());
  host_memory_.send_and_release(
      payloads_.take(direction, fields == nullptr ? 0 : fields->window.address(), size), done);
}

void HostQueues::Command::fetch() {
  queues->transfer(*request, tlm::TLM_READ_COMMAND, queues->spec_.command_size,
                   then<&Command::decode>(this));
}

void HostQueues::Command::decode() {
  const double operations = queues->spec_.firmware_operations;
  if (operations == 0) {
    execute();
  } else {
    queues->controller_.run_firmware(software({{"ssd.queues.firmware_operations", operations}}),
                                     then<&Command::execute>(this));
  }
}

void HostQueues::Command::execute() {
  queues->execute_(request->payload(), then<&Command::post_completion>(this));
}

void HostQueues::Command::post_completion() {
  queues->transfer(*request, tlm::TLM_WRITE_COMMAND, queues->spec_.completion_size,
                   then<&Command::finish>(this));
}

void HostQueues::Command::finish() {
  HostQueues& owner = *queues;
  --queue->taken;
  --owner.taken_;
  owner.line_up(*queue);
  owner.commands_.finish(*this, then<&Request::complete>(request));
  owner.arbitrate();
}

}  // namespace nearside
