#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "apps/cli/import/disksim_syntax.hpp"
#include "apps/cli/import/imported.hpp"
#include "models/disk/disk_spec.hpp"

namespace nearside::disksim {

constexpr std::uint64_t block_bytes = 512;  ///< DiskSim knows no other sector.

/// The `disk.` keys of an import, each with the setting that it came from, so that a value that
/// cannot work is refused at its place in DiskSim's files.
class DiskKeys {
 public:
  explicit DiskKeys(Imported& imported);
  DiskKeys(const DiskKeys&) = delete;
  DiskKeys& operator=(const DiskKeys&) = delete;
  ~DiskKeys() = default;

  /// `key` is without "disk.". The note is the name of `origin`, unless one is given.
  void set(const std::string& key, const std::string& toml, const Node& origin,
           const std::string& note = "", Source source = Source::datasheet);
  void set_flag(const std::string& key, const Node& origin);
  void set_count(const std::string& key, const Node& origin);

  /// Refuses keys that cannot work together; at `whole`, if none of them has an origin.
  void check(const Node& whole) const;
  /// The disk as far as it has been set.
  [[nodiscard]] const DiskSpec& spec() const { return spec_; }

 private:
  Imported& imported_;
  DiskSpec spec_;
  Parameters parameters_;
  std::map<std::string, Span> origins_;
};

// Values as TOML.
std::string toml_milliseconds(double time);
std::string toml_blocks(std::uint64_t blocks);
std::string toml_flag(bool flag);
std::string toml_list(const std::vector<std::uint64_t>& numbers);
std::string toml_list(const std::vector<double>& milliseconds);

// The parts of an import.
/// Warns that a setting's value has no equivalent, and says what happens.
void approximate(const Node& setting, const std::string& instead);

void import_layout(Node& model, DiskKeys& keys);
void import_mechanics(Node& model, DiskKeys& keys);
/// The `parv` file describes the buses, if it is there.
void import_bus(Node& drive, const std::string& parv, DiskKeys& keys);
/// Only for keys that have been checked.
void correct_head_switch(Node& model, DiskKeys& keys);

}  // namespace nearside::disksim
