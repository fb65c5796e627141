#include "apps/workloads/compiled/nearest.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "apps/datasets/storm_generator.hpp"
#include "apps/datasets/storm_tables.hpp"
#include "apps/guest/nearest.h"
#include "apps/workloads/compiled/guest_workload.hpp"
#include "platform/text/csv.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// The records that the program has named, with their distances.
class NearestFixes final : public Answer {
 public:
  NearestFixes(const Storms& storms, const std::string& printed)
      : storms_(storms), printed_(printed) {
    TextReader lines("the program's output", printed);
    std::vector<std::string_view> fields;
    while (lines.next()) {
      split_fields(lines.line(), fields);
      const std::uint64_t number = lines.count(fields.at(0), "a record");
      if (fields.size() == 1) {
        scanned_ = number;
      } else {
        found_.emplace_back(number, parse_real(fields[1]).value_or(0));
      }
    }
  }

  void summarise(nlohmann::ordered_json& fields) const override {
    fields["records"] = scanned_;
    for (const auto& match : found_) fields["distances"].push_back(match.second);
  }
  [[nodiscard]] std::string noun() const override { return "nearest records"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(printed_); }

  void write(OutputFile& file) const override {
    file.write("rank,record,distance,latitude,longitude,storm,date,time,wind_kt\n");
    std::size_t rank = 0;
    for (const auto& [number, distance] : found_) {
      const Fix& fix = storms_.fixes.at(number);
      const std::string when =
          fix.date == 0
              ? ","
              : fmt::format("{:04}-{:02}-{:02},{:02}:{:02}", fix.date / 10000, fix.date / 100 % 100,
                            fix.date % 100, fix.time / 100, fix.time % 100);
      file.write(fmt::format("{},{},{},{},{},{},{},{}\n", ++rank, number + 1, distance,
                             fix.latitude, fix.longitude,
                             csv_cell(storms_.names.empty() ? "" : storms_.names.at(fix.storm)),
                             when, fix.wind > 0 ? std::to_string(fix.wind) : ""));
    }
  }

 private:
  const Storms& storms_;
  const std::string& printed_;
  std::uint64_t scanned_ = 0;
  std::vector<std::pair<std::uint64_t, double>> found_;
};

class Nearest final : public GuestWorkload {
 public:
  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} ({})", input_or("generated storms"),
                       counted(storms_.fixes.size(), "record"));
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    keys.add("k", k_, {"1", "10000"}, "Records to find").or_default("3");
    keys.add("query", query_,
             "The latitude and the longitude to find them for, in degrees; south and west are "
             "negative")
        .or_default("[25.76, -80.19]");
    keys.add("columns", columns_,
             "A CSV file's columns of latitude and longitude, by name or by number from 1")
        .or_default("[]");
    table_.declare(keys);
  }
  void declare_generator(Parameters& keys) override { generator_.declare(keys); }
  void read(TextReader& reader) override { storms_ = read_storms(reader, columns_, table_); }
  void generate(const Config& /*config*/) override { storms_ = generator_.generate(seed()); }

  void prepare(const Config& config) override {
    if (query_.size() != 2 || std::abs(query_[0]) > 90 || std::abs(query_[1]) > 360) {
      refuse_settings(config, {workload_prefix + "query"},
                      "expected [latitude, longitude], from -90 to 90 and from -360 to 360");
    }
    query_[1] = within_half_a_turn(query_[1]);
    if (k_ > storms_.fixes.size()) {
      refuse_settings(config, {workload_prefix + "k"},
                      fmt::format("workload.k is {}, but the data has only {}", k_,
                                  counted(storms_.fixes.size(), "record")));
    }
  }

  [[nodiscard]] guest::Launch make_launch(const os::Drives& drives) const override {
    // Each drive is asked for a page at a time, by its own processor or by the host.
    guest::Launch launch(built_in("nearest"),
                         {"nearest", "storms.db", std::to_string(k_), fmt::format("{}", query_[0]),
                          fmt::format("{}", query_[1]), std::to_string(drives.chunk.value())});
    std::string database(storms_.fixes.size() * sizeof(StormRecord), '\0');
    for (std::size_t i = 0; i < storms_.fixes.size(); ++i) {
      const Fix& fix = storms_.fixes[i];
      const StormRecord record{fix.latitude, fix.longitude, i, fix.date, fix.time, fix.wind};
      std::memcpy(&database[i * sizeof record], &record, sizeof record);
    }
    os::LayoutSpec layout = spec().files.layout.or_else({os::Layout::striped, {}, {}});
    if (layout.layout == os::Layout::random && !layout.unit) layout.unit = spec().files.block_size;
    launch.files.push_back(
        {"/storms.db", "", std::make_shared<const std::string>(std::move(database)), layout});
    return launch;
  }

  [[nodiscard]] std::unique_ptr<Answer> interpret(const guest::Outcome& outcome) const override {
    check_success(outcome);
    return std::make_unique<NearestFixes>(storms_, outcome.printed);
  }

  std::uint32_t k_ = 0;
  std::vector<double> query_;
  std::vector<std::string> columns_;
  TableHints table_;
  StormGenerator generator_;
  Storms storms_;
};

}  // namespace

std::unique_ptr<Workload> make_nearest() {
  return std::make_unique<Nearest>();
}

}  // namespace nearside
