#include "apps/cli/reproduce/formula.hpp"

#include <algorithm>
#include <utility>

#include "isa/script/tokens.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using Evaluator = Formula::Evaluator;
using Values = Formula::Values;
using script::Token;

/// Bounds the depth of recursion, both in reading a formula and in working it out.
constexpr std::size_t longest_formula = 2000;

Evaluator of_each_pair(Evaluator left, Evaluator right,
                       std::function<double(double, double)> operation) {
  return [left = std::move(left), right = std::move(right), operation = std::move(operation)](
             const Values& values) { return combine(left(values), right(values), operation); };
}

Evaluator pooled(Evaluator left, Evaluator right) {
  return [left = std::move(left), right = std::move(right)](const Values& values) {
    Series all = left(values);
    for (Sample& sample : right(values)) all.push_back(std::move(sample));
    return all;
  };
}

Evaluator constant(double value) {
  return [value](const Values&) { return series_of(value); };
}

/// Recursive descent, from the operators that bind least to those that bind most.
class Parser {
 public:
  Parser(script::Tokens& tokens, std::vector<std::string>& names)
      : tokens_(tokens), names_(names) {}

  Evaluator conjunction() {
    Evaluator left = comparison();
    if (!tokens_.accept("and")) return left;
    return [left, right = conjunction()](const Values& values) {
      return series_of(holds_throughout(left(values)) && holds_throughout(right(values)) ? 1 : 0);
    };
  }

 private:
  Evaluator comparison() {
    Evaluator left = sum();
    const bool less = tokens_.accept("<");
    if (!less && !tokens_.accept(">")) return left;
    const bool or_equal = tokens_.accept("=");
    return of_each_pair(left, sum(), [less, or_equal](double a, double b) {
      return (less ? a < b : a > b) || (or_equal && a == b) ? 1.0 : 0.0;
    });
  }

  Evaluator sum() {
    Evaluator total = product();
    while (true) {
      if (tokens_.accept("+")) {
        total = of_each_pair(total, product(), std::plus<>());
      } else if (tokens_.accept("-")) {
        total = of_each_pair(total, product(), std::minus<>());
      } else {
        return total;
      }
    }
  }

  Evaluator product() {
    Evaluator total = primary();
    while (true) {
      if (tokens_.accept("*")) {
        total = of_each_pair(total, primary(), std::multiplies<>());
      } else if (tokens_.accept("/")) {
        total = of_each_pair(total, primary(), std::divides<>());
      } else {
        return total;
      }
    }
  }

  Evaluator primary() {
    if (tokens_.accept("-")) return of_each_pair(constant(0), primary(), std::minus<>());
    if (tokens_.accept("(")) {
      Evaluator inner = conjunction();
      tokens_.expect(")");
      return inner;
    }
    if (const std::optional<double> number = parse_real(tokens_.peek().text)) {
      tokens_.take();
      return constant(*number);
    }
    if (tokens_.peek().kind != Token::Kind::name)
      tokens_.fail_expecting("a plain number or a name");
    const Token& name = tokens_.take();
    if (tokens_.accept("(")) return call(name);
    if (std::find(names_.begin(), names_.end(), name.text) == names_.end())
      names_.push_back(name.text);
    return [text = name.text](const Values& values) { return values.at(text); };
  }

  Evaluator call(const Token& name) {
    const SeriesFunction& function = find_function(name);
    Evaluator first = conjunction();
    while (function.pools && tokens_.accept(",")) first = pooled(first, conjunction());
    Evaluator second;
    if (function.of_two != nullptr) {
      tokens_.expect(",");
      second = conjunction();
    }
    tokens_.expect(")");
    return [&function, first, second](const Values& values) {
      return second ? function.of_two(first(values), second(values))
                    : function.of_one(first(values));
    };
  }

  [[nodiscard]] const SeriesFunction& find_function(const Token& name) const {
    std::vector<std::string> known;
    for (const SeriesFunction& function : series_functions()) {
      if (function.name == name.text) return function;
      known.emplace_back(function.name);
    }
    tokens_.fail(name, "unknown function " + in_quotes(name.text) + "; there are " +
                           list_in_words(known, "and"));
  }

  script::Tokens& tokens_;
  std::vector<std::string>& names_;
};

}  // namespace

Formula::Formula(std::string text, Location where)
    : text_(std::move(text)), where_(std::move(where)) {
  if (text_.size() > longest_formula)
    throw InputError(where_, "a formula may have at most 2000 characters");
  std::replace(text_.begin(), text_.end(), '\n', ' ');
  script::Tokens tokens(text_, where_);
  evaluate_ = Parser(tokens, names_).conjunction();
  tokens.expect_end();
}

}  // namespace nearside
