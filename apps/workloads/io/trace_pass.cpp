#include "apps/workloads/io/trace_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Further ones share the last number, so that memory stays bounded.
constexpr std::uint32_t most_devices = 65536;

}  // namespace

void ReplaySpec::declare(Parameters& keys) {
  keys.add_choice("loop", loop, {"auto", "open", "closed"},
                  "Whether a request is issued at its time in the trace, or as soon as there is "
                  "room; auto is open if the format has timestamps")
      .or_default("auto");
  keys.add("depth", depth, {"1", "1048576"},
           "The most requests outstanding; auto is 1 in a closed loop and 4096 in an open one")
      .or_default("auto");
  keys.add_text("device", device, "Replay only this device of the trace; empty is all of them")
      .or_default("");
  keys.add("repeats", repeats, {"1", "1e9"}, "Times to replay it, end to end").or_default("1");
  keys.add("speed", speed, {"1e-9", "1e9"}, "Divides the times between requests, and think times")
      .or_default("1");
  keys.add("strict", strict,
           "Whether to refuse addresses past the end of the storage, and a second device, in "
           "place of folding them")
      .or_default("false");
  keys.add("skip_empty", skips_empty,
           "Whether to leave out requests for no bytes, and not refuse them")
      .or_default("false");
  keys.add("tick", tick, {"0s", "3600s"},
           "The step of the trace's clock, over which requests with the same time are spread; auto "
           "is that of tencent or of your own layout, if it is 1 ms or more")
      .or_default("auto");
  hints.declare(keys);
}

TracePass::TracePass(TextReader reader, const TraceFormat* format, const ReplaySpec& spec,
                     Bytes capacity)
    : file_(Location::named(reader.name())),
      trace_(std::move(reader), format, spec.hints),
      spec_(spec),
      capacity_(capacity),
      clock_(trace_.source().clock()) {
  if (spec.loop != ReplaySpec::Loop::closed && clock_.has_timestamps)
    tick_ = scaled(spec.tick.value_or(clock_.tick).value());
}

std::optional<PacedRequest> TracePass::next() {
  if (tick_ == Duration()) return read_request();
  if (in_tick_.empty()) read_tick();
  if (in_tick_.empty()) return std::nullopt;
  const PacedRequest paced = in_tick_.front();
  in_tick_.pop_front();
  last_spread_ = std::max(last_spread_, paced.not_before);
  return PacedRequest{paced.request, last_spread_, paced.think_time, false};
}

/// Reads the requests that have the same time, and spreads them evenly up to the next tick.
void TracePass::read_tick() {
  constexpr std::size_t most_in_a_tick = std::size_t{1} << 22U;
  if (requests_ == 0) after_tick_ = read_request();
  while (after_tick_ &&
         (in_tick_.empty() || after_tick_->not_before == in_tick_.front().not_before)) {
    if (in_tick_.size() == most_in_a_tick) {
      throw InputError(
          trace_.location(),
          "over 4 million requests have the same time; trace.tick=0s issues them together");
    }
    in_tick_.push_back(*after_tick_);
    after_tick_ = read_request();
  }
  if (in_tick_.empty()) return;
  const Duration start = in_tick_.front().not_before;
  const Duration length = after_tick_ ? std::min(tick_, after_tick_->not_before - start) : tick_;
  for (std::size_t each = 0; each < in_tick_.size(); ++each)
    in_tick_[each].not_before += Duration(length.value() / in_tick_.size() * each);
}

std::optional<PacedRequest> TracePass::read_request() {
  while (trace_.next()) {
    const TraceRecord& record = trace_.record();
    const std::uint32_t device = number_of(record.device);
    if (!is_wanted(record)) continue;
    if (requests_++ == 0 && !clock_.counts_waits) origin_ = record.time;
    const bool keeps_times = spec_.loop != ReplaySpec::Loop::closed || clock_.counts_waits;
    const Duration time = keeps_times ? scaled(record.time - origin_) : Duration();
    if (time < span_) {
      ++late_;
      longest_step_back_ = std::max(longest_step_back_, span_ - time);
    }
    span_ = std::max(span_, time);
    PacedRequest paced{record.request, span_, scaled(record.think_time), false};
    paced.request.queue = spec_.device.empty() ? device : 0;
    fold(paced.request);
    return paced;
  }
  if (requests_ == 0) refuse_empty();
  return std::nullopt;
}

std::uint32_t TracePass::number_of(const std::string& device) {
  if (last_device_ != nullptr && last_device_->first == device) return last_device_->second;
  if (const auto found = devices_.find(device); found != devices_.end())
    return (last_device_ = &*found)->second;
  const auto number = static_cast<std::uint32_t>(devices_.size());
  if (number < most_devices) devices_.emplace(device, number);
  return number;
}

bool TracePass::is_wanted(const TraceRecord& record) {
  if (!spec_.device.empty() && record.device != spec_.device) return false;
  if (record.request.size > Bytes() || record.request.access == Access::flush) return true;
  if (!spec_.skips_empty) {
    throw InputError(trace_.location(),
                     "the request is for no bytes; trace.skip_empty=true leaves such ones out");
  }
  ++empty_;
  return false;
}

void TracePass::fold(BlockRequest& request) {
  if (request.size > capacity_) {
    throw InputError(trace_.location(),
                     fmt::format("the request is for {}, more than the whole storage of {}",
                                 to_text(request.size), to_text(capacity_)));
  }
  const std::uint64_t last_place = (capacity_ - request.size).value();
  const bool is_past_the_end = request.address > last_place;
  const bool is_of_another_device = request.queue > 0;
  if (!is_past_the_end && !is_of_another_device) return;
  if (spec_.strict) {
    throw InputError(
        trace_.location(),
        is_past_the_end
            ? fmt::format("the request reaches past the end of the storage, which holds {} bytes, "
                          "and trace.strict is set",
                          capacity_.value())
            : fmt::format("{} is a second device, and trace.strict is set; choose one with "
                          "trace.device",
                          in_quotes(trace_.record().device)));
  }
  ++folded_;
  past_the_end_ += is_past_the_end ? 1 : 0;
  of_other_devices_ += is_of_another_device ? 1 : 0;
  request.address = std::min(request.address % capacity_.value(), last_place);
}

Duration TracePass::scaled(TraceTime time) const {
  if (time <= 0) return {};
  if (spec_.speed == 1 && time <= longest_duration.value()) {
    return Duration(static_cast<std::uint64_t>(time));
  }
  const double seconds = static_cast<double>(time) / picoseconds_per_second / spec_.speed;
  if (seconds >= to_seconds(longest_duration)) {
    throw InputError(trace_.location(),
                     fmt::format("this is {:.4g} days into the {} trace, and a run can last 100; "
                                 "check the format, or raise trace.speed",
                                 seconds / 86400, trace_.source().format()));
  }
  return from_seconds(seconds);
}

std::string TracePass::devices_in_words() const {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> names(std::min(devices_.size(), most_named));
  for (const auto& [name, number] : devices_) {
    if (number < names.size()) names[number] = in_quotes(name);
  }
  if (devices_.size() > most_named) {
    names.push_back(fmt::format("{}{} more", devices_.size() == most_devices ? "at least " : "",
                                devices_.size() - most_named));
  }
  return list_in_words(names, "and");
}

void TracePass::refuse_empty() const {
  if (spec_.device.empty() || devices_.empty() || devices_.count(spec_.device) > 0) {
    throw InputError(file_, "the trace is empty: it has no requests");
  }
  throw InputError(
      file_,
      fmt::format("trace.device is {}, but the trace has {}", in_quotes(spec_.device),
                  devices_.count("") > 0 ? "no names for devices" : "only " + devices_in_words()));
}

void TracePass::warn_of_changes() const {
  std::vector<std::string> causes;
  if (past_the_end_ > 0) {
    causes.push_back(fmt::format("{} past its end at {}", past_the_end_, to_text(capacity_)));
  }
  if (of_other_devices_ > 0) {
    causes.push_back(
        fmt::format("{} for other devices than the first (the trace has {}: {}; "
                    "trace.device chooses one)",
                    of_other_devices_, counted(devices_.size(), "device"), devices_in_words()));
  }
  if (folded_ > 0) {
    warn(file_, fmt::format("folded {} of {} onto the storage: {}", folded_,
                            counted(requests_, "request"), list_in_words(causes, "and")));
  }
  // Recorders jitter a little. Traces that were joined end to end step back a long way.
  if (late_ >= 100 && to_seconds(longest_step_back_) > 0.1 * to_seconds(span_) &&
      spec_.loop != ReplaySpec::Loop::closed) {
    warn(file_,
         fmt::format(
             "time steps back by up to {} for {}, which arrive together; sort the trace by time",
             with_prefix(to_seconds(longest_step_back_), "s"), counted(late_, "request")));
  }
  const std::uint64_t left_out = empty_ + trace_.other_commands();
  if (left_out > 0) {
    warn(file_, fmt::format("left out {} for no blocks", counted(left_out, "command")));
  }
}

}  // namespace nearside
