#include "isa/script/key_line.hpp"

#include <fmt/format.h>

#include <memory>
#include <set>
#include <utility>

#include "isa/script/key_operands.hpp"
#include "isa/script/operands.hpp"
#include "platform/api/key_value_client.hpp"
#include "platform/text/text.hpp"

namespace nearside::script {
namespace {

// What is over a server's own limits is for it to refuse. These only bound the simulator.
constexpr std::uint64_t deepest_key_queue = 1000;
constexpr std::uint64_t most_p2p_keys = 1'000'000;
constexpr Bytes largest_key{16U << 20U};
constexpr Bytes largest_value{std::uint64_t{4} << 30U};

class KeyLine {
 public:
  KeyLine(Tokens& tokens, const Token& name, std::optional<kv::Command> command, const Names& names,
          std::uint32_t servers)
      : tokens_(tokens), name_(name), names_(names), servers_(servers) {
    line_.cuts_power = !command;
    request_.command = command.value_or(kv::Command::flush);
  }

  KeyCommand take() {
    take_subject();
    if (is(kv::Command::put)) take_value();
    while (!tokens_.at_end() && to_lower(tokens_.peek().text) != "expect") take_option();
    if (!line_.cuts_power && tokens_.accept("expect"))
      line_.expectation = take_expectation(tokens_, names_, request_.command, key_size_);
    resolve_keys();
    if (kv::is_p2p(request_.command) && given_.count("peer") == 0)
      tokens_.fail(name_, "name the other drive, as in 'peer 1'");
    if (details_.bytes || !details_.version.empty() || !details_.tag.empty())
      request_.value.details = std::make_shared<kv::Details>(details_);
    line_.location = tokens_.span(name_);
    return line_;
  }

 private:
  [[nodiscard]] bool is(kv::Command command) const { return request_.command == command; }
  [[nodiscard]] bool writes_keys() const {
    return is(kv::Command::put) || is(kv::Command::remove) || kv::is_p2p(request_.command);
  }
  [[nodiscard]] bool has_keys() const { return writes_keys() || kv::is_read(request_.command); }

  void take_subject() {
    if (!has_keys()) return;
    if (tokens_.accept("loops")) {
      const std::uint64_t most = kv::is_p2p(request_.command) ? most_p2p_keys : UINT64_MAX;
      line_.series.emplace().count = take_between(0, most, "the number of keys");
    } else if (!is(kv::Command::get_key_range)) {
      if (kv::is_p2p(request_.command)) keys_ = take_keys(tokens_, names_);
      if (keys_.empty()) keys_.push_back(take_key(tokens_, names_));
    }
  }

  void take_value() {
    if (tokens_.accept("value")) {
      request_.value.size = Bytes(details_.bytes.emplace(take_text(tokens_, "the value")).size());
    } else if (tokens_.accept("instructions") || tokens_.accept("size")) {
      request_.value.size = take_size_between(Bytes(), largest_value, "the value's size");
    } else {
      tokens_.fail_expecting(R"(the value, as 'size SIZE', 'instructions SIZE' or 'value "TEXT"')");
    }
  }

  /// Takes the word if it is next and the command can have it.
  bool option(const std::string& word, bool applies = true) {
    if (!applies) return false;
    choices_.push_back(word);
    const Token& token = tokens_.peek();
    if (!tokens_.accept(word)) return false;
    if (!given_.insert(word).second && word != "allow")
      tokens_.fail(token, in_quotes(word) + " is given twice");
    return true;
  }

  void take_option() {
    choices_.clear();
    if (series_option() || write_option() || range_option() || security_option() || target_option())
      return;
    if (!line_.cuts_power) choices_.emplace_back("expect");
    for (std::string& choice : choices_) choice = in_quotes(choice);
    tokens_.fail_expecting(list_in_words(choices_));
  }

  bool series_option() {
    if (!line_.series) return false;
    KeySeries& series = *line_.series;
    if (option("at")) {
      series.first = take_count(tokens_, names_, "the first key's number");
    } else if (option("random")) {
      series.is_random = true;
      if (tokens_.accept("among")) series.among = take_between(1, UINT64_MAX, "the number of keys");
    } else if (option("depth", !kv::is_p2p(request_.command))) {
      line_.depth = take_between(1, deepest_key_queue, "the depth");
    } else {
      return false;
    }
    return true;
  }

  bool write_option() {
    if (!writes_keys()) return false;
    if (option("version", is(kv::Command::put))) {
      details_.version = take_text(tokens_, "the new version");
    } else if (option("tag", is(kv::Command::put))) {
      details_.tag = take_text(tokens_, "the tag");
    } else if (option("stored")) {
      request_.stored_version = take_text(tokens_, "the stored version");
    } else if (option("force")) {
      request_.is_forced = true;
    } else if (option("mode")) {
      request_.mode = take_mode();
    } else if (option("peer", kv::is_p2p(request_.command))) {
      request_.peer = static_cast<std::uint32_t>(take_between(0, UINT32_MAX, "the peer"));
    } else {
      return false;
    }
    return true;
  }

  kv::WriteMode take_mode() {
    if (tokens_.accept("write_back") || tokens_.accept("writeback"))
      return kv::WriteMode::write_back;
    if (tokens_.accept("write_through") || tokens_.accept("writethrough"))
      return kv::WriteMode::write_through;
    if (!tokens_.accept("flush")) tokens_.fail_expecting("write_back, write_through or flush");
    return kv::WriteMode::flush;
  }

  bool range_option() {
    if (!is(kv::Command::get_key_range)) return false;
    const bool needs_start = !line_.series && !range_first_;
    const std::string word = to_lower(tokens_.peek().text);
    if (option("from", needs_start) || option("after", needs_start)) {
      request_.range.includes_first = word == "from";
      range_first_ = take_key(tokens_, names_);
    } else if (option("to", !range_last_) || option("before", !range_last_)) {
      request_.range.includes_last = word == "to";
      range_last_ = take_key(tokens_, names_);
    } else if (option("limit")) {
      request_.most_keys = take_between(1, UINT64_MAX, "the limit");
    } else if (option("reverse")) {
      request_.direction = kv::Direction::descending;
    } else {
      return false;
    }
    return true;
  }

  bool security_option() {
    const bool sets = is(kv::Command::set_security);
    if (option("pin", sets || kv::is_erase(request_.command))) {
      request_.pin = take_text(tokens_, "the PIN");
    } else if (option("new_pin", sets)) {
      request_.new_pin = take_text(tokens_, "the new PIN");
    } else if (option("allow", sets)) {
      take_scope(tokens_, names_, request_.access_lists);
    } else if (option("identity", !line_.cuts_power)) {
      line_.identity = static_cast<kv::Identity>(take_count(tokens_, names_, "the identity"));
    } else {
      return false;
    }
    return true;
  }

  bool target_option() {
    if (option("key_size", has_keys())) {
      key_size_ = line_.key_size = take_size_between(Bytes(1), largest_key, "the size of keys");
      return true;
    }
    if (!option("drive")) return false;
    line_.server.reset();
    if (!tokens_.accept("all"))
      line_.server = static_cast<std::uint32_t>(take_between(
          0, servers_ - 1,
          servers_ == 1 ? "this placement has one server, so the drive" : "the drive"));
    return true;
  }

  void resolve_keys() {
    for (const WrittenKey& key : keys_) request_.keys.push_back(key.resolve(tokens_, key_size_));
    if (!keys_.empty() && !kv::is_p2p(request_.command))
      request_.key = std::exchange(request_.keys, {}).front();
    if (range_first_) request_.range.first = range_first_->resolve(tokens_, key_size_);
    if (range_last_) request_.range.last = range_last_->resolve(tokens_, key_size_);
    if (!line_.series) return;
    const std::uint64_t end =
        line_.series->first + line_.series->among.value_or(line_.series->count);
    const std::uint64_t possible = kv::NumberedKeys(line_.key_size).count();
    if (end > possible) {
      tokens_.fail(name_,
                   fmt::format("keys of this size have numbers below {}, but these go up to {}",
                               possible, end - 1));
    }
  }

  std::uint64_t take_between(std::uint64_t least, std::uint64_t most, const char* what) {
    const Token& first = tokens_.peek();
    const std::uint64_t number = take_count(tokens_, names_, what);
    if (number < least) tokens_.fail(first, fmt::format("{} must be at least {}", what, least));
    if (number > most) tokens_.fail(first, fmt::format("{} must be at most {}", what, most));
    return number;
  }

  Bytes take_size_between(Bytes least, Bytes most, const char* what) {
    const Token& first = tokens_.peek();
    const Bytes size = take_size(tokens_, names_, what);
    if (size < least || size > most)
      tokens_.fail(first,
                   fmt::format("{} must be from {} to {}", what, to_text(least), to_text(most)));
    return size;
  }

  Tokens& tokens_;
  const Token& name_;
  const Names& names_;
  std::uint32_t servers_;
  KeyCommand line_;
  kv::Request& request_ = line_.request;
  kv::Details details_;
  std::optional<Bytes> key_size_;
  std::vector<WrittenKey> keys_;
  std::optional<WrittenKey> range_first_, range_last_;
  std::set<std::string> given_;
  std::vector<std::string> choices_;  ///< The options that could have come next.
};

}  // namespace

KeyCommand take_key_command(Tokens& tokens, const Token& name, std::optional<kv::Command> command,
                            const Names& names, std::uint32_t servers) {
  return KeyLine(tokens, name, command, names, servers).take();
}

}  // namespace nearside::script
