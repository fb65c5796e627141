#include "platform/sim/gtkwave_save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>

#include "platform/sim/vcd_writer.hpp"

namespace nearside {
namespace {

constexpr const char* first_save_line = "[*] Written by Nearside, which replaces it on each run";

// The flags of the rows that follow, as in GTKWave's analyzer.h.
constexpr const char* as_heading = "@200\n";
constexpr const char* as_bit = "@28\n";
constexpr const char* as_decimal = "@24\n";
constexpr const char* as_curve = "@88024\n";  // In steps, and scaled to its whole range.
constexpr const char* more_height = "@20000\n-\n-\n";

/// What the lists of signals leave of the window.
constexpr double pixels_of_waves = 720;
constexpr double pixels_in_a_frame = 200;

std::filesystem::path save_path_beside(const std::string& vcd_path) {
  std::filesystem::path path(vcd_path);
  // Any other extension may be all that tells the files of a comparison apart.
  if (path.extension() == ".vcd") path.replace_extension();
  return path += ".gtkw";
}

/// GTKWave finds the dump by where it lies from the save file, so the two can move together. Its
/// lines have no escapes, so a name with a line break is left out.
std::string dump_lines(const std::string& vcd_path) {
  const std::string name = std::filesystem::path(vcd_path).filename();
  if (name.find_first_of("\r\n") != std::string::npos) return "";
  return fmt::format("[dumpfile] \"/{}\"\n[savefile] \"/{}\"\n", name,
                     save_path_beside(name).string());
}

std::string view_lines(Instant from, Instant to) {
  const double span = to > from ? static_cast<double>((to - from).value()) : 1;
  const double zoom = -std::log2(std::max(1.0, span * pixels_in_a_frame / pixels_of_waves));
  return fmt::format("[timestart] {}\n[size] 1400 900\n*{:.6f} -1\n[signals_width] 360\n",
                     from.value(), zoom);
}

/// The busiest comes first.
std::vector<const EnergyMonitor*> busiest_of_classes(const Simulation& simulation,
                                                     const TraceSelection& selection) {
  // A buffer is only ever held.
  const auto load = [&simulation](const EnergyMonitor* monitor) {
    const Usage usage = monitor->usage(simulation.now());
    return std::pair(usage.busy_seconds, usage.held_seconds);
  };
  const auto is_busier = [&load](const EnergyMonitor* a, const EnergyMonitor* b) {
    return load(a) != load(b) ? load(a) > load(b) : a->index() < b->index();
  };
  std::map<std::string, const EnergyMonitor*> by_class;
  for (const EnergyMonitor* monitor : simulation.monitors()) {
    if (load(monitor) == std::pair(0.0, 0.0) || !selection.shows(monitor->component().name))
      continue;
    const EnergyMonitor*& chosen = by_class[monitor->component().group];
    if (chosen == nullptr || is_busier(monitor, chosen)) chosen = monitor;
  }
  std::vector<const EnergyMonitor*> busiest;
  busiest.reserve(by_class.size());
  for (const auto& entry : by_class) busiest.push_back(entry.second);
  std::sort(busiest.begin(), busiest.end(), is_busier);
  return busiest;
}

std::string component_rows(const EnergyMonitor& monitor, Instant end) {
  const Component& component = monitor.component();
  std::string rows = fmt::format("{}-{}\n", as_heading, component.name);
  const auto add = [&](const char* flags, const char* signal) {
    rows += fmt::format("{}system.{}.{}\n", flags, component.name, signal);
  };
  if (component.units > 1) {
    add(as_curve, "in_use");
  } else {
    add(as_decimal, "state");
  }
  if (monitor.time_with_queue(end) > Duration()) add(as_curve, "queue_depth");
  return rows;
}

}  // namespace

std::optional<std::string> gtkwave_save_path(const std::string& vcd_path) {
  std::string path = save_path_beside(vcd_path);
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return path;
  std::string line;
  if (std::filesystem::is_regular_file(path, error)) std::getline(std::ifstream(path), line);
  if (line == first_save_line) return path;
  return std::nullopt;
}

void write_gtkwave_save(OutputFile& file, const std::string& vcd_path, const Simulation& simulation,
                        const std::vector<std::string>& phases, const TraceSelection& selection) {
  file.write(fmt::format("{}\n{}", first_save_line, dump_lines(vcd_path)));
  file.write(view_lines(selection.from, std::min(selection.to, simulation.now())));
  for (const char* total : {"total_power_w", "request_latency_s"})
    file.write(fmt::format("{}system.{}\n{}", as_curve, total, more_height));
  if (!phases.empty()) file.write(fmt::format("{}-phases\n{}", as_heading, as_bit));
  for (const std::string& phase : phases)
    file.write(fmt::format("system.phases.{}\n", VcdWriter::identifier(phase)));
  for (const EnergyMonitor* monitor : busiest_of_classes(simulation, selection))
    file.write(component_rows(*monitor, simulation.now()));
}

}  // namespace nearside
