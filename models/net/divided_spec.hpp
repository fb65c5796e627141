#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/link/link_spec.hpp"

namespace nearside {

/// One bandwidth, of which every element has an equal share as a full-duplex link of its own.
struct DividedSpec {
  Bandwidth bandwidth;
  Duration latency;
  Bytes header_size;
  EnergyPerByte energy;
  Power idle_power;
  std::optional<Bandwidth> host_bandwidth;
  std::optional<Bandwidth> controller_bandwidth;
  std::optional<Bandwidth> drive_bandwidth;
  std::vector<std::optional<Bandwidth>> drive_bandwidths;  ///< Of the first drives.

  void declare(Parameters& keys);
  /// Throws InputError for a link that is given to a drive that is not there.
  void check(const Config& config, std::uint32_t drives) const;

  /// The links of the host, the array controller and a drive, where `elements` share the bandwidth.
  [[nodiscard]] LinkSpec host_link(std::size_t elements) const;
  [[nodiscard]] LinkSpec controller_link(std::size_t elements) const;
  [[nodiscard]] LinkSpec drive_link(std::size_t drive, std::size_t elements) const;

 private:
  [[nodiscard]] LinkSpec share(std::size_t elements) const;
};

}  // namespace nearside
