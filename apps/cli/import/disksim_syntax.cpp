#include "apps/cli/import/disksim_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside::disksim {
namespace {

constexpr std::string_view punctuation = "{}[]=,";
constexpr std::size_t deepest_nesting = 32;
/// Of the files that are read, together. Each counts as often as it is sourced.
constexpr std::size_t most_files = 256;
constexpr std::size_t most_mib = 4;

struct ReadSoFar {
  std::size_t files = 0;
  std::size_t bytes = 0;
};

/// A mark, or all the text between two marks on a line. An empty one ends the file.
struct Token {
  std::string text;
  Span span;
};

std::deque<Token> read_tokens(const std::string& path, ReadSoFar& so_far) {
  TextReader reader(path);
  reader.limit_size(most_mib, "a DiskSim file");
  ++so_far.files;
  std::deque<Token> tokens;
  auto place = std::make_shared<const Location>(Location::named(path));
  while (reader.next()) {
    const std::string_view line = reader.plain_line();
    so_far.bytes += line.size() + 1;
    if (so_far.bytes > most_mib * mebibyte) {
      throw InputError(reader.location(),
                       fmt::format("DiskSim's files may be at most {} MiB together", most_mib));
    }
    std::string_view rest = trim(line.substr(0, line.find('#')));
    if (!rest.empty()) place = std::make_shared<const Location>(reader.location());
    while (!rest.empty()) {
      const std::size_t length = std::max<std::size_t>(1, rest.find_first_of(punctuation));
      const std::string_view text = trim(rest.substr(0, length));
      const auto column = static_cast<std::size_t>(text.data() - line.data()) + 1;
      tokens.push_back({std::string(text), {place, column, text.size()}});
      rest = trim(rest.substr(text.size()));
    }
  }
  tokens.push_back({"", {place, 0, 1}});
  return tokens;
}

/// What follows `keyword` and a blank at the start of `text`.
std::optional<std::string> after_keyword(std::string_view text, std::string_view keyword) {
  if (to_lower(text.substr(0, keyword.size())) != keyword || text.size() == keyword.size() ||
      !is_blank(text[keyword.size()])) {
    return std::nullopt;
  }
  return std::string(trim(text.substr(keyword.size())));
}

class FileParser {
 public:
  FileParser(const std::string& path, std::size_t depth, ReadSoFar& so_far)
      : tokens_(read_tokens(path, so_far)), depth_(depth), so_far_(so_far) {}

  ParameterFile top_level() {
    ParameterFile file;
    while (!peek().text.empty()) {
      if (to_lower(peek().text) == "instantiate") {
        take();
        Node& names = file.instantiations.emplace_back(value());
        names.text = after_keyword(take_word("'as' and a name").text, "as").value_or("");
      } else if (after_keyword(peek().text, "topology")) {
        skip_topology();
      } else if (after_keyword(peek().text, "source")) {
        ParameterFile more = sourced(take_word("a file"));
        std::move(more.blocks.begin(), more.blocks.end(), std::back_inserter(file.blocks));
        std::move(more.instantiations.begin(), more.instantiations.end(),
                  std::back_inserter(file.instantiations));
      } else {
        file.blocks.push_back(block(take_word("a block, such as 'disksim_disk NAME {'")));
      }
    }
    return file;
  }

 private:
  [[nodiscard]] const Token& peek() const { return tokens_[next_]; }
  const Token& take() { return tokens_[next_++]; }

  bool skip(std::string_view mark) {
    if (peek().text != mark) return false;
    take();
    return true;
  }

  [[noreturn]] void expected(const std::string& what) const {
    const std::string& found = peek().text;
    throw InputError(peek().span.location(),
                     fmt::format("expected {}, but {}", what,
                                 found.empty() ? "the file ends" : "found " + in_quotes(found)));
  }

  Node take_word(const std::string& what) {
    if (peek().text.empty() || punctuation.find(peek().text.front()) != std::string_view::npos) {
      expected(what);
    }
    Node node;
    node.span = peek().span;
    node.text = take().text;
    return node;
  }

  void skip_topology() {
    take();
    if (peek().text != "[") expected("'['");
    std::size_t open = 0;
    do {
      if (peek().text.empty()) expected("']'");
      if (peek().text == "[") ++open;
      if (take().text == "]") --open;
    } while (open > 0);
  }

  Node value() {
    if (depth_ == deepest_nesting) expected("fewer levels of blocks, lists and sourced files");
    ++depth_;
    Node node = peek().text == "[" ? list() : take_word("a value");
    if (node.kind == Node::Kind::word && peek().text == "{") {
      node = block(std::move(node));
    } else if (after_keyword(node.text, "source")) {
      std::vector<Node> blocks = sourced(node).blocks;
      if (blocks.size() != 1)
        node.refuse(
            fmt::format("that file has {}, where one is needed", counted(blocks.size(), "block")));
      node = std::move(blocks.front());
    }
    --depth_;
    return node;
  }

  Node list() {
    Node node;
    node.kind = Node::Kind::list;
    node.span = take().span;
    while (!skip("]")) {
      node.children.push_back(value());
      if (!skip(",") && peek().text != "]") expected("',' or ']'");
    }
    return node;
  }

  Node block(Node node) {
    node.kind = Node::Kind::block;
    if (!skip("{"))
      node.refuse("expected a block, such as 'disksim_disk NAME {', but found " +
                  in_quotes(node.text));
    std::set<std::string> names;
    while (!skip("}")) {
      const Node name = take_word("a setting or '}'");
      if (!skip("=")) name.refuse("expected 'SETTING = VALUE', but found " + in_quotes(name.text));
      if (!names.insert(name.text).second) name.refuse(in_quotes(name.text) + " is set twice");
      node.children.emplace_back(value()).name = name.text;
      skip(",");
    }
    return node;
  }

  [[nodiscard]] ParameterFile sourced(Node statement) const {
    if (depth_ >= deepest_nesting - 1) statement.refuse("the files source each other in a circle");
    if (so_far_.files == most_files)
      statement.refuse(fmt::format("at most {} files may be sourced in all", most_files));
    statement.text = after_keyword(statement.text, "source").value_or("");
    return FileParser(statement.path(), depth_ + 1, so_far_).top_level();
  }

  std::deque<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t depth_;
  ReadSoFar& so_far_;
};

}  // namespace

Location Span::location() const {
  Location where = *line;
  where.column = column;
  where.length = length;
  return where;
}

void Node::refuse(const std::string& cause) const {
  throw InputError(span.location(), name.empty() ? cause : name + ": " + cause);
}

Node* Node::find(std::string_view setting) {
  const std::string wanted = to_lower(setting);
  for (Node& child : children) {
    if (to_lower(child.name) != wanted) continue;
    child.used = true;
    return &child;
  }
  return nullptr;
}

Node& Node::at(std::string_view setting) {
  if (Node* child = find(setting)) return *child;
  throw InputError(span.location(),
                   fmt::format("this {} lacks the setting '{}'", block_type(), setting));
}

double Node::real() const {
  const std::optional<double> value = parse_real(word());
  if (!value) refuse("expected a number, not " + in_quotes(text));
  return *value;
}

std::uint64_t Node::count(std::uint64_t most) const {
  const std::optional<std::uint64_t> value = parse_count(word());
  if (!value) refuse("expected a whole number from 0 up, not " + in_quotes(text));
  if (*value > most) refuse(fmt::format("expected 0 to {}, not {}", most, *value));
  return *value;
}

const std::string& Node::word() const {
  if (kind != Kind::word) refuse("expected a single value, not a list or a block");
  return text;
}

std::vector<Node>& Node::items() {
  if (kind != Kind::list) refuse("expected a list in [ ]");
  return children;
}

Node& Node::block_of_type(std::string_view type) {
  if (kind != Kind::block) refuse(fmt::format("expected a block, '{} {{ ... }}'", type));
  if (to_lower(block_type()) != type) {
    refuse(fmt::format("only a {} can be imported here, not {}", type, in_quotes(block_type())));
  }
  return *this;
}

std::string Node::path() const {
  const std::filesystem::path file =
      std::filesystem::path(span.line->source).parent_path() / without_quotes(word());
  std::error_code error;
  if (!std::filesystem::exists(file, error)) refuse("there is no file " + in_quotes(file.string()));
  return file.string();
}

ParameterFile read_parameter_file(const std::string& path) {
  ReadSoFar so_far;
  return FileParser(path, 0, so_far).top_level();
}

}  // namespace nearside::disksim
