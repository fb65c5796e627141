#include "apps/workloads/relational/spool.hpp"

#include <algorithm>

namespace nearside {

Spool::Spool(Member& member, Bytes tuple_size, Bytes buffer)
    : member_(&member), tuple_size_(tuple_size), capacity_(tuples_in(buffer)) {}

std::uint64_t Spool::tuples_in(Bytes buffer) const {
  return std::max<std::uint64_t>(buffer.value() / tuple_size_.value(), 1);
}

void Spool::add(const Tuples& tuples) {
  all_.add(tuples);
  while (all_.count - spilled_ > capacity_) write_out(capacity_);
}

void Spool::move_to_storage(Bytes buffer) {
  if (all_.count > spilled_) write_out(all_.count - spilled_);
  capacity_ = tuples_in(buffer);
}

void Spool::write_out(std::uint64_t count) {
  const Target& target = member_->target();
  const Extent extent = member_->allocate(target.pages(target.pages_for(tuple_size_ * count)));
  member_->context().write(extent);
  spills_.push_back({{spilled_, count}, extent});
  spilled_ += count;
}

std::uint64_t Spool::blocks() const {
  return ((spilled_ + capacity_ - 1) / capacity_) + (all_.count > spilled_ ? 1 : 0);
}

Tuples Spool::read_block(std::uint64_t index) const {
  if (all_.count > spilled_ && index-- == 0) return read({spilled_, all_.count - spilled_});
  const std::uint64_t first = index * capacity_;
  return first < spilled_ ? read({first, std::min(capacity_, spilled_ - first)}) : Tuples();
}

Tuples Spool::read(Share share) const {
  fetch(member_->context(), share);
  return all_.part(share);
}

void Spool::fetch(Context& context, Share share) const {
  const auto ends_before = [&share](const Spill& spill) {
    return spill.tuples.end() <= share.first;
  };
  for (auto spill = std::partition_point(spills_.begin(), spills_.end(), ends_before);
       spill != spills_.end() && spill->tuples.first < share.end(); ++spill) {
    const std::uint64_t first = std::max(share.first, spill->tuples.first);
    const std::uint64_t end = std::min(share.end(), spill->tuples.end());
    context.read(member_->part(spill->extent, tuple_size_ * (first - spill->tuples.first),
                               tuple_size_ * (end - first)));
  }
}

}  // namespace nearside
