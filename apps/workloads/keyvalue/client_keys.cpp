#include "apps/workloads/keyvalue/client_keys.hpp"

#include <fmt/format.h>

#include "platform/text/numbers.hpp"

namespace nearside {

void ClientKeys::declare(Parameters& keys) {
  keys.add_choice(
          "prefill", prefill, {"none", "sequential", "random"},
          "Start as if the keys had been written in this order; false is none, and true sequential")
      .also_spelled({{"false", "none"}, {"true", "sequential"}})
      .or_default("none");
  keys.add_choice("sync", sync, {"write_back", "write_through", "flush"},
                  "When a write is persistent. WriteBack and false mean write_back; WriteThrough "
                  "and true, write_through")
      .also_spelled({{"writeback", "write_back"},
                     {"false", "write_back"},
                     {"0", "write_back"},
                     {"writethrough", "write_through"},
                     {"true", "write_through"},
                     {"1", "write_through"}})
      .or_default("write_back");
  keys.add("last_flush", has_last_flush, "Whether a phase of write_back writes ends with a flush")
      .or_default("true");
  keys.add("slow", slow, {"0s", "1000s"}, "An operation that takes longer counts in slow_share")
      .or_default("100ms");
}

Parameter& or_plain_bytes(Parameter& parameter) {
  parameter.fill = [fill = parameter.fill](Setting given) {
    if (parse_real(given.text)) given.text += "B";
    fill(given);
  };
  return parameter;
}

void check_threads(const Config& config, const std::string& key, std::uint32_t threads,
                   const kv::Limits& limits) {
  if (threads <= limits.connections) return;
  refuse_settings(config, {key, "service.limits.connections"},
                  fmt::format("each of the {} threads needs a connection, but a server takes {}",
                              threads, limits.connections));
}

}  // namespace nearside
