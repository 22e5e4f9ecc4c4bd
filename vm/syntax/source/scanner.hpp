// This folder reads source text as characters, words, numbers and quoted runs. It knows no grammar.
//
// The lexer: a position in source text, and the ways of reading Perl's tokens from it. What comes next depends on
// what the parser expects (a slash may divide or start a pattern), so the parser says which reader to use.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "vm/base/ascii.hpp"
#include "vm/object/pragmas.hpp"
#include "vm/syntax/source/respelling.hpp"
#include "vm/syntax/source/words.hpp"

namespace skein {

constexpr bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; }
inline bool is_word(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> words{};
    for (std::size_t byte = 0; byte < 128; ++byte)
      words[byte] = is_letter(static_cast<char>(byte)) || (byte >= '0' && byte <= '9');
    return words;
  }();
  return table[static_cast<unsigned char>(c)];
}
inline bool is_one_of(char c, std::string_view set) {
  for (const char member : set)  // Unlike `find`, this unrolls over a literal.
    if (member == c) return true;
  return false;
}

// The text between a pair of delimiters, or the body of a here-document.
struct Quoted {
  std::string text;
  char open = 0, close = 0;
  std::uint32_t line = 0;
  std::size_t start = 0, end = 0;  // Where it stands, with its delimiters; or where the here-document is named.
};

class Scanner {
 public:
  // `site` is the parser's: the scanner reads `use utf8` from it, and `# line` comments set its file.
  // `outer` is the text around a string that is being scanned for code; here-documents may have their bodies there.
  Scanner(std::string text, std::uint32_t first_line, Site& site, Scanner* outer = nullptr);

  // Whether bytes above 127 are UTF-8.
  enum class Charset : std::uint8_t { ByPragma, Characters, Bytes } charset = Charset::ByPragma;
  bool is_utf8() const {
    return charset == Charset::ByPragma ? site_.pragmas.has(hint::utf8) : charset == Charset::Characters;
  }
  Ref<String> make_string(std::string_view source_bytes) const;

  bool is_file = false;                                     // Rather than an eval or a string.
  bool is_pattern = false;                                  // For the inside of a string.
  std::function<void(const std::string&)> on_error;         // Of the outermost scanner. Scanning goes on afterwards.
  std::function<void(const std::string&)> on_unterminated;  // If it returns, the string is taken to be empty.
  Respelling respelling;

  // These see white space like any other character. Past the end is NUL.
  char at(std::size_t offset = 0) const { return position_ + offset < text_.size() ? text_[position_ + offset] : '\0'; }
  std::string_view rest() const { return std::string_view(text_).substr(position_); }
  void advance(std::size_t count = 1) { position_ = std::min(position_ + count, text_.size()); }
  bool at_end() const { return position_ >= text_.size(); }
  std::size_t position() const { return position_; }
  void rewind(std::size_t position) { respelling.forget_from(position_ = position); }
  void move_to(std::size_t position) { position_ = position; }  // Only to ask for its line.
  const std::string& text() const { return text_; }
  void replace_rest(std::size_t from, std::string_view text);
  // Has the text go on with what `supply` appends to its argument, a line each time that one is needed, until it gives
  // false. Views of the text stay good.
  void continue_from(std::function<bool(std::string&)> supply);
  bool is_exhausted() { return at_end() && !read_more(); }
  std::string cut_after_line();  // Takes off, and gives, what follows this line and its here-documents.
  std::uint32_t line() { return position_ >= line_start_ && position_ < line_end_ ? counted_line_ : count_lines(); }

  // These first skip white space, comments and POD.
  char peek() {
    if (position_ != token_start_) skip_space();
    return at();
  }
  bool sees(std::string_view token) { return peek() == token[0] && (token.size() == 1 || continues_as(token)); }
  bool accept(std::string_view token) { return sees(token) && (position_ += token.size(), true); }
  // Not if it is part of a longer word.
  bool accept_word(std::string_view word) { return peek() == word[0] && same_bytes(peek_word(), word) && accept(word); }
  std::string_view peek_word();  // Without package separators; empty if no word comes next.

  bool starts_word(std::size_t offset = 0) const {
    return is_letter(at(offset)) || ((at(offset) & 0x80) && word_size(position_ + offset) > 0);
  }
  bool is_apostrophe_separator() const { return site_.pragmas.has(Feature::Apostrophe); }
  std::string read_name();  // A word with any package separators; the old `'` becomes `::`.
  Value read_number();
  std::optional<Value> read_version_string();  // v1.2 or 1.2.3, if that is what comes next.
  Quoted read_delimited(std::string_view unterminated_message = {});
  Quoted read_here_document(std::string_view terminator, bool strips_indentation);
  std::string_view read_line();

  // scan_context.cpp
  enum class Blame : std::uint8_t {
    NextToken,
    BareToken,  // The same, without the white space after it.
    LastToken,
    Operands,  // An operator has had its last: LastToken if that was a closing parenthesis, else NextToken.
    Literal,   // Something inside a number or a string.
  };
  std::string context(Blame blame);  // `near "..."`, `at EOF`, `within string` or the like.
  std::string near(std::size_t from, std::size_t to) const;
  std::string runaway_hint();  // A line to add to an error, if a string of several lines has just ended.
  std::size_t token_start(std::size_t tokens_back) const;  // 0 is the token that was last peeked at.
  std::string_view next_token();
  std::string_view previous_token();
  bool starts_fresh_line();
  void check_character();  // Fails if no token can start with what comes next.
  [[noreturn]] void reject(const std::string& message);

 private:
  void complain(const std::string& message, const std::string& where);
  std::size_t token_end(std::size_t start) const;
  std::size_t start_of_line_read(std::size_t from, std::size_t reached) const;
  bool read_more();
  bool accept_apostrophe();
  bool skip_conflict_marker();
  std::string read_opening_delimiter();
  bool continues_as(std::string_view token) const;
  void skip_space();
  void skip_unusual_space();
  void skip_pod();
  void read_line_directive();
  void pass_newline();
  std::uint32_t count_lines();
  std::size_t word_size(std::size_t from) const;
  std::size_t wide_word_end(std::size_t from, std::size_t end) const;
  std::size_t line_end(std::size_t from) const { return std::min(text_.find('\n', from), text_.size()); }
  Value read_radix_number(unsigned bits_per_digit);
  std::string read_digits();

  std::string text_;
  std::size_t position_ = 0;
  Site& site_;
  Scanner* outer_;
  std::function<bool(std::string&)> supply_;  // Null if all the text is here.
  std::vector<std::string> outgrown_;         // Earlier buffers of the text.

  // Lines are counted on demand, from the last position asked about.
  std::size_t counted_position_ = 0;
  std::size_t line_start_ = 0, line_end_ = 0;  // A stretch that is known to be on that position's line.
  std::uint32_t counted_line_;
  std::size_t last_directive_ = 0;   // Looking ahead and rewinding must not apply a `# line` twice.
  std::size_t last_apostrophe_ = 0;  // Nor warn twice.

  // Here-document bodies follow the line that names them: reading jumps from that line's end to past the last body.
  std::size_t here_newline_ = std::string::npos;
  std::size_t here_resume_ = 0;

  std::size_t token_start_ = std::string::npos;
  std::array<std::size_t, 8> token_starts_{};  // A ring of the latest, with room for those that a rewind takes back.
  std::size_t token_count_ = 0;

  struct {
    std::string delimiters;
    std::uint32_t first_line = 0, last_line = 0;
  } long_string_;
};

}  // namespace skein
