#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/workloads/keyvalue/client_keys.hpp"

namespace nearside::ycsb {

enum class Kind : std::uint8_t { read, update, insert, scan, read_modify_write };

struct KindNames {
  const char* in_results;
  const char* property;
  const char* by_default;
  const char* help;
};

/// By Kind.
inline constexpr std::array<KindNames, 5> kinds{
    {{"read", "readproportion", "0.95", "Share of the operations that read a record"},
     {"update", "updateproportion", "0.05", "Share that change a record"},
     {"insert", "insertproportion", "0", "Share that add a record"},
     {"scan", "scanproportion", "0", "Share that read records in the order of their keys"},
     {"read_modify_write", "readmodifywriteproportion", "0",
      "Share that read a record and write it back"}}};

enum class Popularity : std::uint8_t { uniform, zipfian, latest, hotspot, sequential, exponential };
enum class Lengths : std::uint8_t { uniform, zipfian, constant };
enum class InsertOrder : std::uint8_t { hashed, ordered };

/// One of the workloads that come with YCSB.
struct CoreMix {
  const char* name;
  std::array<double, kinds.size()> proportions;
  Popularity popularity;
};

/// The properties of YCSB's core workload, and what the simulation adds.
struct Spec {
  std::string workload_class;
  std::uint64_t record_count = 0;
  std::uint64_t operation_count = 0;
  std::uint64_t insert_start = 0;
  std::optional<std::uint64_t> insert_count;
  InsertOrder insert_order = InsertOrder::hashed;
  std::uint32_t zero_padding = 1;

  std::uint64_t field_count = 0;
  Bytes field_length;
  Bytes min_field_length;
  Lengths field_lengths = Lengths::constant;
  bool reads_all_fields = true;
  bool writes_all_fields = false;

  std::array<double, kinds.size()> proportions{};
  Popularity popularity = Popularity::uniform;
  double hot_data_fraction = 0;
  double hot_operation_fraction = 0;
  double exponential_percentile = 0;
  double exponential_fraction = 0;
  std::uint64_t min_scan_length = 0;
  std::uint64_t max_scan_length = 0;
  Lengths scan_lengths = Lengths::uniform;

  std::uint32_t threads = 1;
  double target = 0;
  double most_seconds = 0;

  std::string sequence_list;
  std::vector<CoreMix> sequence;  ///< Empty for one run, of the properties' own mix.
  Duration pause;
  bool settles = true;
  ClientKeys client;

  void declare(Parameters& keys);
  /// Throws InputError for values that make no sense together.
  void check(const Config& config) const;

  /// The same, with the proportions and the distribution of the mix.
  [[nodiscard]] Spec with(const CoreMix& mix) const;

  [[nodiscard]] std::uint64_t loaded() const {
    return insert_count.value_or(record_count - insert_start);
  }
  [[nodiscard]] double proportion(Kind kind) const {
    return proportions.at(static_cast<std::size_t>(kind));
  }
};

}  // namespace nearside::ycsb
