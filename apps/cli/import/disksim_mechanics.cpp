// A dm_mech_g1: rotation, and each of its ways to give seek times.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "apps/cli/import/disksim_keys.hpp"
#include "models/disk/seek_curve.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside::disksim {
namespace {

struct SeekTable {
  std::vector<std::uint64_t> distances;
  std::vector<double> milliseconds;

  [[nodiscard]] bool goes_beyond(std::uint64_t distance) const {
    return !distances.empty() && distances.back() >= distance;
  }
  void add(std::uint64_t distance, double time) {
    if (distance == 0 || goes_beyond(distance)) return;
    distances.push_back(distance);
    milliseconds.push_back(time);
  }
};

void read_seek_line(TextReader& reader, std::string_view line, SeekTable& table) {
  const char separator = separator_of(line);
  std::vector<std::string_view> fields;
  split_words(line, separator, fields);
  // With a decimal comma, "1, 0,83" would pass for a time of 0 and a deviation of 83.
  const bool has_deviation =
      fields.size() == 3 &&
      (separator != ',' || fields[1].find_first_of(".,") != std::string_view::npos);
  if (fields.size() != 2 && !has_deviation) {
    throw InputError(reader.location(), "expected 'CYLINDERS, MILLISECONDS', such as '10, 1.45'");
  }
  const std::uint64_t distance = reader.count(fields[0], "a seek distance");
  // No seek takes a thousand milliseconds, so a comma is a decimal mark.
  const double time = read_numeral(fields[1]).value_or(Numeral{-1}).value;
  if (time < 0) {
    throw InputError(reader.location(fields[1]),
                     "expected a time in milliseconds, not " + in_quotes(fields[1]));
  }
  if (table.goes_beyond(distance)) {
    throw InputError(reader.location(fields[0]),
                     fmt::format("the distances must rise, but {} follows {}", distance,
                                 table.distances.back()));
  }
  table.add(distance, time);
}

SeekTable measured_seeks(const std::string& path) {
  constexpr std::string_view header = "seek distances measured:";
  TextReader reader(path);
  reader.limit_size(4, "a table of seek times");
  reader.expect_rows();
  SeekTable table;
  std::uint64_t announced = 0;
  std::uint64_t rows = 0;
  while (reader.next()) {
    const std::string_view whole = reader.plain_line();
    const std::string_view line = trim(whole.substr(0, whole.find('#')));
    if (starts_with(to_lower(line), header)) {
      announced = reader.count(trim(line.substr(header.size())), "the number of distances");
    } else if (!line.empty()) {
      read_seek_line(reader, line, table);
      ++rows;
    }
  }
  if (table.distances.empty()) throw InputError(Location::named(path), "there are no seek times");
  if (rows < announced) {
    warn(Location::named(path),
         fmt::format("it announces {} seek times and has {}; was it cut short?", announced, rows));
  }
  return table;
}

std::vector<double> numbers_in(Node& list, std::size_t length) {
  if (list.items().size() != length) list.refuse(fmt::format("expected {} numbers", length));
  std::vector<double> numbers;
  for (const Node& item : list.items()) numbers.push_back(item.real());
  return numbers;
}

/// Ruemmler and Wilkes's equation: a square root up to some distance, and a line from there. The
/// root is sampled closely enough for straight lines to stay within 0.1% of it.
SeekTable equation_seeks(Node& mechanics, bool has_first_ten, std::uint64_t longest) {
  Node& values = mechanics.at("HPL seek equation values");
  const std::vector<double> v = numbers_in(values, 6);
  const std::uint64_t knee = values.items().front().count(std::uint64_t{1} << 32U);
  SeekTable table;
  if (has_first_ten) {
    for (const double time : numbers_in(mechanics.at("First ten seek times"), 10)) {
      table.add(table.distances.size() + 1, time);
    }
  } else if (v[5] >= 0) {
    table.add(1, v[5]);
  }
  const auto sample = [&](std::uint64_t distance) {
    const auto cylinders = static_cast<double>(distance);
    table.add(distance,
              distance < knee ? v[1] + (v[2] * std::sqrt(cylinders)) : v[3] + (v[4] * cylinders));
  };
  std::uint64_t distance = table.distances.size() + 1;
  for (; distance < knee; distance += 1 + (distance / 8)) sample(distance);
  if (knee > 0) sample(knee - 1);
  sample(table.distances.empty() ? 1 : table.distances.back() + 1);
  sample(std::max(longest, table.distances.back() + 1));
  return table;
}

/// Two straight lines, which meet at the mean distance.
SeekTable linear_seeks(Node& mechanics, std::uint64_t longest) {
  SeekTable table;
  table.add(1, mechanics.at("Single cylinder seek time").real());
  table.add(longest / 3, mechanics.at("Average seek time").real());
  table.add(longest, mechanics.at("Full strobe seek time").real());
  return table;
}

SeekTable seek_table(Node& mechanics, const Node& type, std::uint64_t longest) {
  const std::string name = to_lower(type.word());
  if (name == "extracted") return measured_seeks(mechanics.at("Full seek curve").path());
  if (name == "hpl" || name == "hplplus10") {
    return equation_seeks(mechanics, name == "hplplus10", longest);
  }
  if (name == "linear") return linear_seeks(mechanics, longest);
  if (name == "constant") return {{1}, {mechanics.at("Constant seek time").real()}};
  type.refuse("expected extracted, hpl, hplplus10, linear, curve or constant, not " +
              in_quotes(name));
}

/// What a head switch takes by the rest of the drive's description. A maker skews tracks by just
/// enough for a write to switch heads, and a switch is no slower than a seek to the next cylinder.
double head_switch_by_skew(const DiskSpec& spec) {
  const disk::ZonesSpec& zones = spec.layout.zones;
  double turns = 1;
  for (std::size_t zone = 0; zone < spec.layout.zone_count(); ++zone) {
    // The skew was rounded up to a whole sector.
    turns = std::min(turns, (static_cast<double>(disk::value_in_zone(zones.track_skew, zone)) - 1) /
                                static_cast<double>(zones.sectors_per_track[zone]));
  }
  return std::min((turns * to_seconds(spec.revolution())) - to_seconds(spec.seek.write_settle),
                  to_seconds(disk::SeekCurve(spec.seek, spec.layout.cylinders).seek_time(1)));
}

}  // namespace

void import_mechanics(Node& model, DiskKeys& keys) {
  Node& mechanics = model.at("Mechanical Model").block_of_type("dm_mech_g1");
  const auto set_time = [&](const char* key, const char* setting) {
    const Node& time = mechanics.at(setting);
    keys.set(key, toml_milliseconds(time.real()), time);
  };
  const Node& rpm = mechanics.at("Rotation speed (in rpms)");
  keys.set("rpm", fmt::format("{}", rpm.real()), rpm);
  const Node& access = mechanics.at("Access time type");
  if (to_lower(access.word()) != "trackswitchplusrotation") {
    approximate(access, "seeks and the true position of the platters are always simulated");
  }

  const Node& type = mechanics.at("Seek type");
  if (to_lower(type.word()) == "curve") {
    set_time("seek.shortest", "Single cylinder seek time");
    set_time("seek.average", "Average seek time");
    set_time("seek.longest", "Full strobe seek time");
  } else {
    const SeekTable table = seek_table(mechanics, type, keys.spec().layout.cylinders - 1);
    const std::string note = "Seek type " + type.word();
    keys.set("seek.distances", toml_list(table.distances), type, note);
    keys.set("seek.times", toml_list(table.milliseconds), type, note);
    for (const char* key : {"seek.shortest", "seek.average", "seek.longest"}) {
      keys.set(key, toml_string("auto"), type, "the table takes its place");
    }
  }
  set_time("seek.head_switch", "Head switch time");
  const Node& settle = mechanics.at("Add. write settling delay");
  keys.set("seek.write_settle", toml_milliseconds(std::max(0.0, settle.real())), settle);
  if (settle.real() < 0) approximate(settle, "a head is ready to write no sooner than to read");
}

// Tools that extract a drive's description read its skews exactly, but infer the head switch from
// timings, and often find almost none.
void correct_head_switch(Node& model, DiskKeys& keys) {
  const double by_skew = head_switch_by_skew(keys.spec());
  if (to_seconds(keys.spec().seek.head_switch) >= by_skew / 2) return;
  const Node& given = model.at("Mechanical Model").at("Head switch time");
  keys.set("seek.head_switch", toml_milliseconds(std::round(by_skew * 1e6) / 1e3), given,
           "the track skew less the write settling, and at most the shortest seek",
           Source::assumed);
  approximate(given, "under half of what the track skew shows, which is used in its place");
}

}  // namespace nearside::disksim
