#include "vm/syntax/source/scanner.hpp"

#include <algorithm>

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/utf8_diagnosis.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/source/paired_delimiters.hpp"

namespace skein {
namespace {

constexpr std::size_t longest_identifier = 252;  // With its sigil.

char closer_of(char open) {
  const std::size_t index = std::string_view("([{<").find(open);
  return index == std::string_view::npos ? open : ")]}>"[index];
}

std::string_view trim_left(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::string unterminated(std::string_view terminator) {
  const std::string quote = terminator.find('"') == std::string_view::npos ? "\"" : "'";
  return "Can't find string terminator " + quote + std::string(terminator) + quote + " anywhere before EOF";
}

}  // namespace

Scanner::Scanner(std::string text, std::uint32_t first_line, Site& site, Scanner* outer)
    : text_(std::move(text)), site_(site), outer_(outer), counted_line_(first_line) {
  if (outer) charset = outer->charset;
}

Ref<String> Scanner::make_string(std::string_view source_bytes) const {
  const bool is_wide = is_utf8() && !utf8::is_ascii(source_bytes);
  if (is_wide) utf8::require_valid(source_bytes);
  return String::make(source_bytes, is_wide ? Encoding::Utf8 : Encoding::Bytes);
}

void Scanner::replace_rest(std::size_t from, std::string_view text) {
  line_end_ = 0;
  text_.resize(from);
  text_ += text;
}

void Scanner::continue_from(std::function<bool(std::string&)> supply) {
  supply_ = std::move(supply);
  text_.reserve(sizeof text_);  // A short string would take its bytes with it when it is moved.
}

bool Scanner::read_more() {
  std::string line;
  if (!supply_ || !std::function(supply_)(line)) {  // A copy, since it may run Perl that replaces it.
    supply_ = nullptr;
    return false;
  }
  if (text_.size() + line.size() > text_.capacity()) {
    outgrown_.push_back(std::exchange(text_, {}));
    text_.reserve(2 * (outgrown_.back().size() + line.size()));
    text_ += outgrown_.back();
  }
  text_ += line;
  return true;
}

std::string Scanner::cut_after_line() {
  line();
  const std::size_t newline = line_end(position_);
  const std::size_t end = newline == here_newline_ ? here_resume_ : std::min(newline + 1, text_.size());
  std::string rest = text_.substr(end);
  replace_rest(end, "");
  token_start_ = std::string::npos;
  return rest;
}

std::uint32_t Scanner::count_lines() {
  // The end of the text is on its last line, even after a final newline.
  const std::size_t here = at_end() && !outer_ && !supply_ && text_.ends_with('\n') ? text_.size() - 1 : position_;
  const auto [from, to] = std::minmax(counted_position_, here);
  const std::string_view passed(text_.data() + from, to - from);
  std::uint32_t newlines = 0;
  for (std::size_t at = 0; (at = passed.find('\n', at)) != passed.npos; ++at) ++newlines;
  counted_line_ += here > counted_position_ ? newlines : -newlines;
  line_start_ = counted_position_ = here;
  constexpr std::size_t furthest = 256;  // Keeps a very long line linear, even if the parser goes to and fro in it.
  const std::string_view ahead = std::string_view(text_).substr(here, furthest);
  line_end_ = here + std::min(ahead.find('\n'), ahead.size());
  return counted_line_;
}

void Scanner::pass_newline() {
  if (position_++ != here_newline_) return;
  respelling.replace(here_newline_, here_resume_);
  position_ = here_resume_;
}

std::string_view Scanner::read_line() {
  if (is_exhausted()) return {};
  const std::string_view line = rest().substr(0, line_end(position_) + 1 - position_);
  position_ = line_end(position_);
  if (!at_end()) pass_newline();
  return line;
}

void Scanner::skip_pod() {
  while (!is_exhausted())
    if (const std::string_view line = read_line();
        line.starts_with("=cut") && (line.size() == 4 || !is_letter(line[4])))
      return;
}

// # line 42 "file"
void Scanner::read_line_directive() {
  std::string_view line = trim_left(rest().substr(1, line_end(position_) - position_ - 1));
  if (!line.starts_with("line ") && !line.starts_with("line\t")) return;
  line = trim_left(line.substr(4));
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  if (digits == 0 || digits > 10 || position_ < last_directive_ || (digits < line.size() && !is_space(line[digits])))
    return;
  std::string_view file = trim_left(line.substr(digits));
  file = file.substr(0, file.find_last_not_of(" \t\r") + 1);
  if (file.size() > 1 && file.front() == '"' && file.back() == '"') file = file.substr(1, file.size() - 2);
  else if (file.find_first_of(" \t") != std::string_view::npos) return;
  if (!file.empty()) site_.file = String::make(file);
  last_directive_ = position_ + 1;
  counted_position_ = position_;
  line_end_ = 0;
  counted_line_ = static_cast<std::uint32_t>(std::stoull(std::string(line.substr(0, digits))) - 1);
}

bool Scanner::skip_conflict_marker() {
  constexpr std::size_t size = 7;
  if (rest().substr(0, size) != std::string(size, at())) return false;
  if (position_ >= last_directive_) complain("Version control conflict marker", near(position_, position_ + size));
  last_directive_ = std::max(last_directive_, position_ + 1);
  position_ = line_end(position_);
  return true;
}

void Scanner::skip_space() {
  const char* text = text_.c_str();
  std::size_t next = position_;
  for (; text[next] == ' ' || (text[next] == '\n' && next != here_newline_); ++next) {}
  position_ = next;
  if (text[next] <= '#' || is_one_of(text[next], "<=>")) skip_unusual_space();
  while (token_count_ > 0 && token_starts_[(token_count_ - 1) % token_starts_.size()] >= position_) --token_count_;
  token_starts_[token_count_++ % token_starts_.size()] = token_start_ = position_;
}

[[gnu::noinline]] void Scanner::skip_unusual_space() {
  while (!is_exhausted()) {
    while (text_.c_str()[position_] == ' ') ++position_;
    if (at_end()) break;
    const char c = text_[position_];
    const bool starts_line = position_ == 0 ? !outer_ : text_[position_ - 1] == '\n';
    if (c == '\n') {
      pass_newline();
    } else if (is_space(c) || c == '\0') {
      ++position_;
    } else if (c == '#') {
      if (starts_line) read_line_directive();
      const std::size_t start = std::exchange(position_, line_end(position_));
      respelling.replace(start, position_);
    } else if (c == '=' && starts_line && is_letter(at(1))) {
      const std::size_t start = position_;
      skip_pod();
      respelling.replace(start, position_);
    } else if (!starts_line || !is_one_of(c, "<=>") || !skip_conflict_marker()) {
      break;
    }
  }
}

// The text ends in a NUL, which no token has.
bool Scanner::continues_as(std::string_view token) const {
  const char* next = text_.c_str() + position_;
  return std::all_of(token.begin(), token.end(), [&next](char wanted) { return *next++ == wanted; });
}

std::string_view Scanner::peek_word() {
  peek();
  return rest().substr(0, word_size(position_));
}

std::size_t Scanner::word_size(std::size_t from) const {
  if (from >= text_.size()) return 0;
  const char* text = text_.c_str();
  std::size_t end = from;
  if (is_letter(text[end]))
    while (is_word(text[++end])) {}
  return (text[end] & 0x80 ? wide_word_end(from, end) : end) - from;
}

[[gnu::noinline]] std::size_t Scanner::wide_word_end(std::size_t from, std::size_t end) const {
  while (end < text_.size()) {
    if (end == from ? is_letter(text_[end]) : is_word(text_[end])) {
      ++end;
      continue;
    }
    if (static_cast<unsigned char>(text_[end]) < 0x80 || !is_utf8()) break;
    std::size_t next = end;
    const std::uint64_t character = utf8::decode(text_, next);
    if (next == end + 1) break;  // Malformed.
    if (!(end == from ? unicode::is_identifier_start(character) : unicode::is_identifier_continue(character))) break;
    end = next;
  }
  return end;
}

bool Scanner::accept_apostrophe() {
  if (at() != '\'' || !starts_word(1) || !is_apostrophe_separator()) return false;
  advance();
  if (is_in_force(Change::ApostropheDeprecated) &&
      std::exchange(last_apostrophe_, std::max(last_apostrophe_, position_)) < position_) {
    site_.line = line();
    warn(Warning::DeprecatedApostrophe,
         outer_ ? "Old package separator used in string" : "Old package separator \"'\" deprecated");
  }
  return true;
}

std::string Scanner::read_name() {
  const bool has_sigil = position_ > 0 && is_one_of(text()[position_ - 1], "$@%&*#{");
  std::string name;
  for (;;) {
    for (; !name.empty() && is_digit(at()); advance()) name += at();
    const std::size_t size = word_size(position_);
    name += rest().substr(0, size);
    advance(size);
    if (at() == ':' && at(1) == ':' && at(2) != '$') advance(2);
    else if (!accept_apostrophe()) break;
    name += "::";
  }
  if (name.size() + has_sigil > longest_identifier) reject("Identifier too long");
  return name;
}

// Gives the delimiter that will close it. Either may be a character of several bytes.
std::string Scanner::read_opening_delimiter() {
  const std::string opener(rest().substr(0, is_utf8() ? utf8::sequence_size(at()) : 1));
  advance(opener.size());
  if (utf8::is_ascii(opener)) return {closer_of(opener[0])};
  const std::string shown = make_string(opener)->to_utf8();
  std::size_t start = 0;
  const std::uint64_t character = utf8::decode(shown, start), closer = paired_closer_of(character);
  if (!closer && !is_paired_closer(character)) return opener;
  site_.line = line();
  if (!closer || !site_.pragmas.has(Feature::ExtraPairedDelimiters)) {
    warn(Warning::DeprecatedDelimiterWillBePaired, "Use of '" + shown + "' is deprecated as a string delimiter");
    return opener;
  }
  warn(Warning::ExperimentalExtraPairedDelimiters, "Use of '" + shown + "' is experimental as a string delimiter");
  std::string encoded;
  utf8::append(encoded, closer);
  return is_utf8() ? encoded : std::string(1, static_cast<char>(closer));
}

Quoted Scanner::read_delimited(std::string_view unterminated_message) {
  Quoted quoted{{}, at(), at(), line(), position_};
  const std::size_t start = position_;
  const std::string closer = read_opening_delimiter(), opener = text_.substr(start, position_ - start);
  const bool nests = opener != closer;
  if (nests) quoted.close = closer.back();
  for (std::size_t depth = 1; !is_exhausted();) {
    const std::size_t plain = position_;
    const auto is_plain = [&](char c) { return c != closer[0] && c != quoted.open && c != '\\' && c != '\n'; };
    position_ =
        std::find_if_not(text_.begin() + static_cast<std::ptrdiff_t>(plain), text_.end() - 1, is_plain) - text_.begin();
    quoted.text.append(text_, plain, position_ - plain);
    const char c = at();
    if (c == closer[0] && rest().starts_with(closer) && --depth == 0) {
      advance(closer.size());
      quoted.end = position_;
      if (line() > quoted.line) long_string_ = {make_string(opener + closer)->to_utf8(), quoted.line, line()};
      return quoted;
    }
    if (c == quoted.open && nests && rest().starts_with(opener)) ++depth;
    quoted.text += c;
    if (c == '\n') {
      pass_newline();
      continue;
    }
    advance();
    if (c == '\\' && !at_end() && at() != '\n') quoted.text += text_[position_++];
  }
  site_.line = quoted.line;
  const std::string message =
      unterminated_message.empty() ? unterminated(make_string(closer)->to_utf8()) : std::string(unterminated_message);
  on_unterminated ? on_unterminated(message) : fail(message);
  quoted.text.clear();
  return quoted;
}

Quoted Scanner::read_here_document(std::string_view terminator, bool strips_indentation) {
  const std::size_t newline = line_end(position_), start = position_;
  if (newline == text_.size() && outer_) return outer_->read_here_document(terminator, strips_indentation);
  site_.line = line();
  position_ = newline == here_newline_ ? here_resume_ : std::min(newline + 1, text_.size());
  Quoted quoted{{}, 0, 0, line()};
  std::vector<std::string_view> lines;
  std::string_view indentation;
  for (;;) {
    indentation = "";
    if (is_exhausted() && terminator.empty() && text_.ends_with('\n')) break;
    if (at_end()) fail(unterminated(terminator));
    const std::string_view line = read_line(), bare = line.substr(0, line.size() - line.ends_with('\n'));
    if (bare.ends_with(terminator)) {
      indentation = bare.substr(0, bare.size() - terminator.size());
      if (indentation.empty() || (strips_indentation && trim_left(indentation).empty())) break;
    }
    lines.push_back(line);
  }
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (lines[index] == "\n") quoted.text += '\n';
    else if (lines[index].starts_with(indentation)) quoted.text += lines[index].substr(indentation.size());
    else fail("Indentation on line " + std::to_string(index + 1) + " of here-doc doesn't match delimiter");
  }
  here_newline_ = newline;
  here_resume_ = std::exchange(position_, start);
  return quoted;
}

}  // namespace skein
