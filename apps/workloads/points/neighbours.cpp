#include "apps/workloads/points/neighbours.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "platform/text/csv.hpp"

namespace nearside {

bool NearestSoFar::offer(const Neighbour& candidate) {
  if (heap_.size() == k_) {
    if (!(candidate < heap_.front())) return false;
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
  }
  heap_.push_back(candidate);
  std::push_heap(heap_.begin(), heap_.end());
  return true;
}

void NearestSoFar::merge(const NearestSoFar& other) {
  for (const Neighbour& neighbour : other.heap_) offer(neighbour);
}

std::vector<Neighbour> NearestSoFar::sorted() const {
  std::vector<Neighbour> neighbours = heap_;
  std::sort_heap(neighbours.begin(), neighbours.end());
  return neighbours;
}

const std::string& NeighboursAnswer::majority_class(
    const std::vector<Neighbour>& neighbours) const {
  std::map<std::uint32_t, std::uint64_t> votes;
  for (const Neighbour& neighbour : neighbours) ++votes[points_.class_of[neighbour.point]];
  const auto has_fewer_votes = [&](const Neighbour& a, const Neighbour& b) {
    return votes[points_.class_of[a.point]] < votes[points_.class_of[b.point]];
  };
  return points_.classes[points_.class_of[std::max_element(neighbours.begin(), neighbours.end(),
                                                           has_fewer_votes)
                                              ->point]];
}

void NeighboursAnswer::summarise(nlohmann::ordered_json& fields) const {
  if (by_query.size() > 1) fields["queries"] = by_query.size();
  for (const Neighbour& neighbour : by_query.front())
    fields["distances"].push_back(std::sqrt(neighbour.squared_distance));
  if (!points_.classes.empty()) fields["class"] = majority_class(by_query.front());
}

Digest NeighboursAnswer::digest() const {
  Digest digest;
  for (const std::vector<Neighbour>& neighbours : by_query) digest.add(neighbours);
  return digest;
}

void NeighboursAnswer::write(OutputFile& file) const {
  const bool classifies = !points_.classes.empty();
  file.write(classifies ? "query,rank,point,distance,class,majority_class\n"
                        : "query,rank,point,distance\n");
  for (std::size_t query = 0; query < by_query.size(); ++query) {
    const std::string majority = classifies ? majority_class(by_query[query]) : "";
    std::size_t rank = 0;
    for (const Neighbour& neighbour : by_query[query]) {
      std::vector<std::string> cells{std::to_string(query + 1), std::to_string(++rank),
                                     std::to_string(neighbour.point + 1),
                                     fmt::format("{}", std::sqrt(neighbour.squared_distance))};
      if (classifies)
        cells.insert(cells.end(), {points_.classes[points_.class_of[neighbour.point]], majority});
      file.write(csv_row(cells));
    }
  }
}

}  // namespace nearside
