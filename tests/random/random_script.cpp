#include "tests/random/random_script.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nearside::test {
namespace {

using std::to_string;

constexpr Count deepest_block = 3;
/// A statement that runs so often is in no further loop.
constexpr Count many_runs = 12;

class ScriptDraw {
 public:
  ScriptDraw(Dice& dice, const RandomSystem& system, const Place& chosen, bool uses_stores)
      : dice_(dice), system_(system), chosen_(chosen), uses_stores_(uses_stores) {}

  RandomScript draw() {
    script_.add({"param unit = system.page_size  # A comment."});
    script_.add({"let two = max(1, floor(sqrt(5))) * log2(2 ^ 1)  // Another."});
    // First, so that the script follows --on.
    if (uses_stores_) {
      key_values({});
    } else {
      compute_on_stream("kernel_", {});
    }
    for (Count left = dice_.between(1, 6); left > 0; --left) statement({});
    if (dice_.one_in(2)) script_.add({"ssd_nand_end"});
    return script_;
  }

 private:
  using Kind = void (ScriptDraw::*)(const Setting&);

  void statement(const Setting& setting) {
    std::vector<Kind> kinds{&ScriptDraw::transfer, &ScriptDraw::compute, &ScriptDraw::pipeline};
    if (setting.on == nullptr)
      kinds.insert(kinds.end(), {&ScriptDraw::requests, &ScriptDraw::messages});
    if (setting.on == nullptr && uses_stores_)
      kinds.insert(kinds.end(), 6, &ScriptDraw::key_values);
    if (setting.on_every) kinds.insert(kinds.end(), 2, &ScriptDraw::collective);
    if (setting.depth < deepest_block) {
      kinds.insert(kinds.end(), {&ScriptDraw::parallel, &ScriptDraw::phase});
      if (setting.runs < many_runs) kinds.push_back(&ScriptDraw::loop);
      if (setting.on == nullptr || setting.on_every) kinds.push_back(&ScriptDraw::on_nodes);
    }
    (this->*dice_.among(kinds))(setting);
  }

  void body(Setting setting, const std::string& end = "end") {
    ++setting.depth;
    for (Count left = dice_.between(1, 3); left > 0; --left) statement(setting);
    script_.add({end});
  }

  void parallel(const Setting& setting) {
    script_.add({"parallel"});
    Setting inner = setting;
    inner.has_neighbours = true;
    body(inner);
  }

  void phase(const Setting& setting) {
    const std::string name = dice_.word({"load", "work", "store"});
    script_.phase_runs[name] += setting.runs;
    // A phase that does nothing is not run.
    script_.add({"phase", name, "\nnode_add loops 1 instructions 4"});
    body(setting);
  }

  void loop(const Setting& setting) {
    const Count turns = dice_.between(0, 3);
    const std::string id = to_string(setting.depth);
    script_.add({"ssd_nand_loops start", turns == 2 ? "two" : to_string(turns), id, "-1"});
    Setting inner = setting;
    inner.runs *= turns;
    body(inner, dice_.one_in(2) ? "ssd_loops_end" : "ssd_nand_loops end -1 " + id + " -1");
  }

  void on_nodes(const Setting& setting) {
    Setting inner = setting;
    if (setting.on == nullptr) inner.on = &any_place();
    inner.on_every = setting.on == nullptr && !dice_.one_in(4);
    if (inner.on_every) inner.runs *= inner.on->nodes;
    if (setting.on_every) inner.runs /= inner.on->nodes;
    script_.add({"on", inner.on_every ? "every " + name_of(*inner.on) : one_of(*inner.on)});
    body(inner);
  }

  void transfer(const Setting& setting) {
    const std::string command =
        setting.on != nullptr ? dice_.word({"node_read", "node_write"})
                              : dice_.word({"ssd_nand_read", "ssd_nand_write", "ssd_nand_write",
                                            "ssd_nand_perform", "host_dram_write"});
    const Count repeats = dice_.between(0, 3);
    const Count size = draw_size(setting);
    script_.add({command, "loops", to_string(repeats), "instructions", written(size)});
    const Count times = repeats * setting.runs;
    if (command == "ssd_nand_read" || command == "node_read") ask_pages("read", size, times);
    if (command == "ssd_nand_perform") ask_pages("sense", size, times);
    if (command == "ssd_nand_write" || command == "node_write")
      ask("write", {pages_of(size), pages_of(size), size}, times);
    if (command == "ssd_nand_read" || command == "ssd_nand_write")
      script_.host_bytes += size * times;
  }

  void requests(const Setting& setting) {
    const std::string operation = dice_.word({"read", "write", "write", "flush"});
    if (operation == "flush") {
      script_.add({"disk_flush"});
      ask(operation, {1, 1, 0}, setting.runs);
      return;
    }
    const Count count = dice_.between(0, 40);
    const Count size = std::clamp<Count>(draw_size(setting), 1, system_.least_capacity / 4);
    const std::string at = "at " + written(dice_.between(0, system_.least_capacity / 2));
    script_.add({"disk_" + operation, "loops", to_string(count), "instructions", written(size),
                 dice_.among<std::string>({"", "random", at, "at system.capacity / 2"}),
                 dice_.word({"", "depth 3", "depth 50"}),
                 operation == "write" ? dice_.word({"", "forced"}) : ""});
    ask(operation, {count, count, count * size}, setting.runs);
    script_.host_bytes += count * size * setting.runs;
  }

  void compute(const Setting& setting) {
    const std::string prefix = dice_.among(compute_prefixes(setting.on != nullptr));
    if (prefix == "kernel_" || prefix == "coproc_cmd_") {
      compute_on_stream(prefix, setting);
    } else {
      add_work(prefix, "instructions " + written(draw_size(setting)), "");
    }
  }

  void compute_on_stream(const std::string& prefix, const Setting& setting) {
    const Count size = std::max<Count>(draw_size(setting), 1);
    add_work(prefix, "instructions " + written(size), "");
    ask_pages("read", size, setting.runs);
  }

  void pipeline(const Setting& setting) {
    const Count size = draw_size(setting);
    const std::string source = draw_terminal();
    const std::string sink = draw_terminal();
    script_.add({"pipeline", written(size), "from", source, "to", sink});
    Count output = size;
    bool all_pages_go_on = true;
    for (Count left = dice_.between(0, 3); left > 0; --left) {
      std::string passes;
      if (all_pages_go_on && dice_.one_in(5)) {
        const Count each = dice_.between(1, 5000);
        output = pages_of(size) * each;
        passes = fmt::format("passes {}B per page", each);
      } else if (dice_.one_in(2)) {
        const auto eighths = dice_.among<Count>({0, 1, 4, 7, 16});  // These are exact in binary.
        output = output * eighths / 8;
        all_pages_go_on &= eighths >= 8;
        passes = fmt::format("passes {}%", static_cast<double>(eighths) * 12.5);
      }
      add_work(dice_.among(compute_prefixes(false)), "", passes);
    }
    script_.add({"end"});
    if (is_storage(source)) ask_pages("read", size, setting.runs);
    const Count writers = std::min(output, std::max(system_.places.back().nodes, system_.hosts));
    if (is_storage(sink))
      ask("write", {pages_of(output), pages_of(output) + writers, output}, setting.runs);
  }

  void collective(const Setting& setting) {
    const std::string name =
        dice_.word({"broadcast", "reduce", "all_reduce", "all_to_all", "barrier", "ring"});
    const std::string loops = "loops " + to_string(dice_.between(1, 2));
    if (name == "barrier") {
      script_.add({"net_barrier"});
    } else if (name == "ring") {
      const std::string distance = to_string(dice_.between(0, 3));
      const std::string tag = next_tag();
      script_.add({"sequence"});
      script_.add({"net_send", loops, draw_message(), "to next", distance, tag});
      script_.add({"net_receive", loops, "from previous", distance, tag});
      script_.add({"end"});
    } else {
      const std::string root = one_of(*setting.on);
      script_.add({"net_" + name, loops, draw_message(), name == "broadcast" ? "from " + root : "",
                   name == "reduce" ? "to " + root : ""});
    }
  }

  /// From one node to all those of a place, which each reply.
  void messages(const Setting& /*setting*/) {
    const std::string asker = one_of(any_place());
    const Place& place = any_place();
    const std::string every = "every " + name_of(place);
    const std::string question = next_tag();
    const std::string reply = next_tag();
    script_.add({"parallel\non", asker});
    script_.add({"net_send loops 1", draw_message(), "to", every, question});
    script_.add({"net_receive loops",
                 dice_.one_in(2) ? "1 from " + every : to_string(place.nodes) + " from any",
                 reply});
    script_.add({"end\non", every});
    script_.add({"net_receive loops 1 from", asker, question});
    script_.add({"net_send loops 1", draw_message(), "to", asker, reply});
    script_.add({"end\nend"});
  }

  void key_values(const Setting& setting) {
    draw_key_values(dice_, chosen_.nodes, setting, script_);
  }

  [[nodiscard]] std::vector<std::string> compute_prefixes(bool only_local) const {
    std::vector<std::string> prefixes{"kernel_", "node_"};
    if (only_local) return prefixes;
    prefixes.emplace_back("host_dram_");
    if (system_.has("coproc")) prefixes.emplace_back("coproc_cmd_");
    if (system_.has("controller") || (system_.has_flash && system_.has("drive")))
      prefixes.emplace_back("ssd_ctrl_");
    return prefixes;
  }

  void add_work(const std::string& prefix, const std::string& size, const std::string& passes) {
    script_.add(
        {prefix + (prefix == "ssd_ctrl_" ? "perform" : dice_.word({"add", "mult", "perform"})),
         "loops", dice_.word({"0", "0.25", "1", "two", "40"}), size,
         dice_.word({"", "", "on 1 core", "on 3 cores"}), passes});
  }

  /// Up to a few stripes, and less in a statement that runs often.
  Count draw_size(const Setting& setting) {
    const Count most_pages = 2 + (4 * system_.stripe_pages / std::max<Count>(setting.runs, 1));
    if (dice_.one_in(4)) return dice_.among<Count>({0, 1, 512, system_.page_size - 1});
    if (dice_.one_in(2)) return system_.page_size * dice_.between(1, most_pages);
    return dice_.between(1, system_.page_size * most_pages);
  }

  std::string draw_message() { return "instructions " + dice_.word({"0", "100", "4KiB", "40KB"}); }
  std::string next_tag() { return "tag " + to_string(++tags_); }

  [[nodiscard]] std::string written(Count size) const {
    return size % system_.page_size == 0 ? fmt::format("{} * unit", size / system_.page_size)
                                         : to_string(size);
  }

  const Place& any_place() {
    return system_.places.at(dice_.between(0, system_.places.size() - 1));
  }
  std::string name_of(const Place& place) {
    return place.name == chosen_.name && dice_.one_in(2) ? "node" : place.name;
  }
  std::string one_of(const Place& place) {
    const std::string name = name_of(place);
    return name + " " + to_string(dice_.between(0, place.nodes - 1));
  }
  std::string draw_terminal() {
    return dice_.one_in(2) ? dice_.word({"flash", "disk"}) : any_place().name;
  }
  static bool is_storage(const std::string& terminal) {
    return terminal == "flash" || terminal == "disk";
  }

  [[nodiscard]] Count pages_of(Count size) const {
    return (size + system_.page_size - 1) / system_.page_size;
  }
  void ask_pages(const std::string& operation, Count size, Count times) {
    ask(operation, {pages_of(size), pages_of(size), pages_of(size) * system_.page_size}, times);
  }
  void ask(const std::string& operation, const Asked& once, Count times) {
    Asked& asked = script_.blocks[operation];
    asked.fewest += once.fewest * times;
    asked.most += once.most * times;
    asked.bytes += once.bytes * times;
  }

  Dice& dice_;
  const RandomSystem& system_;
  const Place& chosen_;
  bool uses_stores_;
  Count tags_ = 0;
  RandomScript script_;
};

}  // namespace

void RandomScript::add(std::initializer_list<std::string> words) {
  for (const std::string& word : words) {
    if (!word.empty()) text += word + " ";
  }
  text.back() = '\n';
}

RandomScript draw_script(Dice& dice, const RandomSystem& system, const Place& chosen,
                         bool uses_stores) {
  return ScriptDraw(dice, system, chosen, uses_stores).draw();
}

}  // namespace nearside::test
