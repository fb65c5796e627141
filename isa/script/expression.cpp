#include "isa/script/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside::script {
namespace {

constexpr int deepest_expression = 100;
/// Each line could double it, until it overflowed.
constexpr int highest_power_of_a_unit = 100;

struct Function {
  std::string_view name;
  double (*of_one)(double);
  double (*of_two)(double, double);
  bool keeps_unit;
};

constexpr std::array<Function, 6> functions{{
    {"min", nullptr, [](double a, double b) { return std::min(a, b); }, true},
    {"max", nullptr, [](double a, double b) { return std::max(a, b); }, true},
    {"ceil", [](double x) { return std::ceil(x); }, nullptr, true},
    {"floor", [](double x) { return std::floor(x); }, nullptr, true},
    {"sqrt", [](double x) { return std::sqrt(x); }, nullptr, false},
    {"log2", [](double x) { return std::log2(x); }, nullptr, false},
}};

/// Recursive descent, from the operators that bind least to those that bind most.
class Evaluator {
 public:
  Evaluator(Tokens& tokens, const Names& names) : tokens_(tokens), names_(names) {}

  Quantity sum() {
    const Token& first = tokens_.peek();
    Quantity total = product();
    while (true) {
      const bool adds = tokens_.accept("+");
      if (!adds && !tokens_.accept("-")) return total;
      const Quantity term = product();
      check_same_kind(first, total, term);
      total = finite(first, {total.value + (adds ? term.value : -term.value), total.dimension});
    }
  }

 private:
  Quantity product() {
    const Token& first = tokens_.peek();
    Quantity total = power();
    while (true) {
      if (tokens_.accept("*")) {
        const Quantity factor = power();
        total = finite(first, {total.value * factor.value, total.dimension * factor.dimension});
      } else if (tokens_.accept("/")) {
        const Quantity divisor = power();
        if (divisor.value == 0) tokens_.fail(first, "division by zero");
        total = finite(first, {total.value / divisor.value, total.dimension / divisor.dimension});
      } else {
        return total;
      }
    }
  }

  Quantity power() {
    const Token& first = tokens_.peek();
    if (++depth_ > deepest_expression) tokens_.fail(first, "the expression is nested too deeply");
    Quantity result;
    if (tokens_.accept("-")) {
      result = power();
      result.value = -result.value;
    } else {
      result = primary();
      if (tokens_.accept("^")) {
        const double exponent = plain(first, power());
        result = finite(first, {std::pow(plain(first, result), exponent), dimension::number});
      }
    }
    --depth_;
    return result;
  }

  Quantity primary() {
    if (tokens_.accept("(")) {
      const Quantity inner = sum();
      tokens_.expect(")");
      return inner;
    }
    if (tokens_.peek().kind == Token::Kind::number) return literal();
    if (tokens_.peek().kind != Token::Kind::name) tokens_.fail_expecting("a number or a name");
    return tokens_.peek(1).text == "(" ? call() : named_value();
  }

  Quantity literal() {
    const Token& token = tokens_.take();
    const std::size_t digits = number_length(token.text);
    const std::optional<double> number = parse_real(token.text.substr(0, digits));
    if (!number) tokens_.fail(token, "the number is too large");
    std::string symbol = token.text.substr(digits);
    if (symbol.empty() && unit_stands_apart()) symbol = tokens_.take().text;
    if (symbol.empty()) return {*number, dimension::number};
    const std::optional<Quantity> unit = find_unit(symbol);
    if (!unit) tokens_.fail(token, unknown_unit(symbol));
    return finite(token, {*number * unit->value, unit->dimension});
  }

  /// As in "4 KiB". In "ssd_nand_loops start 4 B -1", the B is the loop's id.
  [[nodiscard]] bool unit_stands_apart() const {
    const bool is_loop_id = tokens_.peek(1).text == "-" && tokens_.peek(2).text == "1";
    return find_unit(tokens_.peek().text) && !is_loop_id;
  }

  Quantity named_value() {
    const Token& name = tokens_.take();
    const auto found = names_.find(name.text);
    if (found == names_.end()) {
      std::vector<std::string> known;
      for (const auto& entry : names_) known.push_back(entry.first);
      tokens_.fail(name, "unknown name " + in_quotes(name.text) + suggestion(name.text, known));
    }
    if (const std::optional<Quantity>& value = found->second) return *value;
    throw AlreadyReported();
  }

  Quantity call() {
    const Token& name = tokens_.take();
    const Function& function = find_function(name);
    tokens_.expect("(");
    Quantity result = sum();
    if (function.of_two != nullptr) {
      tokens_.expect(",");
      const Quantity second = sum();
      check_same_kind(name, result, second);
      result.value = function.of_two(result.value, second.value);
    }
    tokens_.expect(")");
    if (function.of_one != nullptr) {
      result.value = function.of_one(function.keeps_unit ? result.value : plain(name, result));
    }
    return finite(name, result);
  }

  [[nodiscard]] const Function& find_function(const Token& name) const {
    std::vector<std::string> known;
    for (const Function& function : functions) {
      if (function.name == to_lower(name.text)) return function;
      known.emplace_back(function.name);
    }
    tokens_.fail(name, fmt::format("unknown function {}; there are {}", in_quotes(name.text),
                                   list_in_words(known, "and")));
  }

  void check_same_kind(const Token& first, Quantity a, Quantity b) const {
    if (a.dimension == b.dimension) return;
    tokens_.fail(first, fmt::format("the units do not match: {} and {}", kind_in_words(a.dimension),
                                    kind_in_words(b.dimension)));
  }

  [[nodiscard]] double plain(const Token& first, Quantity quantity) const {
    if (quantity.dimension == dimension::number) return quantity.value;
    tokens_.fail(first, "this needs a plain number, not " + kind_in_words(quantity.dimension));
  }

  [[nodiscard]] Quantity finite(const Token& first, Quantity quantity) const {
    if (!std::isfinite(quantity.value)) tokens_.fail(first, "the result is not a finite number");
    const auto [bytes, seconds, joules] = quantity.dimension;
    if (std::max({std::abs(bytes), std::abs(seconds), std::abs(joules)}) > highest_power_of_a_unit)
      tokens_.fail(first,
                   "the result is " + kind_in_words(quantity.dimension) + ", which nothing takes");
    return quantity;
  }

  Tokens& tokens_;
  const Names& names_;
  int depth_ = 0;
};

}  // namespace

Quantity evaluate(Tokens& tokens, const Names& names) {
  return Evaluator(tokens, names).sum();
}

}  // namespace nearside::script
