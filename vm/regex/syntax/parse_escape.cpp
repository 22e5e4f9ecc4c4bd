// The parts of a pattern that start with a backslash. Each method starts just after what selected it.
#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/syntax/character_names.hpp"
#include "vm/regex/syntax/pattern_parser.hpp"
#include "vm/regex/syntax/user_properties.hpp"

namespace skein::regex {

namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string digits_of(CodePoint number, unsigned base, std::size_t width) {
  std::string digits;
  for (; number || digits.size() < width; number /= base)
    digits.insert(digits.begin(), "0123456789ABCDEF"[number % base]);
  return digits;
}

std::string ends_early(unsigned base, const std::string& intruder, char letter, const std::string& resolved) {
  return std::string(base == 8 ? "Non-octal" : "Non-hex") + " character '" + intruder + "' terminates \\" + letter +
         " early.  Resolved as \"" + resolved + "\"";
}

}  // namespace

Node PatternParser::parse_escape() {
  if (at_end()) fail("Trailing \\ in regex m/" + source_.text + "/");
  if (std::optional<CharacterClass> members = read_class_escape()) {
    Node node(Kind::Class);
    node.characters = std::move(*members);
    return node;
  }
  const std::size_t start = at_;
  switch (const char letter = text_[at_++]) {
    case 'A': return Node(Kind::SubjectStart);
    case 'z': return Node(Kind::SubjectEnd);
    case 'Z': return Node(Kind::FinalLineEnd);
    case 'G': return Node(Kind::SearchAnchor);
    case 'X': return Node(Kind::Grapheme);
    case 'R': return parse_line_break();
    case 'b':
    case 'B': return parse_boundary(letter);
    case 'g': return parse_g_reference();
    case 'k': return parse_k_reference();
    case 'C': error("\\C no longer supported");
    case 'K':
      if (lookaround_depth_ > 0) error("\\K not permitted in lookahead/lookbehind");
      return Node(Kind::Keep);
    case 'N':
      if (sees("{") && !sees_braced_quantifier()) return literal(read_named_characters());
      skip_ignored();
      if (sees("{") && !sees_braced_quantifier()) error_at(start + 1, "Missing braces on \\N{}");
      return Node::of_set(CodeSet::between('\n', '\n').complement());
    default: break;
  }
  at_ = start;
  if (peek() >= '1' && peek() <= '9') {
    // \10 and above are octal, unless so many groups have been opened.
    const std::size_t group = read_number();
    if (group <= 9 || group <= groups_opened_ || text_[start] >= '8') return parse_backreference(group);
    at_ = start;
  }
  return literal(read_character_escape(Place::Pattern));
}

Node PatternParser::parse_line_break() {
  Node pair(Kind::Sequence, Node::of_character('\r'));
  pair.children.push_back(Node::of_character('\n'));
  Node either(Kind::Alternation, std::move(pair));
  either.children.push_back(Node::of_set(unicode_members(NamedClass::Vertical)));
  return {Kind::Atomic, std::move(either)};
}

Node PatternParser::parse_boundary(char letter) {
  if (accept("{")) {
    const std::string escape = std::string("\\") + letter;
    const std::size_t close = text_.find('}', at_);
    if (close == npos) error("Missing right brace on " + escape + "{}");
    skip_blanks();
    const std::string type(trimmed(text_.substr(at_, close - at_)));
    if (type.empty()) error_at(close + 1, "Empty " + escape + "{}");
    if (type != "g" && type != "gcb" && type != "lb" && type != "sb" && type != "wb")
      error_at(at_ + type.size(), "'" + type + "' is an unknown bound type");
    at_ = close + 1;

    require_unicode();
    if (flags_.charset == Charset::Ascii || flags_.charset == Charset::AsciiStrict)
      warning("Using /u for '" + escape + "{" + type + "}' instead of /" +
              (flags_.charset == Charset::Ascii ? "a" : "aa"));
    Node boundary(Kind::SegmentBoundary);
    boundary.negated = letter == 'B';
    boundary.number = static_cast<std::uint32_t>(type == "wb"   ? Segment::Word
                                                 : type == "sb" ? Segment::Sentence
                                                 : type == "lb" ? Segment::Line
                                                                : Segment::Grapheme);
    return boundary;
  }
  Node boundary(Kind::WordBoundary);
  boundary.negated = letter == 'B';
  boundary.characters = named_class(NamedClass::Word);
  return boundary;
}

Node PatternParser::parse_backreference(std::size_t group) {
  Node reference(Kind::Backreference);
  reference.number = static_cast<std::uint32_t>(group);
  reference.groups = {reference.number};
  reference.folding = folding();
  reference.offset = at_;
  return reference;
}

Node PatternParser::parse_g_reference() {
  const bool is_braced = accept("{");
  if (is_braced) skip_blanks();
  const bool is_relative = peek() == '-' && is_digit(peek(1));
  if (is_relative) ++at_;
  if (!is_digit(peek())) {
    if (is_braced) return parse_named_reference(Kind::Backreference, "}", "\\g{");
    error("Unterminated \\g... pattern");
  }
  const std::size_t start = at_;
  const bool has_leading_zero = peek() == '0';
  const std::size_t group = read_number();
  if (is_braced) {
    const std::size_t end = at_;
    skip_blanks();
    if (!accept("}")) error_at(end, "Unterminated \\g{...} pattern");
  }
  if (group == 0) error_at(start, "Reference to invalid group 0");
  if (has_leading_zero || group >= Node::unbounded / 2) error_at(start, "Reference to nonexistent group");
  if (is_relative && group > groups_opened_) error_at(start, "Reference to nonexistent or unclosed group");
  return parse_backreference(is_relative ? groups_opened_ + 1 - group : group);
}

Node PatternParser::parse_k_reference() {
  if (accept("<")) return parse_named_reference(Kind::Backreference, ">", "\\k<");
  if (accept("'")) return parse_named_reference(Kind::Backreference, "'", "\\k'");
  if (accept("{")) return parse_named_reference(Kind::Backreference, "}", "\\k{");
  error("Sequence \\k... not terminated");
}

CodePoint PatternParser::read_character_escape(Place place) {
  if (digit_value(peek()) < 8) return read_octal(place);
  const std::size_t start = at_;
  const CodePoint character = next_character();
  switch (character) {
    case 'a': return '\a';
    case 'b': return '\b';
    case 'e': return 0x1B;
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'c': return read_control();
    case 'x': return accept("{") ? read_braced_number('x', 16) : read_hex();
    case 'o':
      if (!accept("{")) error("Missing braces on \\o{}");
      return read_braced_number('o', 8);
    default: break;
  }
  if (is_letter(text_[start]) || is_digit(text_[start])) {
    const std::string unrecognized = "Unrecognized escape \\" + since(start);
    if (place == Place::Class)
      error_if_strict(unrecognized + " in character class", unrecognized + " in character class passed through");
    else if (peek() != '{') warning(unrecognized + " passed through");
  }
  return character;
}

CodePoint PatternParser::read_control() {
  const std::size_t start = at_;
  const CodePoint letter = next_character();
  if (letter < ' ' || letter > '~') error(R"(Character following "\c" must be printable ASCII)");
  if (letter == '{') error(R"(Use ";" instead of "\c{")");
  const auto control = static_cast<char>((letter >= 'a' && letter <= 'z' ? letter - ('a' - 'A') : letter) ^ 0x40);
  if (control >= ' ' && control <= '~') {
    const bool is_word = ascii_members(NamedClass::Word).contains(control);
    warning("\"\\c" + since(start) + "\" is more clearly written simply as \"" + (is_word ? "" : "\\") + control + "\"",
            Warning::Syntax);
  }
  return control;
}

CodePoint PatternParser::read_octal(Place place) {
  const std::size_t start = at_;
  const bool needs_three = is_strict_ && place == Place::Class;
  CodePoint number = 0;
  while (at_ - start < (needs_three ? 4 : 3) && digit_value(peek()) < 8)
    number = number * 8 + digit_value(text_[at_++]);
  if (at_ - start == 3) return number;
  if (needs_three) error_after_next("Need exactly 3 octal digits");
  if (is_digit(peek())) {
    const std::string intruder(1, text_[at_++]);
    warning(ends_early(8, intruder, '0', "\\" + digits_of(number, 8, 3) + intruder));
    --at_;
  }
  return number;
}

CodePoint PatternParser::read_hex() {
  const std::size_t start = at_;
  CodePoint number = 0;
  while (at_ - start < 2 && digit_value(peek()) < 16) number = number * 16 + digit_value(text_[at_++]);
  if (is_strict_) {
    if (at_ == start && at_end()) error("Empty \\x");
    if (at_ - start < 2) error_after_next("Non-hex character");
    if (digit_value(peek()) < 16) error_after_next("Use \\x{...} for more than two hex characters");
  } else if (at_ - start < 2 && !at_end()) {
    const std::size_t end = at_;
    next_character();
    const std::string intruder = since(end);
    at_ = end;
    warning(ends_early(16, intruder, 'x', "\\x" + digits_of(number, 16, 2) + intruder), Warning::Digit);
  }
  return number;
}

// Single underscores may come before digits. `end` is where an overflow is marked.
CodePoint PatternParser::read_digits(unsigned base, std::size_t end) {
  const std::size_t start = at_;
  CodePoint number = 0;
  bool overflows = false;
  while (digit_value(peek(peek() == '_' ? 1 : 0)) < base) {
    accept("_");
    overflows |= number > largest_code_point / base;
    number = number * base + digit_value(text_[at_++]);
  }
  if (overflows) {
    const std::string limit = base == 8 ? "0777777777777777777777 (0x7FFFFFFFFFFFFFFF)" : "0x7FFFFFFFFFFFFFFF";
    error_at(end, std::string("Use of code point ") + (base == 8 ? "0" : "0x") + since(start) +
                      " is not allowed; the permissible max is " + limit);
  }
  return number;
}

CodePoint PatternParser::read_braced_number(char letter, unsigned base) {
  const std::string escape = std::string("\\") + letter;
  const std::size_t close = text_.find('}', at_);
  skip_blanks();
  if (close == npos) {
    while (digit_value(peek()) < base) ++at_;
    error("Missing right brace on " + escape + "{}");
  }
  if (at_ == close && (is_strict_ || base == 8)) error_at(close + 1, "Empty " + escape + "{}");
  const CodePoint number = read_digits(base, close + 1);
  const std::size_t end = at_;
  if (!trimmed(text_.substr(end, close - end)).empty()) {
    next_character();
    if (is_strict_) error(base == 8 ? "Non-octal character" : "Non-hex character");
    const std::string intruder = since(end);
    at_ = close + 1;
    warning(ends_early(base, intruder, letter, escape + "{" + digits_of(number, base, base == 8 ? 3 : 2) + "}"),
            Warning::Digit);
  }
  at_ = close + 1;
  return number;
}

PatternParser::Characters PatternParser::read_named_characters() {
  const std::size_t close = text_.find('}', ++at_);
  if (close == npos) error("Missing right brace on \\N{}");
  require_unicode();
  skip_blanks();
  Characters characters;
  if (accept("U+")) {
    do {
      if (digit_value(peek()) >= 16) error_after_next("Invalid hexadecimal number in \\N{U+...}");
      characters.push_back(read_digits(16, close));
    } while (accept("."));
    skip_blanks();
    if (at_ != close) error_after_next("Invalid hexadecimal number in \\N{U+...}");
  } else if (const auto known = result_.character_names.find(at_); known != result_.character_names.end()) {
    characters = known->second;
  } else if (!sees("_}")) {  // That is how Perl's parser writes a name that stands for nothing.
    const NamedCharacters named = characters_named(*String::from_utf8(trimmed(text_.substr(at_, close - at_))));
    if (!named.text) error_at(close, named.error);
    for (std::size_t at = 0; at < named.text->size();) characters.push_back(utf8::decode(named.text->view(), at));
    result_.character_names[at_] = characters;
  }
  at_ = close + 1;
  return characters;
}

std::optional<CharacterClass> PatternParser::read_class_escape() {
  const char letter = peek();
  if (!is_letter(letter)) return std::nullopt;
  CharacterClass members;
  ++at_;
  switch (letter | 0x20) {
    case 'd': members = named_class(NamedClass::Digit); break;
    case 's': members = named_class(NamedClass::Space); break;
    case 'w': members = named_class(NamedClass::Word); break;
    case 'h': members.listed = unicode_members(NamedClass::Blank); break;
    case 'v': members.listed = unicode_members(NamedClass::Vertical); break;
    case 'p': members.listed = read_property(letter); break;
    default: --at_; return std::nullopt;
  }
  members.negated = letter < 'a';
  return members;
}

CodeSet PatternParser::read_property(char letter) {
  const std::string escape = std::string("\\") + letter;
  if (at_end()) error("Empty " + escape);
  require_unicode();
  if (!accept("{")) {
    if (!is_letter(peek()))
      error_after_next("Character following " + escape + " must be '{' or a single-character Unicode property name");
    return find_property(text_.substr(at_++, 1));
  }
  const std::size_t close = text_.find('}', at_);
  if (close == npos) error("Missing right brace on " + escape + "{}");
  skip_blanks();
  const bool is_negated = accept("^");
  skip_blanks();
  if (at_ == close) error("Empty " + escape + "{}");
  const std::string_view name = trimmed(text_.substr(at_, close - at_));
  at_ = close + 1;
  return is_negated ? find_property(name).complement() : find_property(name);
}

CodeSet PatternParser::find_property(std::string_view name) {
  const Casing casing = flags_.ignore_case ? Casing::Ignored : Casing::Exact;
  PropertyResult found = find_any_property(name, casing, source_.package);
  if (found.outcome == PropertyResult::Outcome::Wrong) error(found.message);
  if (found.outcome == PropertyResult::Outcome::NotYetDefined && is_in_set_expression_)
    error("Unknown user-defined property name \"" + std::string(name) + "\"");
  if (found.outcome == PropertyResult::Outcome::NotYetDefined && occasion_ == Occasion::Matching) fail(found.message);
  if (found.members.empty()) result_.is_provisional = true;  // Its sub may not have its data yet.
  return std::move(found.members);
}

}  // namespace skein::regex
