#include "apps/software/process/node_server.hpp"

#include <any>
#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "platform/api/waiting.hpp"

namespace nearside::guest {
namespace {

class NodeServer {
 public:
  NodeServer(Session& session, Ensemble& ensemble, NodeMemory& memory)
      : session_(session), ensemble_(ensemble), memory_(memory) {}

  /// The context is that of the first core, so that a node with one takes a single thread.
  void run(Context& context) {
    serve_core(context, 0, [&] { return receive(context); });
    is_dismissed_ = true;
    change_.notify();
    change_.wait_until(context, "its cores to end", [this] { return ended_ == queues_.size(); });
  }

 private:
  /// Waits for a core's next request, and gives none once the node is dismissed.
  using Source = std::function<std::optional<Request>()>;

  std::optional<Request> receive(Context& context) {
    Message message = context.receive(request_tag);
    if (!message.content.has_value()) return std::nullopt;
    auto request = std::any_cast<Request>(std::move(message.content));
    if (request.is_for_all_cores) {
      const std::uint32_t cores = session_.machine().find(context.node().placement)->cores;
      while (queues_.size() + 1 < cores) start_core(context);
      for (std::deque<Request>& queue : queues_) queue.push_back(request);
      change_.notify();
    }
    return request;
  }

  void start_core(Context& context) {
    std::deque<Request>& queue = queues_.emplace_back();
    context.start([this, &queue, core = static_cast<std::uint32_t>(queues_.size())](Context& own) {
      serve_core(own, core, [&] { return take(own, queue); });
      ++ended_;
      change_.notify();
    });
  }

  std::optional<Request> take(Context& context, std::deque<Request>& queue) {
    change_.wait_until(context, "a request", [&] { return is_dismissed_ || !queue.empty(); });
    if (queue.empty()) return std::nullopt;
    Request request = std::move(queue.front());
    queue.pop_front();
    return request;
  }

  void serve_core(Context& context, std::uint32_t core, const Source& next) {
    std::optional<Request> request = next();
    if (!request) return;
    GuestProcess guest(*ensemble_.unstarted, memory_, context);
    Exchange exchange(session_, guest, ensemble_, CoreId{context.node(), core});
    if (!guest.run_to_main()) guest.fail("it exited before it could serve a request");
    for (; request; request = next()) exchange.serve(std::move(*request));
    // The C library then writes out what it holds.
    guest.call(session_.launch().image.exit, {0});
    guest.account();
  }

  Session& session_;
  Ensemble& ensemble_;
  NodeMemory& memory_;
  std::deque<std::deque<Request>> queues_;  ///< Of the cores after the first.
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
