// The recursive-descent parser behind parse_pattern. Its methods are in parse_*.cpp, by the construct they read.
#pragma once

#include <optional>

#include "vm/base/ascii.hpp"
#include "vm/regex/syntax/pattern_syntax.hpp"

namespace skein::regex {

class PatternParser {
 public:
  PatternParser(const PatternSource& source, Encoding subject, Occasion occasion, const BlockCompiler& compile_block)
      : source_(source),
        compile_block_(compile_block),
        text_(source.text),
        subject_(subject),
        occasion_(occasion),
        flags_(source.flags),
        is_unicode_(source.is_unicode),
        is_strict_(source.is_strict) {
    flags_.extended |= flags_.extended_more;
    result_.character_names = source.character_names;
  }

  ParsedPattern parse();

 private:
  using Kind = Node::Kind;
  using Charset = PatternFlags::Charset;
  using Characters = std::vector<CodePoint>;
  enum class Place : std::uint8_t { Pattern, Class, SetExpression };

  struct Quantifier {
    std::size_t least = 0, most = 0;
  };
  // One item between brackets: a character, a sequence from \N{}, or, if it has no characters, a class.
  struct ClassItem {
    enum class Spelling : std::uint8_t { Plain, Number, Name };  // a or \t, \x61, \N{U+61}

    Characters characters;
    CharacterClass members;
    Spelling spelling = Spelling::Plain;
  };
  // What is between brackets.
  struct Bracketed {
    CharacterClass members;
    std::vector<Characters> sequences;  // Members of more than one character.
  };

  // parse_pattern.cpp: reading the text, and sequences, alternatives and quantifiers.
  static bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
  static bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
  static std::string_view trimmed(std::string_view text);
  bool at_end() const { return at_ >= text_.size(); }
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool sees(std::string_view expected) const { return text_.substr(at_).starts_with(expected); }
  bool accept(std::string_view expected);
  CodePoint next_character();  // 0 at the end.
  std::string since(std::size_t start) const { return std::string(text_.substr(start, at_ - start)); }
  void skip_blanks();
  void skip_ignored();
  std::size_t read_number();

  std::string marked(std::string_view message) const;
  [[noreturn]] void error(std::string_view message) const;
  [[noreturn]] void error_at(std::size_t offset, std::string_view message);
  [[noreturn]] void error_after_next(std::string_view message);
  [[noreturn]] void error_unmarked(std::string_view message) const;
  void warning(std::string_view message, Warning category = Warning::Regexp);
  void error_if_strict(std::string_view strict_message, std::string_view lenient_message,
                       Warning category = Warning::Regexp);

  Charset charset();
  Folding folding();
  void require_unicode();
  void note_character(CodePoint character);

  Node parse_alternatives(Kind kind = Kind::Alternation);
  Node parse_sequence();
  std::optional<Node> parse_atom();
  void check_literal_brace(const Node* previous);
  bool sees_braced_quantifier() const;
  bool sees_quantifier() const;
  Quantifier read_quantifier();
  std::size_t read_repeat_count();
  Node parse_repeat(Node atom, std::size_t start);
  Node literal(CodePoint character);
  Node literal(const Characters& characters);
  Node folded(Node sequence) const;
  void resolve_references(Node& node);
  void check_lookbehinds(const Node& node);
  void check_empty_repeats(const Node& node);
  void read_plain_run(std::vector<Node>& out);

  // parse_group.cpp: all that starts with a parenthesis. A group that only sets flags gives nothing.
  std::optional<Node> parse_group();
  std::optional<Node> parse_extension(std::size_t open);
  Node parse_body(std::size_t open, Kind alternatives = Kind::Alternation);
  Node parse_capture(std::size_t open, const std::string& name = {});
  Node parse_named_capture(std::size_t open, std::string_view close, std::string_view opening);
  Node parse_lookaround(std::size_t open, Kind kind, char sign);
  Node parse_recursion();
  Node parse_named_reference(Kind kind, std::string_view close, std::string_view opening);
  Node parse_conditional();
  Node parse_condition();
  Node parse_code(std::size_t open, Kind kind);
  Node parse_verb(std::size_t open);
  std::optional<Node> parse_flags(std::size_t open);
  void read_flags(std::size_t open);
  void read_charset_flag(char letter, std::string& seen);
  std::string read_name();

  // parse_escape.cpp: all that starts with a backslash.
  Node parse_escape();
  Node parse_boundary(char letter);
  Node parse_backreference(std::size_t group);
  Node parse_g_reference();
  Node parse_k_reference();
  Node parse_line_break();
  CodePoint read_character_escape(Place place);
  CodePoint read_control();
  CodePoint read_octal(Place place);
  CodePoint read_hex();
  CodePoint read_braced_number(char letter, unsigned base);
  CodePoint read_digits(unsigned base, std::size_t end);
  Characters read_named_characters();
  std::optional<CharacterClass> read_class_escape();
  CodeSet read_property(char letter);
  CodeSet find_property(std::string_view name);

  // parse_class.cpp: bracketed classes.
  CharacterClass named_class(NamedClass name);
  Node parse_class();
  void skip_class_comments();
  Bracketed read_bracketed(Place place);
  ClassItem read_class_item();

  void include(CharacterClass& whole, const CharacterClass& part) const;
  CodePoint only_character(const ClassItem& item);
  void check_strict_range(const ClassItem& first, const ClassItem& last, std::size_t start);

  // parse_posix_class.cpp
  std::optional<CharacterClass> read_posix_class();
  void warn_of_near_posix_class();
  void warn_of_bare_posix_class();

  // parse_set_expression.cpp: (?[ ... ]).
  CodeSet read_set_expression();
  [[noreturn]] void error_in_set(std::string_view message);
  CodeSet read_set_union();
  CodeSet read_set_intersection();
  CodeSet read_set_operand();
  bool sees_interpolated_set() const;
  CodeSet read_interpolated_set();

  const PatternSource& source_;
  const BlockCompiler& compile_block_;
  const std::string_view text_;
  const Encoding subject_;
  const Occasion occasion_;
  ParsedPattern result_;
  std::size_t at_ = 0;
  PatternFlags flags_;
  bool is_unicode_;
  bool is_strict_;
  bool is_in_set_expression_ = false;
  bool relied_on_depends_ = false;  // Something was read under /d that /u would read differently.
  std::uint32_t groups_opened_ = 0;
  std::size_t posix_warnings_end_ = 0;  // What comes before this has been warned of.
  unsigned depth_ = 0;
  unsigned lookaround_depth_ = 0;
};

}  // namespace skein::regex
