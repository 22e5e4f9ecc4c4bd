// [:alpha:] and its kind, and the warnings about what was probably meant to be one.
#include <algorithm>

#include "vm/regex/syntax/pattern_parser.hpp"

namespace skein::regex {

namespace {

bool is_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }

// By at most one insertion, deletion, change or swap of neighbours.
bool is_nearly(std::string_view written, std::string_view name) {
  const std::size_t same = std::ranges::mismatch(written, name).in1 - written.begin();
  written.remove_prefix(same);
  name.remove_prefix(same);
  if (written.empty() || name.empty()) return written.size() + name.size() <= 1;
  if (written.substr(1) == name || written == name.substr(1) || written.substr(1) == name.substr(1)) return true;
  return written.size() > 1 && name.size() > 1 && written[0] == name[1] && written[1] == name[0] &&
         written.substr(2) == name.substr(2);
}

// Reads text as a POSIX class however it is written, and notes what is wrong with it.
class NearMiss {
 public:
  struct Fault {
    std::size_t offset;
    std::string_view reason;
  };

  NearMiss(std::string_view text, std::size_t start) : end(start), text_(text) {
    const bool is_opened = read_opening();
    const std::string name = read_name();
    const bool is_closed = read_closing();
    const auto fits = [&](std::string_view real) { return is_opened ? is_nearly(name, real) : name == real; };
    if (std::ranges::none_of(posix_class_names, fits) || (text[start] != '[' && !is_closed)) faults.clear();
  }

  std::vector<Fault> faults;  // None if it is not like a POSIX class after all.
  std::size_t end;

 private:
  static constexpr std::string_view has_blanks = "no blanks are allowed in one",
                                    has_semicolon = "a semi-colon was found instead of a colon";

  bool accept(char expected) { return end < text_.size() && text_[end] == expected && ++end; }
  void note(std::string_view reason) { faults.push_back({end, reason}); }
  bool skip_blanks() {
    const std::size_t start = end;
    while (accept(' ') || accept('\t')) continue;
    return end > start;
  }

  bool read_opening() {
    const bool has_bracket = accept('[');
    if (!has_bracket) note("it doesn't start with a '['");
    if (skip_blanks()) note(has_blanks);
    if (accept('^')) note("the '^' must come after the colon");
    if (skip_blanks()) note(has_blanks);
    const bool has_colon = accept(':');
    if (!has_colon) note(accept(';') ? has_semicolon : "there must be a starting ':'");
    if (skip_blanks()) note(has_blanks);
    accept('^');
    return has_bracket && has_colon;
  }

  std::string read_name() {
    constexpr std::size_t longest = 8;
    std::string name;
    for (; end < text_.size() && name.size() < longest; ++end) {
      name_has_blanks_ |= skip_blanks();
      if (text_.find_first_of(":;]", end) == end || end == text_.size()) break;
      name_has_capital_ |= is_capital(text_[end]);
      name += is_capital(text_[end]) ? static_cast<char>(text_[end] | 0x20) : text_[end];
    }
    return name;
  }

  bool read_closing() {
    const bool is_semicolon = accept(';'), has_colon = is_semicolon || accept(':');
    if (has_colon) name_has_blanks_ |= skip_blanks();
    const bool has_bracket = has_colon && accept(']');
    if (name_has_blanks_) note(has_blanks);
    if (name_has_capital_) note("the name must be all lowercase letters");
    if (is_semicolon) note(has_semicolon);
    if (!has_colon) note("there is no terminating ':'");
    else if (!has_bracket) note("there is no terminating ']'");
    return has_bracket;
  }

  std::string_view text_;
  bool name_has_blanks_ = false;
  bool name_has_capital_ = false;
};

}  // namespace

std::optional<CharacterClass> PatternParser::read_posix_class() {
  const char mark = peek(1);
  const bool is_negated = mark == ':' && peek(2) == '^';
  const std::size_t start = at_, first = is_negated ? 3 : 2;
  std::size_t end = first;
  bool is_one = peek() == '[' && (mark == ':' || mark == '=' || mark == '.');
  if (is_one) {
    while (is_letter(peek(end)) || is_digit(peek(end)) || peek(end) == '_' || (mark != ':' && peek(end) == '-')) ++end;
    if (mark != ':' && end == first && peek(end + 1) == mark) ++end;
    is_one = peek(end) == mark && peek(end + 1) == ']';
  }
  const std::string_view name = is_one ? text_.substr(at_ + first, end - first) : "";
  if (!is_one || (mark == ':' && (name.size() < 3 || std::ranges::any_of(name, is_capital)))) {
    warn_of_near_posix_class();
    return std::nullopt;
  }
  at_ += end + 2;
  if (mark != ':') error(std::string("POSIX syntax [") + mark + ' ' + mark + "] is reserved for future extensions");
  const std::optional<NamedClass> known = posix_class_named(name);
  if (!known) error("POSIX class " + since(start) + " unknown");
  CharacterClass members = named_class(*known);
  members.negated = is_negated;
  return members;
}

void PatternParser::warn_of_near_posix_class() {
  if ((peek() != '[' && peek() != ':' && peek() != ';') || at_ < posix_warnings_end_) return;
  const NearMiss miss(text_, at_);
  const std::size_t start = at_;
  for (const NearMiss::Fault& fault : miss.faults) {
    at_ = fault.offset;
    warning("Assuming NOT a POSIX class since " + std::string(fault.reason));
    posix_warnings_end_ = miss.end;
  }
  at_ = start;
}

void PatternParser::warn_of_bare_posix_class() {
  const char mark = peek();
  if (mark != ':' && mark != '=' && mark != '.') return;
  const std::size_t start = at_, first = peek(1) == '^' ? 2 : 1;
  std::size_t end = first;
  while (is_letter(peek(end))) ++end;
  if (end - first < 3) return;
  const bool is_known = mark == ':' && posix_class_named(text_.substr(at_ + first, end - first));
  const bool is_closed = peek(end) == mark && peek(end + 1) == ']';
  if (!is_closed && !(is_known && peek(end) == ']')) return;
  const char* remark = mark != ':'             ? " (but this one isn't implemented)"
                       : is_known && is_closed ? ""
                                               : " (but this one isn't fully valid)";
  posix_warnings_end_ = at_ += is_closed ? end + 2 : end;
  warning(std::string("POSIX syntax [") + mark + ' ' + mark + "] belongs inside character classes" + remark);
  at_ = start;
}

}  // namespace skein::regex
