// Text, values, configurations, scripts, and the files of fio and YCSB.

#include <nlohmann/json.hpp>

#include <array>
#include <cmath>

#include "apps/cli/study/key_range.hpp"
#include "apps/workloads/io/io.hpp"
#include "apps/workloads/keyvalue/key_value_workload.hpp"
#include "apps/workloads/keyvalue/ycsb.hpp"
#include "isa/script/parser.hpp"
#include "models/builder/system_config.hpp"
#include "platform/text/csv.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"
#include "tests/fuzz/targets/harness.hpp"

namespace nearside::fuzz {
namespace {

void check_values(const std::string& text) {
  if (const std::optional<Numeral> numeral = read_numeral(text))
    require(std::isfinite(numeral->value), "a number is not finite");
  if (const std::optional<std::uint64_t> count = parse_count(text))
    require(parse_real(text) == static_cast<double>(*count), "a count is another number as a real");
  for (const Dimension kind : {dimension::size, dimension::time, dimension::bandwidth}) {
    try {
      static_cast<void>(to_text(Quantity{parse_quantity(text, kind), kind}));
    } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch): a refusal
    }
  }
}

void check_line(const std::string& line) {
  require(line.find_first_of(std::string_view("\r\n\0", 3)) == std::string::npos,
          "a line has a line end or a zero in it");
  // This throws for anything but UTF-8.
  static_cast<void>(nlohmann::json(line).dump());
  for (const std::string& item : list_items(line)) check_values(item);
  check_values(line);
  std::vector<std::string_view> cells;
  const std::string row = csv_row({"x" + line + "x", "y"});
  split_cells(std::string_view(row).substr(0, row.size() - 1), ',', cells);
  require(cells.size() == 2 && text_of_csv_cell(cells[0]) == "x" + line + "x",
          "a cell of CSV does not come back as it was written");
  if (line.find('=') == std::string::npos) return;
  accepts([&line] { Config().set(line); });
  accepts([&line] {
    const decision::KeyRange range(line);
    for (const double value : range.samples(range.usual_samples())) {
      require(value >= range.low() && value <= range.high(), "a sample is outside its range");
      static_cast<void>(range.text(value));
    }
  });
}

std::unique_ptr<Workload> with_default_keys(std::unique_ptr<Workload> workload) {
  Parameters keys;
  Config config;
  keys.group("workload", *workload);
  if (auto* key_value = dynamic_cast<KeyValueWorkload*>(workload.get()))
    key_value->declare_cluster_keys(keys, config);
  static_cast<void>(keys.bind(config, {""}));
  return workload;
}

}  // namespace

bool try_text(const std::string& bytes) {
  return accepts([&bytes] {
    for (TextReader reader(save("text", bytes)); reader.next();) {
      check_line(std::string(reader.line()));
      static_cast<void>(diagnostic(reader.location(trim(reader.plain_line())), "note", ""));
    }
  });
}

bool try_config(const std::string& bytes) {
  const std::string path = save("system.toml", bytes);
  return stays_in_its_folder(path) &&
         accepts([&path] { static_cast<void>(load_system(path).machine()); });
}

bool try_script(const std::string& bytes) {
  static const Machine spu = load_system("spu").machine();
  static const Machine disks = load_system("smartdisk").machine();
  static const Machine servers = load_system("kinetic").machine();
  static const Machine zoned = load_system("zn540").machine();
  // A ratio may be that of a file.
  if (to_lower(bytes).find("ratio") != std::string::npos && bytes.find('"') != std::string::npos &&
      !stays_in_its_folder(save("script", bytes)))
    return false;
  return accepts_text(bytes, [&bytes](TextReader& reader) {
    const script::Text text(std::move(reader));
    const Machine& ssd = bytes.find("zone") == std::string::npos ? spu : zoned;
    const Machine& without_servers = bytes.find("drive") == std::string::npos ? ssd : disks;
    const Machine& machine = text.uses_key_values() ? servers : without_servers;
    script::parse(text, {}, machine, machine.tiers.back().placement);
  });
}

bool try_jobs(const std::string& bytes) {
  static const Machine machine = load_system("host-ssd").machine();
  // Its presets take long to read, and loading it again replaces all that a file has set.
  static const std::unique_ptr<Workload> ycsb = with_default_keys(make_ycsb());
  const std::string path = save("job", bytes);
  const bool is_fio = accepts([&path] {
    const std::unique_ptr<Workload> io = with_default_keys(make_io());
    io->load(path, 1, {});
    io->fit_to(machine, {});
  });
  return is_fio || accepts([&path] { ycsb->load(path, 1, {}); });
}

}  // namespace nearside::fuzz
