#include "apps/cli/report/page/diagram.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

namespace nearside::report {
namespace {

enum class Role : std::uint8_t {
  works,     ///< Shown with its utilisation.
  carries,   ///< Also with its bytes. Between two boxes, it goes both ways.
  inwards,   ///< A link towards the start of its chain.
  outwards,  ///< A link away from it.
  supports,  ///< A buffer, a constant load or an unused link: never busy, so shown only as the
             ///< bottleneck.
};

struct Part {
  const char* class_name;
  Role role;
};

/// A box, or without a title the links between two.
struct Stage {
  std::string title;
  std::vector<Part> parts;
};

using Chain = std::vector<Stage>;

Stage links(const char* outwards, const char* inwards) {
  return {"", {{outwards, Role::outwards}, {inwards, Role::inwards}}};
}

/// Every stage that a system can have, from the host to the medium.
Chain main_chain(const RunResult& run) {
  const auto has = [&run](const char* class_name) { return run.find_class(class_name) != nullptr; };
  const bool has_network = has("links to drives");
  Chain chain{{"Host",
               {{"host cores", Role::works},
                {"host DRAM", Role::works},
                {"host base load", Role::supports},
                {"NIC buffers", Role::supports}}},
              links("links from the host", "links to the host"),
              links("links from hosts", "links to hosts"),
              {"Network",
               {{"downlinks", Role::carries},
                {"uplinks", Role::carries},
                {"switch fabrics", Role::carries},
                {"switch ports", Role::supports},
                {"switch queues", Role::supports},
                {"router ports", Role::supports},
                {"router queues", Role::supports}}},
              links("links to drives", "links from drives")};
  if (!has_network) chain.erase(chain.begin() + 1, chain.end());
  if (has("PCIe uplink to the host")) {
    chain.push_back(links("PCIe uplink to the drive", "PCIe uplink to the host"));
    chain.push_back({"PCIe switch", {{"PCIe switch", Role::supports}}});
  }
  const Chain flash{links("PCIe to the drive", "PCIe to the host"),
                    {"SSD controller",
                     {{"controller cores", Role::works},
                      {"controller accelerators", Role::works},
                      {"controller DRAM", Role::works},
                      {"write buffer port", Role::works},
                      {"transfer buffer", Role::supports},
                      {"compute buffer", Role::supports},
                      {"write buffer", Role::supports},
                      {"drive base load", Role::supports}}},
                    {"", {{"channels", Role::carries}}},
                    {"Flash packages",
                     {{"coprocessor cores", Role::works},
                      {"package links", Role::carries},
                      {"NAND buses", Role::carries},
                      {"packages", Role::works},
                      {"dies", Role::works},
                      {"page buffers", Role::supports}}}};
  // A disk's own processor reaches it without the bus, and so does the network.
  const Chain disks{{"", {{"disk buses", has_network ? Role::supports : Role::carries}}},
                    {"Drive processor",
                     {{"drive cores", Role::works},
                      {"drive DRAM", Role::works},
                      {"drive base load", Role::supports}}},
                    {"Disk",
                     {{"disk firmware", Role::works},
                      {"disk mechanisms", Role::carries},
                      {"disk queues", Role::supports}}}};
  const Chain& storage = has("dies") ? flash : disks;
  chain.insert(chain.end(), storage.begin(), storage.end());
  return chain;
}

/// What else can hang on the network.
const std::vector<Chain>& branches() {
  static const std::vector<Chain> all{
      {{"Network", {}},
       links("links to the controller", "links from the controller"),
       {"Array controller", {{"controller cores", Role::works}, {"controller DRAM", Role::works}}}},
      {{"Network", {}},
       links("links to buffer nodes", "links from buffer nodes"),
       {"Buffer node",
        {{"buffer node cores", Role::works},
         {"buffer node DRAM", Role::works},
         {"buffer node base load", Role::supports}}},
       {"", {{"buffer disk buses", Role::supports}}},
       {"Buffer disk",
        {{"buffer disk firmware", Role::works},
         {"buffer disk mechanisms", Role::carries},
         {"buffer disk queues", Role::supports}}}}};
  return all;
}

const char* direction_of(Role role) {
  if (role == Role::inwards) return "in";
  return role == Role::outwards ? "out" : "both";
}

class Diagram {
 public:
  explicit Diagram(const RunResult& run) : run_(run) {}

  /// The stages that the run has. An empty box stays if it is all that parts two links.
  Json describe(const Chain& chain) {
    Json stages = Json::array();
    std::string empty_box;
    for (const Stage& stage : chain) {
      Json parts = Json::array();
      for (const Part& part : stage.parts) add(part.class_name, part.role, parts);
      if (parts.empty()) {
        if (!stage.title.empty()) empty_box = stage.title;
        continue;
      }
      if (stage.title.empty() && (stages.empty() || !stages.back().contains("title")))
        stages.push_back({{"title", empty_box}, {"parts", Json::array()}});
      stages.push_back({{"parts", std::move(parts)}});
      if (!stage.title.empty()) stages.back()["title"] = stage.title;
    }
    return stages;
  }

  /// A box for the classes that no chain knows, such as those of a user's own model.
  Json describe_the_rest() {
    Json parts = Json::array();
    for (const ClassTotals& totals : run_.classes) add(totals.name, Role::works, parts);
    if (parts.empty()) return parts;
    return Json::array({Json{{"title", "Other"}, {"parts", std::move(parts)}}});
  }

 private:
  void add(const std::string& class_name, Role role, Json& parts) {
    const ClassTotals* totals = run_.find_class(class_name);
    if (totals == nullptr || !placed_.insert(class_name).second) return;
    const bool is_bottleneck = class_name == run_.bottleneck_class && run_.time_s > 0;
    if (role == Role::supports && !is_bottleneck) return;
    const double seconds = role == Role::supports ? totals->held_seconds : totals->busy_seconds;
    Json part{{"name", class_name}, {"utilization", totals->share(seconds, run_.time_s)}};
    if (role != Role::supports) part["units"] = totals->units;
    if (role != Role::works && role != Role::supports) {
      part.update({{"bytes", totals->bytes.value()},
                   {"moved", to_text(totals->bytes)},
                   {"direction", direction_of(role)}});
    }
    if (is_bottleneck) part["bottleneck"] = true;
    parts.push_back(std::move(part));
  }

  const RunResult& run_;
  std::set<std::string> placed_;
};

}  // namespace

Json system_diagram(const RunResult& run, const std::string& title) {
  Diagram diagram(run);
  std::vector<Json> chains{diagram.describe(main_chain(run))};
  for (const Chain& branch : branches()) chains.push_back(diagram.describe(branch));
  chains.push_back(diagram.describe_the_rest());
  chains.erase(std::remove(chains.begin(), chains.end(), Json::array()), chains.end());
  return {{"type", "diagram"}, {"title", title}, {"chains", chains}};
}

}  // namespace nearside::report
