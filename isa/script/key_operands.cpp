#include "isa/script/key_operands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "isa/script/operands.hpp"
#include "platform/api/key_value_client.hpp"
#include "platform/text/text.hpp"

namespace nearside::script {
namespace {

/// By kv::Permission.
constexpr std::array permission_words{"read",  "write", "delete",  "range",
                                      "setup", "p2p",   "security"};

bool take_permission(Tokens& tokens, std::vector<kv::Permission>& permissions) {
  const bool all = tokens.accept("all");
  for (std::size_t index = 0; index < permission_words.size(); ++index) {
    if (!all && !tokens.accept(permission_words.at(index))) continue;
    permissions.push_back(static_cast<kv::Permission>(index));
    if (!all) return true;
  }
  return all;
}

std::vector<std::string> status_words() {
  std::vector<std::string> words;
  for (int code = 0; code <= static_cast<int>(kv::Status::connection_terminated); ++code)
    words.emplace_back(kv::name_of(static_cast<kv::Status>(code)));
  return words;
}

std::optional<kv::Status> take_status(Tokens& tokens) {
  const std::vector<std::string> words = status_words();
  for (std::size_t code = 0; code < words.size(); ++code) {
    if (tokens.accept(to_lower(words[code]))) return static_cast<kv::Status>(code);
  }
  return std::nullopt;
}

bool take_part_of_item(Tokens& tokens, const Names& names, bool has_value,
                       std::optional<Bytes> key_size, Expectation& expected) {
  if (tokens.accept("key")) {
    expected.key = take_key(tokens, names).resolve(tokens, key_size);
  } else if (tokens.accept("version")) {
    expected.version = take_text(tokens, "the version");
  } else if (tokens.accept("tag")) {
    expected.tag = take_text(tokens, "the tag");
  } else if (has_value && tokens.accept("value")) {
    expected.value = take_text(tokens, "the value");
  } else if (has_value && tokens.accept("size")) {
    expected.size = take_size(tokens, names, "the value's size");
  } else {
    return false;
  }
  return true;
}

bool take_part_of_range(Tokens& tokens, const Names& names, std::optional<Bytes> key_size,
                        Expectation& expected) {
  if (tokens.accept("count")) {
    expected.count = take_count(tokens, names, "the number of keys");
    return true;
  }
  if (!tokens.accept("keys")) return false;
  std::vector<kv::Key>& keys = expected.keys.emplace();
  for (const WrittenKey& key : take_keys(tokens, names))
    keys.push_back(key.resolve(tokens, key_size));
  return true;
}

}  // namespace

kv::Key WrittenKey::resolve(const Tokens& tokens, std::optional<Bytes> size) const {
  if (!number) return {text, size.value_or(Bytes())};
  const kv::NumberedKeys keys(size.value_or(KeyCommand().key_size));
  if (*number >= keys.count())
    tokens.fail(*token, fmt::format("keys of this size have numbers below {}", keys.count()));
  return keys.at(*number);
}

WrittenKey take_key(Tokens& tokens, const Names& names) {
  const Token& first = tokens.peek();
  if (first.kind == Token::Kind::text) return {&first, take_text(tokens, "the key"), std::nullopt};
  const bool is_word =
      first.kind == Token::Kind::name && names.count(first.text) == 0 && tokens.peek(1).text != "(";
  if (is_word || tokens.at_end() || first.text == "'")
    tokens.fail_expecting("a key, as text in double quotes or as a number");
  const std::uint64_t number = take_count(tokens, names, "the key's number");
  // Expressions are worked out in double precision, in which larger numbers would collide.
  if (number >= std::uint64_t{1} << 53U)
    tokens.fail(first, "a key's number must be below 2^53; write a larger one in double quotes");
  return {&first, "", number};
}

std::vector<WrittenKey> take_keys(Tokens& tokens, const Names& names) {
  std::vector<WrittenKey> keys;
  while (tokens.peek().kind == Token::Kind::text || tokens.peek().kind == Token::Kind::number ||
         tokens.peek().text == "(")
    keys.push_back(take_key(tokens, names));
  return keys;
}

void take_scope(Tokens& tokens, const Names& names, std::vector<kv::AccessList>& lists) {
  const auto identity = static_cast<kv::Identity>(take_count(tokens, names, "the identity"));
  kv::Scope scope;
  while (take_permission(tokens, scope.permissions)) {
  }
  if (scope.permissions.empty()) {
    tokens.fail_expecting("all, or some of " +
                          list_in_words({permission_words.begin(), permission_words.end()}, "and"));
  }
  if (tokens.accept("prefix")) scope.bytes = take_text(tokens, "the prefix");
  if (tokens.accept("offset")) scope.offset = take_size(tokens, names, "the offset").value();
  const auto known = std::find_if(lists.begin(), lists.end(), [identity](const auto& list) {
    return list.identity == identity;
  });
  kv::AccessList& list = known == lists.end() ? lists.emplace_back() : *known;
  list.identity = identity;
  list.scopes.push_back(std::move(scope));
}

Expectation take_expectation(Tokens& tokens, const Names& names, kv::Command command,
                             std::optional<Bytes> key_size) {
  Expectation expected;
  const std::optional<kv::Status> status = take_status(tokens);
  expected.status = status.value_or(kv::Status::success);
  const bool lists = command == kv::Command::get_key_range;
  const bool finds = kv::is_read(command) && !lists;
  bool has_any = status.has_value();
  while (
      expected.status == kv::Status::success &&
      ((lists && take_part_of_range(tokens, names, key_size, expected)) ||
       (finds && take_part_of_item(tokens, names, kv::returns_value(command), key_size, expected))))
    has_any = true;
  if (has_any) return expected;
  std::vector<std::string> choices = status_words();
  if (lists) choices.insert(choices.end(), {"keys", "count"});
  if (finds) choices.insert(choices.end(), {"key", "version", "tag"});
  if (kv::returns_value(command)) choices.insert(choices.end(), {"value", "size"});
  tokens.fail_expecting(list_in_words(choices));
}

}  // namespace nearside::script
