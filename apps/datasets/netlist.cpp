#include "apps/datasets/netlist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/datasets/name_numbers.hpp"
#include "platform/core/random.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// PARSEC's largest netlist has 4 million sites.
constexpr std::uint64_t most_sites = 100'000'000;
constexpr std::uint64_t most_wires = 500'000'000;
constexpr double share_of_sites_taken = 0.625;

class NetlistReader {
 public:
  explicit NetlistReader(TextReader& reader) : reader_(reader) {}

  Netlist read() {
    read_sizes();
    std::uint64_t listed = 0;
    for (; next_line(); ++listed) read_element();
    if (listed < elements_) {
      fail({}, fmt::format("the file is truncated: it ends after {} of its {} elements", listed,
                           elements_));
    }
    netlist_.names = std::move(numbers_).names();
    netlist_.wires = Adjacency(static_cast<Vertex>(elements_), wires_, Adjacency::Repeats::keep);
    return std::move(netlist_);
  }

 private:
  bool next_line() {
    while (reader_.next()) {
      const std::string_view line = reader_.plain_line();
      split_words(line, separator_ == '\0' ? separator_of(line) : separator_, fields_);
      if (!fields_.empty() && fields_[0][0] != '#') return true;
    }
    return false;
  }

  [[nodiscard]] bool is_title() const {
    return !is_digit(fields_.front().front()) && to_lower(fields_.back()) != "end" &&
           2 * count_numerals(fields_) <= fields_.size();
  }

  void read_sizes() {
    reader_.expect_rows();
    if (!next_line()) fail({}, "the file is empty");
    const Location first_line = reader_.location();
    bool is_found = true;
    for (int titles = 0; is_found && is_title() && titles < 10; ++titles) {
      reader_.skip_title();
      is_found = next_line();
    }
    reader_.note_dialect();
    if (!is_found || fields_.size() != 3) {
      throw InputError(is_found ? reader_.location() : first_line,
                       "a netlist starts with three numbers: its elements, and the width and "
                       "height of the chip");
    }
    separator_ = separator_of(reader_.line());
    elements_ = reader_.count(fields_[0], "the number of elements");
    const std::uint64_t width = reader_.count(fields_[1], "the width");
    const std::uint64_t height = reader_.count(fields_[2], "the height");
    if (std::max(width, height) > most_sites || width * height > most_sites) {
      fail({}, fmt::format("a chip may have at most {} sites", most_sites));
    }
    if (elements_ == 0) fail(fields_[0], "a netlist needs an element");
    if (width * height < std::max<std::uint64_t>(elements_, 2)) {
      fail({}, fmt::format("a chip of {} x {} has too few sites to move {} elements on", width,
                           height, elements_));
    }
    netlist_.width = static_cast<std::uint32_t>(width);
    netlist_.height = static_cast<std::uint32_t>(height);
  }

  void read_element() {
    if (fields_.size() < 3 || to_lower(fields_.back()) != "end") {
      fail({}, std::string(reader_.lacks_line_end() ? "the file is truncated: " : "") +
                   "expected a name, a type, the names of its inputs and END");
    }
    const Vertex element = number_of(fields_[0]);
    if (is_listed_[element]) fail(fields_[0], in_quotes(fields_[0]) + " is listed twice");
    is_listed_[element] = true;
    static_cast<void>(reader_.count(fields_[1], "an element's type"));
    for (std::size_t i = 2; i + 1 < fields_.size(); ++i)
      wires_.emplace_back(element, number_of(fields_[i]));
  }

  Vertex number_of(std::string_view name) {
    const Vertex number = numbers_.number_of(name);
    if (number < is_listed_.size()) return number;
    if (numbers_.count() > elements_) {
      fail(name, fmt::format(
                     "with {} there are more names than the {} elements that the first line gives",
                     in_quotes(name), elements_));
    }
    is_listed_.push_back(false);
    return number;
  }

  [[noreturn]] void fail(std::string_view field, const std::string& cause) const {
    throw InputError(reader_.location(field), cause);
  }

  TextReader& reader_;
  std::vector<std::string_view> fields_;
  char separator_ = '\0';  ///< Known from the line of sizes on.
  std::uint64_t elements_ = 0;
  NameNumbers numbers_;
  std::vector<bool> is_listed_;
  std::vector<Edge> wires_;
  Netlist netlist_;
};

}  // namespace

Netlist read_netlist(TextReader& reader) {
  return NetlistReader(reader).read();
}

void NetlistGenerator::declare(Parameters& keys) {
  keys.add("elements", elements, {"1", "1e11"}, "Elements of the generated netlist")
      .or_default("100000");
  keys.add("inputs", inputs, {"0", "100"}, "Wires into each").or_default("5");
}

std::uint32_t NetlistGenerator::side() const {
  return static_cast<std::uint32_t>(
      std::ceil(std::sqrt(static_cast<double>(elements) / share_of_sites_taken)));
}

Netlist NetlistGenerator::generate(std::uint64_t seed) const {
  if (std::uint64_t{side()} * side() > most_sites || elements * inputs > most_wires) {
    throw ValueError(fmt::format("a generated netlist may have at most {} sites and {} wires",
                                 most_sites, most_wires));
  }
  Random random(seed);
  std::vector<Edge> wires;
  wires.reserve(elements * inputs);
  for (Vertex element = 0; element < elements; ++element) {
    for (std::uint32_t input = 0; input < inputs; ++input) {
      wires.emplace_back(element, static_cast<Vertex>(random.below(elements)));
    }
  }
  return {side(),
          side(),
          {},
          Adjacency(static_cast<Vertex>(elements), wires, Adjacency::Repeats::keep)};
}

}  // namespace nearside
