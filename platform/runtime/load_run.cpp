#include "platform/runtime/load_run.hpp"

#include <utility>

namespace nearside {

void LoadRun::start(const Load& load, Node& node, Callback done) {
  load_ = &load;
  node_ = &node;
  done_ = done;
  thread_.stack = load.stack.value_or(IoStack::none);
  began_ = agenda_.now();
  origin_ = agenda_.origin();
  exhausted_ = drains_ = false;
  agenda_.post(then<&LoadRun::advance>(this));
}

std::uint64_t LoadRun::least_sample() const {
  constexpr std::uint64_t queues_in_a_sample = 128;
  return queues_in_a_sample * load_->depth;
}

// A disk follows a stream from whichever request it takes first, and leaves earlier ones waiting.
// So the first after the gap runs alone.
void LoadRun::skip(std::uint64_t steps, Duration time) {
  load_->alike->skip(steps, time);
  drains_ = true;
}

void LoadRun::advance() {
  if (tenant_.is_stopped() || (drains_ && taken_ > 0)) return;
  while (!alarm_set_ && !runs_alone_ && !exhausted_ && completions_awaited_ == 0) {
    if (pause_ > Duration()) {
      if (taken_ == 0) set_alarm(std::exchange(pause_, {}));
      return;
    }
    if (const Duration held = load_->hold && !next_ ? load_->hold() : Duration();
        held > Duration()) {
      set_alarm(held);
      return;
    }
    const Duration elapsed = agenda_.now() - began_;
    std::optional<PacedRequest> next = next_ ? std::exchange(next_, {}) : load_->next(elapsed);
    if (!next) {
      exhausted_ = true;
    } else if (next->not_before > elapsed) {
      next_ = next;
      set_alarm(next->not_before - elapsed);
    } else if (next->barrier && taken_ > 0) {
      next_ = next;
      return;
    } else {
      issue(*next, elapsed);
    }
  }
  if (exhausted_ && taken_ == 0) done_();
}

void LoadRun::issue(PacedRequest& paced, Duration elapsed) {
  if (++taken_ == load_->depth) completions_awaited_ = load_->completions_before_refill;
  runs_alone_ = std::exchange(drains_, false) || paced.barrier;
  if (load_->thinks_as_one) std::swap(pause_, paced.think_time);
  const BlockRequest& request = paced.request;
  const Duration waited = load_->is_open_loop ? elapsed - paced.not_before : Duration();
  const Duration late = paced.is_scheduled ? elapsed - paced.not_before : Duration();
  Slot& slot = slots_.start({this,
                             paced.think_time,
                             began_ + elapsed - waited,
                             request.access == Access::trim ? Bytes() : request.size,
                             !manages_zone(request.access),
                             {}});
  const Agenda::ActingFor issuer(
      agenda_, {origin_.group, origin_.tenant, paced.priority.value_or(origin_.priority)});
  node_->access(request, nullptr, then<&Slot::completed>(&slot),
                {Node::IoCall::Kind::own, load_->stack ? &thread_ : nullptr, waited, late},
                load_->on_failure ? &slot.result : nullptr);
}

void LoadRun::set_alarm(Duration delay) {
  alarm_set_ = true;
  simulation_.wait(delay, pace_, then<&LoadRun::alarm>(this));
}

void LoadRun::alarm() {
  alarm_set_ = false;
  advance();
}

void LoadRun::Slot::completed() {
  ++run->requests_done_;
  RequestTotals* totals = run->load_->totals;
  const bool is_warm = run->agenda_.now() - run->began_ >= run->load_->warm_up;
  if (result.status != BlockStatus::success) {
    run->load_->on_failure(result.status);
  } else if (totals != nullptr && counts && is_warm) {
    totals->latencies.add(run->agenda_.now() - issued);
    totals->bytes += moved;
  }
  if (!is_warm) run->leave_out_of_samples();
  run->step();
  if (think_time == Duration()) {
    vacate();
  } else {
    run->simulation_.wait(think_time, run->pace_, then<&Slot::vacate>(this));
  }
}

void LoadRun::Slot::vacate() {
  --run->taken_;
  if (run->completions_awaited_ > 0) --run->completions_awaited_;
  run->runs_alone_ = false;
  run->slots_.finish(*this, then<&LoadRun::advance>(run));
}

}  // namespace nearside
