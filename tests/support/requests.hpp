#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "tests/support/support.hpp"

namespace nearside::test {

/// A row of a latency file.
struct Issued {
  std::string operation;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  double start = 0;
  double end = 0;
  double latency = 0;
};

/// A run that succeeded, with its requests in order of issue.
struct LoggedRun {
  LoggedRun(Scratch& scratch, Arguments arguments, const Arguments& settings = {}) {
    for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
    arguments.insert(arguments.begin(), {"spu", "--json", "-", "--latency", "requests.csv"});
    const Outcome outcome = scratch.nearside(arguments);
    warnings = outcome.err;
    INFO(warnings);
    REQUIRE(outcome.status == 0);
    result = Json::parse(outcome.out);
    std::multimap<double, Issued> by_start;
    for (const Arguments& row : rows_of(scratch.read("requests.csv"))) {
      const Issued request{row.at(1),
                           std::stoull(row.at(2)),
                           std::stoull(row.at(3)),
                           std::stod(row.at(4)),
                           std::stod(row.at(5)),
                           std::stod(row.at(6))};
      by_start.emplace(request.start, request);
    }
    for (const auto& entry : by_start) requests.push_back(entry.second);
  }

  /// "read 0+4096, flush 0+0".
  [[nodiscard]] std::string in_words() const {
    std::string words;
    for (const Issued& request : requests) {
      words += fmt::format("{}{} {}+{}", words.empty() ? "" : ", ", request.operation,
                           request.address, request.bytes);
    }
    return words;
  }

  [[nodiscard]] std::uint64_t count(const std::string& operation) const {
    const Json& operations = result.at("requests").at("operations");
    return operations.contains(operation)
               ? operations.at(operation).at("count").get<std::uint64_t>()
               : 0;
  }

  [[nodiscard]] double figure(const char* field) const {
    return result.at("requests").at(field).get<double>();
  }

  /// The most that were outstanding at once.
  [[nodiscard]] std::int64_t depth() const {
    std::int64_t most = 0;
    for (const Issued& request : requests) {
      const auto is_outstanding = [&request](const Issued& other) {
        return other.start <= request.start && request.start < other.end;
      };
      most = std::max<std::int64_t>(
          most, std::count_if(requests.begin(), requests.end(), is_outstanding));
    }
    return most;
  }

  Json result;
  std::string warnings;
  std::vector<Issued> requests;
};

}  // namespace nearside::test
