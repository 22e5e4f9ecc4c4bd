// Each kind of boundary is a list of rules over the classes of the characters on either side, the first that fits
// deciding. A class is one bit, so that a rule can name several.
// ICU tailors its rules: on 11,000 lines of Perl's manual, its word boundaries differ from perl's in 4% and its line
// boundaries in 2%. These differ in none.
#include "vm/regex/engines/boundaries.hpp"

#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/text_units.hpp"
#include "vm/regex/syntax/named_classes.hpp"
#include "vm/regex/syntax/unicode_tables.hpp"
#include "vm/text/next_character.hpp"

namespace skein::regex {

namespace {

using Classes = std::uint64_t;

class Classifier {
 public:
  // The values' bits are in the order given.
  Classifier(std::string_view property, std::initializer_list<std::string_view> values) {
    for (const std::string_view value : values) add(*unicode_table(property, value));
  }
  void add(CodeSet members) { classes_.push_back(std::move(members)); }

  Classes operator()(CodePoint character) const {
    Classes result = 0;
    for (std::size_t bit = 0; bit < classes_.size(); ++bit) result |= Classes{classes_[bit].contains(character)} << bit;
    return result;
  }

 private:
  std::vector<CodeSet> classes_;
};

constexpr Classes bit(unsigned number) { return Classes{1} << number; }
constexpr Classes edge = bit(63);  // Beyond either end of the text.
// Both properties start with these.
constexpr Classes carriage_return = bit(0), line_feed = bit(1), other_newline = bit(2), extend = bit(3),
                  format = bit(4), numeric = bit(5), newline = carriage_return | line_feed | other_newline;

// Reads away from a place in the text, in one direction.
class Reader {
 public:
  enum class Direction : std::uint8_t { Backward, Forward };
  Reader(const Classifier& classify, TextView text, std::size_t offset, Direction direction)
      : classify_(classify), text_(text), at_(offset), direction_(direction) {}

  // The classes of the next character that has none of `skipped`.
  Classes next(Classes skipped = 0) {
    Classes classes = 0;
    do classes = step();
    while (classes & skipped);
    return classes;
  }
  Classes peek(Classes skipped = 0) const { return Reader(*this).next(skipped); }

 private:
  Classes step() {
    if (direction_ == Direction::Forward) return at_ < text_.bytes.size() ? classify_(read(at_)) : edge;
    if (at_ == 0) return edge;
    do --at_;
    while (text_.is_utf8() && at_ > 0 && utf8::is_continuation(text_.bytes[at_]));
    std::size_t start = at_;
    return classify_(read(start));
  }
  CodePoint read(std::size_t& at) const { return next_character(text_, at); }

  const Classifier& classify_;
  TextView text_;
  std::size_t at_;
  Direction direction_;
};

struct WordRules : Object {
  static constexpr Classes joiner = bit(6), latin_like = bit(7), hebrew = bit(8), katakana = bit(9),
                           connector = bit(10), mid_letter = bit(11), mid_number = bit(12), mid_both = bit(13),
                           apostrophe = bit(14), double_quote = bit(15), regional = bit(16), pictograph = bit(17),
                           space = bit(18);
  static constexpr Classes letter = latin_like | hebrew, ignored = extend | format | joiner;

  WordRules() {
    classify.add(*unicode_table("Extended_Pictographic", "Y"));
    classify.add(unicode_members(NamedClass::Space));
  }

  static bool breaks(Reader left, Reader right) {
    const Classes adjacent = left.peek(), after = right.next();
    // Perl keeps a run of white space together, but for a last space that carries a mark.
    if ((adjacent & space) && (after & space)) return !(after & newline) && (right.peek() & (extend | format));
    if ((adjacent | after) & newline) return true;
    if (((adjacent & joiner) && (after & pictograph)) || (after & ignored)) return false;
    const Classes before = left.next(ignored);
    const auto between = [&](Classes first, Classes second) { return (before & first) && (after & second); };
    const auto bridges = [&](Classes side, Classes middle) {
      return (between(side, middle) && (right.peek(ignored) & side)) ||
             (between(middle, side) && (left.peek(ignored) & side));
    };
    if (between(regional, regional)) {
      bool is_paired = false;
      while (left.next(ignored) & regional) is_paired = !is_paired;
      return is_paired;
    }
    return !(between(letter | numeric | connector, letter | numeric | connector) ||
             between(katakana | connector, katakana | connector) || between(hebrew, apostrophe) ||
             bridges(letter, mid_letter | mid_both | apostrophe) || bridges(hebrew, double_quote) ||
             bridges(numeric, mid_number | mid_both | apostrophe));
  }

  Classifier classify{
      "WB",
      {"CR", "LF", "Newline", "Extend", "Format", "Numeric", "ZWJ", "ALetter", "Hebrew_Letter", "Katakana",
       "ExtendNumLet", "MidLetter", "MidNum", "MidNumLet", "Single_Quote", "Double_Quote", "RI"}};
};

struct SentenceRules : Object {
  static constexpr Classes space = bit(6), lower = bit(7), upper = bit(8), other_letter = bit(9), full_stop = bit(10),
                           other_stop = bit(11), closer = bit(12), continuer = bit(13);
  static constexpr Classes ignored = extend | format, stop = full_stop | other_stop;

  static bool breaks(Reader left, Reader right) {
    const Classes after = right.peek();
    if (left.peek() & newline) return !((left.peek() & carriage_return) && (after & line_feed));
    if (after & (ignored | space | newline | continuer | stop)) return false;
    const Classes before = left.peek(ignored);
    Classes ending = left.next(ignored | space);
    if (ending & closer) ending = left.next(ignored | closer);
    if (!(ending & stop) || ((after & closer) && !(before & space))) return false;
    if (!(ending & full_stop)) return true;
    if ((before & full_stop) && ((after & numeric) || ((after & upper) && (left.peek(ignored) & (upper | lower)))))
      return false;
    Classes ahead = right.next();
    while (!(ahead & (other_letter | upper | lower | newline | stop | edge))) ahead = right.next();
    return !(ahead & lower);
  }

  Classifier classify{"SB",
                      {"CR", "LF", "Sep", "Extend", "Format", "Numeric", "Sp", "Lower", "Upper", "OLetter", "ATerm",
                       "STerm", "Close", "SContinue"}};
};

// Unicode's, with the tailoring of numbers that its Example 7 gives, as in perl.
struct LineRules : Object {
  static constexpr Classes other_break = bit(2) | bit(3), mark = bit(4), number = bit(5), joiner = bit(6),
                           space = bit(7), zero_width = bit(8), word_joiner = bit(9), glue = bit(10), opening = bit(11),
                           closing = bit(12), parenthesis = bit(13), exclamation = bit(14), infix = bit(15),
                           slash = bit(16), quote = bit(17), non_starter = bit(18) | bit(19), dash = bit(20),
                           object = bit(21), break_after = bit(22), hyphen = bit(23), break_before = bit(24),
                           inseparable = bit(25), prefix = bit(26), postfix = bit(27), hebrew = bit(28),
                           ideograph = bit(29), emoji_base = bit(30), emoji_modifier = bit(31), jamo_l = bit(32),
                           jamo_v = bit(33), jamo_t = bit(34), hangul_lv = bit(35), hangul_lvt = bit(36),
                           regional = bit(37), alphabetic = bit(38) | bit(39) | bit(40) | bit(41), complex = bit(42),
                           complex_mark = bit(43), wide = bit(44), future_emoji = bit(45);
  static constexpr Classes hard = carriage_return | line_feed | other_break, attached = mark | joiner | complex_mark,
                           letter = alphabetic | hebrew | complex, picture = ideograph | emoji_base | emoji_modifier,
                           korean = jamo_l | jamo_v | jamo_t | hangul_lv | hangul_lvt, affix = prefix | postfix,
                           closer = closing | parenthesis, in_number = number | slash | infix;

  LineRules() {
    classify.add(unicode_table("lb", "SA")->intersection(*unicode_table("gc", "M")));
    CodeSet east_asian;
    for (const std::string_view width : {"F", "W", "H"}) east_asian.add(*unicode_table("ea", width));
    classify.add(std::move(east_asian));
    classify.add(unicode_table("Extended_Pictographic", "Y")->intersection(*unicode_table("gc", "Cn")));
  }

  // A character with the marks after it. Marks that have no base count as a letter.
  static Classes previous(Reader& left) {
    if (!(left.peek() & attached)) return left.next();
    if (!(left.peek(attached) & (hard | space | zero_width | edge))) return left.next(attached);
    while (left.peek() & attached) left.next();
    return alphabetic;
  }

  static bool continues_number(Classes before, Reader left, Classes after, Reader right) {
    if ((before & (affix | opening | hyphen)) && (after & number)) return true;
    if ((before & affix) && (after & opening)) return right.peek(attached) & number;
    if ((before & closer) && (after & affix)) before = previous(left);
    while (before & (slash | infix)) before = previous(left);
    return (before & number) && (after & (in_number | affix));
  }

  static bool breaks(Reader left, Reader right) {
    const Classes adjacent = left.peek();
    Classes after = right.next();
    if (adjacent & hard) return !((adjacent & carriage_return) && (after & line_feed));
    if (after & (hard | space | zero_width)) return false;
    if (left.peek(space) & zero_width) return true;
    if ((adjacent & joiner) || ((after & attached) && !(adjacent & space))) return false;
    if (after & attached) after = alphabetic;
    const Classes before = previous(left);
    if (((before | after) & word_joiner) || (before & glue) || (after & (closer | exclamation | infix | slash)) ||
        ((after & glue) && !(before & (space | break_after | hyphen))))
      return false;
    Reader further = left;
    Classes solid = before;
    while (solid & space) solid = previous(further);
    if ((solid & opening) || ((solid & quote) && (after & opening)) || ((solid & closer) && (after & non_starter)) ||
        (solid & after & dash))
      return false;
    if (before & space) return true;
    if ((before | after) & quote) return false;
    if ((before | after) & object) return true;
    if (before & after & regional) {
      bool is_paired = false;
      while (previous(left) & regional) is_paired = !is_paired;
      return is_paired;
    }
    const auto between = [&](Classes first, Classes second) { return (before & first) && (after & second); };
    return !((after & (break_after | hyphen | non_starter | inseparable)) || (before & break_before) ||
             ((before & (hyphen | break_after)) && (left.peek(attached) & hebrew)) || between(slash, hebrew) ||
             between(letter | number | affix | infix, letter) || between(letter, number | affix) ||
             between(prefix, picture | korean) || between(picture | korean, postfix) ||
             continues_number(before, left, after, right) || between(jamo_l, korean & ~jamo_t) ||
             between(jamo_v | hangul_lv, jamo_v | jamo_t) || between(jamo_t | hangul_lvt, jamo_t) ||
             (between(letter | number, opening) && !(after & wide)) ||
             (between(parenthesis, letter | number) && !(before & wide)) ||
             between(emoji_base | future_emoji, emoji_modifier));
  }

  Classifier classify{"lb", {"CR", "LF", "BK", "NL", "CM", "NU", "ZWJ", "SP", "ZW", "WJ", "GL", "OP", "CL", "CP", "EX",
                             "IS", "SY", "QU", "NS", "CJ", "B2", "CB",  "BA", "HY", "BB", "IN", "PR", "PO", "HL", "ID",
                             "EB", "EM", "JL", "JV", "JT", "H2", "H3",  "RI", "AL", "AI", "SG", "XX", "SA"}};
};

template <class Rules>
bool breaks_by(TextView text, std::size_t offset) {
  const Classifier& classify = realm().state<Rules>().classify;
  return Rules::breaks({classify, text, offset, Reader::Direction::Backward},
                       {classify, text, offset, Reader::Direction::Forward});
}

// Clusters are measured from a place where one must start: between ASCII characters, other than before a line feed.
bool is_between_graphemes(TextView text, std::size_t offset) {
  const std::string_view bytes = text.bytes;
  const auto is_ascii = [&](std::size_t at) { return !text.is_utf8() || !(bytes[at] & 0x80); };
  std::size_t at = offset;
  while (at > 0 && !(is_ascii(at - 1) && is_ascii(at) && bytes[at] != '\n')) --at;
  while (at < offset) at += grapheme_size({bytes.substr(at), text.encoding});
  return at == offset;
}

}  // namespace

bool is_boundary(Segment segment, TextView text, std::size_t offset) {
  if (offset == 0 && segment == Segment::Line) return false;
  if (offset == 0 || offset == text.bytes.size()) return !text.bytes.empty();
  switch (segment) {
    case Segment::Word: return breaks_by<WordRules>(text, offset);
    case Segment::Sentence: return breaks_by<SentenceRules>(text, offset);
    case Segment::Line: return breaks_by<LineRules>(text, offset);
    case Segment::Grapheme: break;
  }
  return is_between_graphemes(text, offset);
}

}  // namespace skein::regex
