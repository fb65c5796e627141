#include "apps/software/os/span_set.hpp"

#include <algorithm>
#include <iterator>

namespace nearside::os {

Bytes SpanSet::add(Span span) {
  if (span.size() == Bytes()) return {};
  const Bytes before = size_;
  auto next = ends_.upper_bound(span.begin);
  if (next != ends_.begin() && std::prev(next)->second >= span.begin) --next;
  for (; next != ends_.end() && next->first <= span.end; next = ends_.erase(next)) {
    span = {std::min(span.begin, next->first), std::max(span.end, next->second)};
    size_ -= Bytes(next->second - next->first);
  }
  ends_.emplace_hint(next, span.begin, span.end);
  size_ += span.size();
  return size_ - before;
}

std::vector<Span> SpanSet::take(Bytes most) {
  std::vector<Span> taken;
  while (most > Bytes() && !empty()) {
    const auto [begin, end] = *ends_.begin();
    const Span part = Span::at(Bytes(begin), std::min(most, Bytes(end - begin)));
    ends_.erase(ends_.begin());
    if (part.end < end) ends_.emplace(part.end, end);
    most -= part.size();
    size_ -= part.size();
    taken.push_back(part);
  }
  return taken;
}

std::vector<Span> SpanSet::missing(Span span) const {
  std::vector<Span> gaps;
  auto next = ends_.upper_bound(span.begin);
  if (next != ends_.begin()) --next;
  for (; next != ends_.end() && next->first < span.end; ++next) {
    if (next->first > span.begin) gaps.push_back({span.begin, next->first});
    span.begin = std::max(span.begin, next->second);
  }
  if (span.begin < span.end) gaps.push_back(span);
  return gaps;
}

std::vector<Span> SpanSet::spans() const {
  std::vector<Span> all;
  all.reserve(ends_.size());
  for (const auto& [begin, end] : ends_) all.push_back({begin, end});
  return all;
}

}  // namespace nearside::os
