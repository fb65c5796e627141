#pragma once

#include <cstdint>

#include "models/flash/geometry.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

// The controller treats every request as a move of data between two places, cut into pieces.
namespace nearside {

struct Place {
  enum class Kind : std::uint8_t { nowhere, flash, coprocessor, controller, host };

  Kind kind = Kind::nowhere;
  std::uint32_t package = 0;  ///< For flash and coprocessor.

  friend bool operator==(Place a, Place b) { return a.kind == b.kind && a.package == b.package; }
};

struct Route {
  Place from;
  Place to;
  bool leased = false;  ///< The data is to stay in the destination's buffer.

  /// Between a package's dies and its own coprocessor.
  [[nodiscard]] bool stays_in_package() const {
    const auto joins = [this](Place::Kind a, Place::Kind b) {
      return from.kind == a && to.kind == b;
    };
    return from.package == to.package && (joins(Place::Kind::flash, Place::Kind::coprocessor) ||
                                          joins(Place::Kind::coprocessor, Place::Kind::flash));
  }

  friend bool operator==(const Route& a, const Route& b) {
    return a.from == b.from && a.to == b.to && a.leased == b.leased;
  }
};

/// A request that the controller has accepted.
struct DriveCommand {
  Request* request = nullptr;
  Lease* lease = nullptr;
  std::uint64_t pieces_left = 0;
  Bytes unsent;  ///< Of a message, which is let in a few pieces at a time.
};

/// At most a page of a command.
struct Piece {
  DriveCommand* command = nullptr;
  Route route;
  Bytes size;
  PageAddress address;  ///< If the route touches flash.
};

}  // namespace nearside
