#include "models/builder/real_cores.hpp"

#include <fmt/format.h>

#include "platform/core/error.hpp"
#include "platform/core/quantity.hpp"

namespace nearside {
namespace {

/// What Arm gives for a Cortex-M0+ at 40 nm, which is far simpler than any RV64GC core.
constexpr double least_joules_a_cycle = 3e-12;

void replace_core(const ProcessorSpec& processor, Config& config) {
  Config real;
  real.load("rv64-coproc");
  const auto real_value = [&real](const std::string& name, Dimension dimension) {
    return parse_quantity(real.find("coproc." + name)->text, dimension);
  };
  for (const std::string name : {"dynamic_power", "static_power", "gates", "rated_gates"}) {
    const std::string key = processor.prefix + name;
    if (const Setting* given = config.find(key); given != nullptr && !given->from_preset) {
      warn(given->key_location,
           in_quotes(key) +
               " is not used, because no core runs compiled code for under 3 pJ a cycle; this one "
               "has the size and powers of the rv64-coproc preset");
    }
    Setting setting = *real.find("coproc." + name);
    setting.note = "a core that can run compiled code: " + setting.note;
    if (name == "dynamic_power") {
      setting.text = fmt::format("{:.6g}mW", 1e3 * real_value(name, dimension::power) *
                                                 processor.clock.value() /
                                                 real_value("clock", dimension::frequency));
    }
    config.erase(key);
    config.add_default(key, std::move(setting));
  }
}

}  // namespace

bool give_real_cores(const SystemSpec& spec, Config& config) {
  bool has_changed = false;
  for (const Placement placement : spec.processors()) {
    const ProcessorSpec& processor = spec.processor_at(placement);
    const double joules_a_cycle = processor.busy_core_power().value() / processor.clock.value();
    if (joules_a_cycle >= least_joules_a_cycle) continue;
    replace_core(processor, config);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace nearside
