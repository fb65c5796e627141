#include "models/ssd/host_queues.hpp"

#include <cmath>
#include <utility>

namespace nearside {

HostQueues::HostQueues(Simulation& simulation, const QueueSpec& spec, Node& controller,
                       InitiatorPort& host_memory, Executor execute)
    : agenda_(simulation.agenda()),
      spec_(spec),
      latency_(spec.latency == Duration()
                   ? nullptr
                   : &simulation.cause("", "controller latency", {"ssd.queues.latency"})),
      random_(spec.jitter > 0 ? std::make_unique<Random>(simulation.seed_for_next_component())
                              : nullptr),
      controller_(controller),
      host_memory_(host_memory),
      execute_(std::move(execute)) {
  line_.arbitrate(spec.arbitration);
}

HostQueues::Queue& HostQueues::queue_at(std::size_t index) {
  if (index >= queues_.size()) queues_.resize(index + 1);
  if (!queues_[index]) queues_[index] = std::make_unique<Queue>();
  return *queues_[index];
}

// In NVMe a class belongs to a queue, so the host opens one for each class that a submitter uses.
// When the drive has no more, it takes one of the same class, and only failing that of another.
HostQueues::Queue& HostQueues::queue_of_class(std::uint32_t number, Priority priority) {
  const auto its_class = static_cast<std::size_t>(priority);
  Queue*& queue = assigned_[(std::uint64_t{number} * opened_.size()) + its_class];
  if (queue != nullptr) return *queue;
  std::vector<Queue*>& alike = opened_.at(its_class);
  if (queues_.size() < spec_.count) {
    queue = alike.emplace_back(&queue_at(queues_.size()));
  } else {
    queue =
        alike.empty() ? &queue_at(number % spec_.count) : alike[assigned_.size() % alike.size()];
  }
  return *queue;
}

void HostQueues::submit(Request& request, const BlockFields& fields) {
  const std::uint32_t queue = fields.queue;
  Queue& chosen = line_.heeds_classes()
                      ? queue_of_class(queue, request.origin().priority)
                      : queue_at(queue < spec_.count ? queue : queue % spec_.count);
  chosen.waiting.push_back(&commands_.start({this, &chosen, &request, &fields, {}}));
  line_up(chosen);
  arbitrate();
}

inline void HostQueues::line_up(Queue& queue) {
  if (queue.in_line || queue.waiting.empty() || queue.taken == spec_.depth) return;
  queue.in_line = true;
  line_.push_back(&queue, queue.waiting.front()->request->origin().priority);
}

void HostQueues::arbitrate() {
  while (!line_.empty() && taken_ < spec_.commands) {
    const Payload& next = line_.front()->waiting.front()->request->payload();
    // A drive reads ahead of a sequential reader, in whole rows that have buffers of their own.
    const bool jumps = next.is_read() && next.get_address() != line_.front()->end_of_last;
    const Bytes to_read = jumps ? size_of(next) : Bytes();
    if (spec_.read_buffer && being_read_ > Bytes() && being_read_ + to_read > *spec_.read_buffer &&
        to_read > Bytes())
      return;
    being_read_ += to_read;
    Queue& queue = *line_.take_front();
    Command& command = *queue.waiting.take_front();
    command.to_read = to_read;
    queue.end_of_last = next.get_address() + next.get_data_length();
    queue.in_line = false;
    ++queue.taken;
    ++taken_;
    line_up(queue);
    const Agenda::ActingFor submitter(agenda_, command.request->origin());
    command.fetch();
  }
}

void HostQueues::transfer(const Command& command, tlm::tlm_command direction, Bytes size,
                          Callback done) {
  if (size == Bytes()) {
    done();
    return;
  }
  host_memory_.send_and_release(payloads_.take(direction, command.fields->window.address(), size),
                                done);
}

void HostQueues::Command::fetch() {
  queues->transfer(*this, tlm::TLM_READ_COMMAND, queues->spec_.command_size,
                   then<&Command::decode>(this));
}

void HostQueues::Command::decode() {
  const double operations = queues->spec_.firmware_operations;
  const double more = request->payload().is_write() ? queues->spec_.write_operations : 0;
  const double to_append = fields->options.appends ? queues->spec_.append_operations : 0;
  if (operations + more + to_append == 0) {
    pass_hardware();
    return;
  }
  Work firmware = software({{"ssd.queues.firmware_operations", operations},
                            {"ssd.queues.write_operations", more},
                            {"ssd.queues.append_operations", to_append}});
  firmware.tuned = {};  // It runs from the core's own memory, and waits for no cache.
  queues->controller_.run_firmware(firmware, then<&Command::pass_hardware>(this));
}

void HostQueues::Command::pass_hardware() {
  if (queues->latency_ == nullptr) {
    execute();
    return;
  }
  Duration time = queues->spec_.latency;
  if (queues->random_) {
    const double jitter = queues->spec_.jitter;
    const double draw = -std::log1p(-queues->random_->fraction());
    time = from_seconds(to_seconds(time) * (1 - jitter + (jitter * draw)));
  }
  queues->agenda_.after(time, *queues->latency_, then<&Command::execute>(this));
}

void HostQueues::Command::execute() {
  queues->execute_(request->payload(), *fields, then<&Command::post_completion>(this));
}

void HostQueues::report_ended() {
  if (!reporting_.empty() || ended_.empty()) return;
  std::swap(reporting_, ended_);
  const Agenda::ActingFor submitter(agenda_, reporting_.front()->request->origin());
  transfer(*reporting_.front(), tlm::TLM_WRITE_COMMAND, spec_.completion_size,
           then<&HostQueues::reported>(this));
}

void HostQueues::reported() {
  for (Command* command : reporting_) command->finish();
  reporting_.clear();
  report_ended();
}

void HostQueues::Command::post_completion() {
  if (queues->spec_.shares_completions) {
    queues->ended_.push_back(this);
    queues->report_ended();
    return;
  }
  queues->transfer(*this, tlm::TLM_WRITE_COMMAND, queues->spec_.completion_size,
                   then<&Command::finish>(this));
}

void HostQueues::Command::finish() {
  HostQueues& owner = *queues;
  --queue->taken;
  --owner.taken_;
  owner.being_read_ -= to_read;
  owner.line_up(*queue);
  request->complete();
  owner.commands_.give_back(*this);
  owner.arbitrate();
}

}  // namespace nearside
