// How a message shows a place in the source. Perl quotes from the token before the one that it last read.
#include <algorithm>

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/utf8_diagnosis.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/source/scanner.hpp"

namespace skein {
namespace {

constexpr std::size_t longest_context = 200;

std::size_t operator_size(std::string_view text) {
  for (const std::string_view token : {"<=>", "**=", "||=", "&&=", "//=", "...", "==", "!=", "=~", "!~", "=>", "->",
                                       "&&",  "||",  "++",  "--",  "<=",  ">=",  "..", "+=", "-=", ".=", "*=", "**"})
    if (text.starts_with(token)) return token.size();
  return 1;
}

// Perl looks past the white space after these before it knows what they are.
bool reads_ahead(std::string_view token) {
  return is_one_of(token[0], "$@)") || token == "my" || token == "our" || token == "state";
}

}  // namespace

std::size_t Scanner::token_start(std::size_t tokens_back) const {
  if (token_count_ <= tokens_back) return tokens_back ? token_start(tokens_back - 1) : position_;
  return std::min(token_starts_[(token_count_ - 1 - tokens_back) % token_starts_.size()], position_);
}

std::size_t Scanner::token_end(std::size_t start) const {
  const auto character = [this](std::size_t at) { return at < text_.size() ? text_[at] : '\0'; };
  const char first = character(start);
  if (is_one_of(first, "\"'`")) return std::min(text_.find(first, start + 1), text_.size() - 1) + 1;
  std::size_t end = start;
  if (is_digit(first)) {
    while (is_digit(character(end)) || (is_one_of(character(end), "._") && is_digit(character(end + 1)))) ++end;
    return end;
  }
  if (is_one_of(first, "$@%&")) end += first == '$' && character(start + 1) == '#' ? 2 : 1;
  const std::size_t name = end;
  while (const std::size_t size = text_.compare(end, 2, "::") == 0 ? 2 : word_size(end)) end += size;
  if (end > name || is_one_of(first, "$@")) return end;
  const std::size_t size = is_utf8() ? utf8::sequence_size(first) : 1;
  return std::min(start + std::max(size, operator_size(std::string_view(text_).substr(start))), text_.size());
}

std::string_view Scanner::next_token() {
  peek();
  return rest().substr(0, token_end(position_) - position_);
}

std::string_view Scanner::previous_token() {
  peek();
  const std::string_view token = std::string_view(text_).substr(token_start(1), position_ - token_start(1));
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

// A file is read a line at a time, so the token before may be gone.
bool Scanner::starts_fresh_line() {
  const std::string_view before = previous_token();
  if (!is_file || before.empty()) return false;
  const std::size_t gap = token_start(1) + before.size();
  const bool has_newline = text_.find('\n', gap) < position_;
  return has_newline && !reads_ahead(before);
}

// Where a quotation from `from` can start, given that the file has been read as far as `reached`.
std::size_t Scanner::start_of_line_read(std::size_t from, std::size_t reached) const {
  const std::size_t newline = is_file && reached > 0 ? text_.rfind('\n', reached - 1) : std::string::npos;
  if (newline == std::string::npos || newline < from) return from;
  return std::min(text_.find_first_not_of(" \t", newline + 1), reached);
}

std::string Scanner::near(std::size_t from, std::size_t to) const {
  const std::string_view shown = std::string_view(text_).substr(from, std::min(to - from, 2 * longest_context));
  return "near \"" + (is_utf8() ? std::string(shown) : utf8::from_latin1(shown)) + "\"";
}

std::string Scanner::context(Blame blame) {
  if (blame == Blame::Literal) return !outer_ ? "at end of line" : is_pattern ? "within pattern" : "within string";
  const std::string_view before = previous_token();
  if (blame == Blame::LastToken || (blame == Blame::Operands && before == ")"))
    return near(start_of_line_read(token_start(2), token_start(1)), token_start(1) + before.size());
  if (at_end() || (at() == ';' && !is_file && !outer_)) return "at EOF";  // An eval is given a last semicolon.
  const std::string_view token = next_token();
  std::size_t end = position_ + token.size();
  if (blame != Blame::BareToken && reads_ahead(token))
    while (end < text_.size() && is_space(text_[end])) ++end;
  const bool stands_alone = starts_fresh_line() || position_ - token_start(1) > longest_context;
  return near(stands_alone ? position_ : start_of_line_read(token_start(1), token_start(1) + before.size()), end);
}

std::string Scanner::runaway_hint() {
  if (long_string_.first_line == 0 || line() > long_string_.last_line + 1) return "";
  return "  (Might be a runaway multi-line " + long_string_.delimiters + " string starting on line " +
         std::to_string(std::exchange(long_string_.first_line, 0)) + ")\n";
}

void Scanner::check_character() {
  const auto byte = static_cast<unsigned char>(peek());
  if (at_end() || (byte >= ' ' && byte < 0x7F) || byte == '\x04' || byte == '\x1A' || starts_word()) return;
  site_.line = line();
  const std::size_t line_start = position_ == 0 ? 0 : text_.rfind('\n', position_ - 1) + 1;
  if (is_utf8()) utf8::require_valid(std::string_view(text_).substr(line_start, line_end(position_) + 1 - line_start));
  const Ref<String> before = make_string(std::string_view(text_).substr(line_start, position_ - line_start));
  constexpr std::size_t most_shown = 10;
  const std::size_t column = before->length(), cut = before->byte_offset(column - std::min(column, most_shown));
  std::size_t after = position_;
  const std::string character =
      is_utf8() ? "{" + hex_digits(utf8::decode(text_, after), 2) + "}" : hex_digits(byte, 2, Letters::Capital);
  fail("Unrecognized character \\x" + character + "; marked by <-- HERE after " +
       make_string(before->view().substr(cut))->to_utf8() + "<-- HERE near column " + std::to_string(column + 1));
}

void Scanner::complain(const std::string& message, const std::string& where) {
  const Scanner* source = this;
  while (source->outer_) source = source->outer_;
  source->on_error(message + " at " + site_.file->to_utf8() + " line " + std::to_string(line()) + ", " + where + "\n");
}

void Scanner::reject(const std::string& message) {
  site_.line = line();
  fail(message);
}

}  // namespace skein
