// The `kv_` commands of random scripts.

#include <fmt/format.h>

#include "tests/random/random_script.hpp"

namespace nearside::test {
namespace {

class KeyValueDraw {
 public:
  KeyValueDraw(Dice& dice, Count servers, const Setting& setting, RandomScript& script)
      : dice_(dice), servers_(servers), setting_(setting), script_(script) {}

  void draw() {
    std::vector<void (KeyValueDraw::*)()> kinds{
        &KeyValueDraw::writes, &KeyValueDraw::writes,         &KeyValueDraw::reads,
        &KeyValueDraw::range,  &KeyValueDraw::administration, &KeyValueDraw::versions};
    if (servers_ > 1) kinds.push_back(&KeyValueDraw::copies);
    (this->*dice_.among(kinds))();
  }

 private:
  void writes() {
    const std::string command = dice_.word({"put", "put", "put", "delete"});
    script_.add({"kv_" + command, draw_series(command),
                 command == "put" ? dice_.word({"size 0", "size 100", "instructions 4KiB",
                                                "size 20KB", R"(value "a\x00b")"})
                                  : "",
                 draw_order(), dice_.word({"", "force"}),
                 dice_.word({"", "", "mode write_through", "mode flush"}), draw_servers()});
  }

  void reads() {
    const std::string command = dice_.word({"get", "get_next", "get_previous", "get_metadata"});
    script_.add({"kv_" + command, draw_series(command), draw_order(),
                 dice_.word({"", "", "identity 2"}), draw_servers()});
  }

  void range() {
    script_.add({"kv_get_key_range", dice_.word({"", "from 3", "after 10"}),
                 dice_.word({"", "to 30", "before 50"}), dice_.word({"", "limit 5"}),
                 dice_.word({"", "reverse"}), draw_servers_of("get_key_range")});
  }

  void copies() {
    const std::string command = dice_.word({"p2p_get", "p2p_put"});
    const Count server = dice_.between(0, servers_ - 1);
    const Count peer = (server + dice_.between(1, servers_ - 1)) % servers_;
    script_.add({"kv_" + command, dice_.word({"1 2 7", "loops 20"}),
                 fmt::format("peer {} drive {}", peer, server)});
    count(command, 1);
  }

  void administration() {
    const std::string command = dice_.word({"flush", "flush", "power_cut", "power_cut",
                                            "instant_erase", "secure_erase", "set_security"});
    script_.add({"kv_" + command,
                 command == "set_security" ? R"(allow 1 all allow 2 read range prefix "0")" : "",
                 draw_servers_of(command)});
    script_.key_values.erase("power_cut");  // It is no request.
  }

  /// With no branch beside it to erase the store or cut the power, the replies are certain.
  void versions() {
    const auto expect = [this](const std::string& reply) {
      return setting_.has_neighbours ? "" : "expect " + reply;
    };
    script_.add({"sequence"});
    script_.add({R"(kv_put "k" value "a" version "1" tag "t" force)", expect("SUCCESS")});
    script_.add({R"(kv_put "k" value "b" version "2" stored "0")", expect("VERSION_MISMATCH")});
    script_.add({R"(kv_get "k")", expect(R"(value "a" version "1" tag "t")")});
    script_.add({R"(kv_delete "k" stored "1")", expect("SUCCESS")});
    script_.add({R"(kv_get "k")", expect("NOT_FOUND")});
    script_.add({"end"});
    count("put", 2);
    count("get", 2);
    count("delete", 1);
  }

  std::string draw_series(const std::string& command) {
    const Count keys = dice_.between(1, 60);
    count(command, keys);
    return "loops " + std::to_string(keys);
  }

  std::string draw_order() {
    const std::string order = dice_.word({"", "at 25", "random", "random among 30"});
    return order + dice_.word({"", " depth 4", " depth 40", " key_size 24"});
  }

  std::string draw_servers() {
    return dice_.one_in(2) ? "drive all" : fmt::format("drive {}", dice_.between(0, servers_ - 1));
  }

  /// For a single request, which `all` sends to each.
  std::string draw_servers_of(const std::string& command) {
    std::string servers = draw_servers();
    count(command, servers == "drive all" ? servers_ : 1);
    return servers;
  }

  void count(const std::string& command, Count requests) {
    script_.key_values[command] += requests * setting_.runs;
  }

  Dice& dice_;
  Count servers_;
  const Setting& setting_;
  RandomScript& script_;
};

}  // namespace

void draw_key_values(Dice& dice, Count servers, const Setting& setting, RandomScript& script) {
  KeyValueDraw(dice, servers, setting, script).draw();
}

}  // namespace nearside::test
