#include "apps/execution/node_server.hpp"

#include <any>
#include <deque>
#include <utility>

#include "platform/api/waiting.hpp"

namespace nearside::guest {
namespace {

class NodeServer {
 public:
  NodeServer(Session& session, Ensemble& ensemble, NodeMemory& memory)
      : session_(session), ensemble_(ensemble), memory_(memory) {}

  void run(Context& context) {
    const std::uint32_t cores = session_.machine().find(context.node().placement)->cores;
    for (Message message; (message = context.receive(request_tag)).content.has_value();) {
      const auto& request = std::any_cast<const Request&>(message.content);
      for (std::uint32_t core = 0; core < (request.is_for_all_cores ? cores : 1); ++core) {
        if (core == queues_.size()) start_core(context);
        queues_[core].push_back(request);
      }
      change_.notify();
    }
    is_dismissed_ = true;
    change_.notify();
    change_.wait_until(context, "its cores to end", [this] { return ended_ == queues_.size(); });
  }

 private:
  void start_core(Context& context) {
    const auto core = static_cast<std::uint32_t>(queues_.size());
    queues_.emplace_back();
    context.start([this, core](Context& own) {
      serve_core(own, core);
      ++ended_;
      change_.notify();
    });
  }

  void serve_core(Context& context, std::uint32_t core) {
    Element element(*ensemble_.unstarted, memory_, context);
    Exchange exchange(session_, element, ensemble_, CoreId{context.node(), core});
    if (!element.run_to_main()) element.fail("it exited before it could serve a request");
    for (std::deque<Request>& queue = queues_[core]; !queue.empty();) {
      exchange.serve(std::move(queue.front()));
      queue.pop_front();
      change_.wait_until(context, "a request", [&] { return is_dismissed_ || !queue.empty(); });
    }
    // The C library then writes out what it holds.
    element.call(session_.launch().image.exit, {0});
    element.account();
  }

  Session& session_;
  Ensemble& ensemble_;
  NodeMemory& memory_;
  std::deque<std::deque<Request>> queues_;  ///< Of the cores that have started.
  std::size_t ended_ = 0;
  bool is_dismissed_ = false;
  Condition change_;
};

}  // namespace

void serve_node(Session& session, Ensemble& ensemble, NodeMemory& memory, Context& context) {
  NodeServer(session, ensemble, memory).run(context);
}

void dismiss(Context& context, NodeId node) {
  context.send(node, {request_tag, {}, {}, {}});
}

}  // namespace nearside::guest
