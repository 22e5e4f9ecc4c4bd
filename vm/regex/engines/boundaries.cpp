// Each kind of boundary is a list of rules over the classes of the characters on either side, the first that fits
// deciding. A class is one bit, so that a rule can name several.
#include "vm/regex/engines/boundaries.hpp"

#include <unicode/ubrk.h>

#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/syntax/named_classes.hpp"
#include "vm/regex/engines/text_units.hpp"
#include "vm/regex/syntax/unicode_tables.hpp"
#include "vm/text/next_character.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/base/utf8.hpp"

namespace skein::regex {

namespace {

using Classes = std::uint32_t;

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
constexpr Classes edge = bit(31);  // Beyond either end of the text.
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

// Perl does not tailor these rules, so ICU's serve.
class LineBreaker : public Object {
 public:
  ~LineBreaker() override { ubrk_close(iterator_); }

  bool breaks(TextView text, std::size_t offset) {
    // No rule looks past a line feed.
    const std::size_t start = text.bytes.rfind('\n', offset - 1) + 1;
    const auto in_utf8 = [&](std::size_t from, std::size_t to) {
      return String::make(text.bytes.substr(from, to - from), text.encoding)->to_utf8();
    };
    std::string line = in_utf8(start, offset);
    const auto place = static_cast<std::int32_t>(line.size());
    line += in_utf8(offset, std::min(text.bytes.find('\n', offset), text.bytes.size() - 1) + 1);
    UErrorCode status = U_ZERO_ERROR;
    if (!iterator_) iterator_ = ubrk_open(UBRK_LINE, "", nullptr, 0, &status);
    UText units = UTEXT_INITIALIZER;
    utext_openUTF8(&units, line.data(), static_cast<std::int64_t>(line.size()), &status);
    if (U_SUCCESS(status)) ubrk_setUText(iterator_, &units, &status);
    const bool result = U_SUCCESS(status) && ubrk_isBoundary(iterator_, place);
    utext_close(&units);
    if (U_FAILURE(status)) fail("Can't load Unicode's rules for breaking lines");
    return result;
  }

 private:
  SharedLibrary library_{"libicuuc.so." U_ICU_VERSION_SHORT};
  SKEIN_IMPORT(library_, ubrk_open);
  SKEIN_IMPORT(library_, ubrk_setUText);
  SKEIN_IMPORT(library_, ubrk_isBoundary);
  SKEIN_IMPORT(library_, ubrk_close);
  SKEIN_IMPORT(library_, utext_openUTF8);
  SKEIN_IMPORT(library_, utext_close);
  UBreakIterator* iterator_ = nullptr;
};

}  // namespace

bool is_boundary(Segment segment, TextView text, std::size_t offset) {
  if (offset == 0 && segment == Segment::Line) return false;
  if (offset == 0 || offset == text.bytes.size()) return !text.bytes.empty();
  switch (segment) {
    case Segment::Word: return breaks_by<WordRules>(text, offset);
    case Segment::Sentence: return breaks_by<SentenceRules>(text, offset);
    case Segment::Line: return realm().state<LineBreaker>().breaks(text, offset);
    case Segment::Grapheme: break;
  }
  return is_between_graphemes(text, offset);
}

}  // namespace skein::regex
