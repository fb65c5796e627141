#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "apps/datasets/block_trace.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// The keys under `trace.`.
struct ReplaySpec {
  enum class Loop : std::uint8_t { automatic, open, closed };

  Loop loop = Loop::automatic;
  std::optional<std::uint64_t> depth;
  std::string device;
  std::uint64_t repeats = 1;
  double speed = 1;
  bool strict = false;
  bool skips_empty = false;
  std::optional<Duration> tick;
  TraceHints hints;

  void declare(Parameters& keys);
};

/// One reading of a trace: the requests of the chosen device, folded onto the storage and timed
/// from the first of them.
class TracePass {
 public:
  /// A null `format` is detected.
  TracePass(TextReader reader, const TraceFormat* format, const ReplaySpec& spec, Bytes capacity);

  /// None at the end. Its `not_before` never steps back. Throws InputError for a request that
  /// cannot be replayed, and at the end of a trace that had none.
  std::optional<PacedRequest> next();

  /// At the end: one warning that counts what was folded, and others for what was left out or came
  /// out of order.
  void warn_of_changes() const;

  [[nodiscard]] const BlockTrace& trace() const { return trace_; }
  /// So far.
  [[nodiscard]] std::uint64_t requests() const { return requests_; }
  [[nodiscard]] Duration span() const { return std::max(span_, last_spread_); }

 private:
  std::optional<PacedRequest> read_request();
  void read_tick();
  std::uint32_t number_of(const std::string& device);
  bool is_wanted(const TraceRecord& record);
  void fold(BlockRequest& request);
  [[nodiscard]] Duration scaled(TraceTime time) const;
  [[nodiscard]] std::string devices_in_words() const;
  [[noreturn]] void refuse_empty() const;

  Location file_;
  BlockTrace trace_;
  const ReplaySpec& spec_;
  Bytes capacity_;
  std::map<std::string, std::uint32_t> devices_;  ///< Numbered as they appear.
  const std::pair<const std::string, std::uint32_t>* last_device_ = nullptr;
  TraceTime origin_ = 0;
  TraceSource::Clock clock_;
  Duration tick_;                     ///< Of the replay. 0 if requests are not spread.
  std::deque<PacedRequest> in_tick_;  ///< Those of the current tick that are still to come.
  std::optional<PacedRequest> after_tick_;
  Duration span_;
  Duration last_spread_;
  std::uint64_t requests_ = 0;
  std::uint64_t folded_ = 0;
  std::uint64_t past_the_end_ = 0;
  std::uint64_t of_other_devices_ = 0;
  std::uint64_t empty_ = 0;
  std::uint64_t late_ = 0;  ///< Requests with an earlier time than one before them.
  Duration longest_step_back_;
};

}  // namespace nearside
