// Perl's sprintf. Each directive is parsed in full before it takes any argument, since an invalid one takes none:
//
//   % [index$] [flags] [[*[index$]]v] [width | *[index$]] [.precision | .*[index$]] [size] conversion
#include "vm/semantics/sprintf.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/characters.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/stash.hpp"
#include "vm/semantics/float_format.hpp"

namespace skein {
namespace {

constexpr std::size_t largest_count = SIZE_MAX / 4;

// Which argument to take: one by its number, counted from 1, or the next.
using ArgumentIndex = std::size_t;
constexpr ArgumentIndex next_argument = 0;

enum class Size : std::uint8_t { Native, Char, Short, OnlyForIntegers };

struct Directive {
  ArgumentIndex value = next_argument;
  std::optional<ArgumentIndex> joiner_argument, width_argument, precision_argument;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  char positive_sign = 0;  // '+', ' ' or none.
  bool left_justified = false;
  bool zero_filled = false;
  bool alternate = false;
  bool is_vector = false;
  Size size = Size::Native;
  char conversion = 0;
};

enum class Family : std::uint8_t { Invalid, Signed, Unsigned, Float, Other };

Family family_of(char conversion) {
  switch (conversion) {
      // clang-format off
    case 'd': case 'i': case 'D': return Family::Signed;
    case 'u': case 'U': case 'o': case 'O': case 'x': case 'X': case 'b': case 'B': return Family::Unsigned;
    case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G': return Family::Float;
    case 's': case 'c': case 'p': case 'n': case '%': return Family::Other;
    // clang-format on
    default: return Family::Invalid;
  }
}

[[noreturn]] void fail_overflow() { fail("Integer overflow in format string for " + current_operation()); }

// Reads what follows a percent sign. It relies on the NUL after a String's bytes to stop.
class DirectiveParser {
 public:
  explicit DirectiveParser(const char* start) : at_(start) {}

  // False if the directive is invalid. Either way, `last` is then the last byte that was looked at.
  bool parse(Directive& directive) {
    if (!parse_layout(directive) || !parse_precision(directive)) return false;
    parse_size(directive);
    directive.conversion = *at_;
    const Family family = family_of(*at_);
    if (family == Family::Signed || family == Family::Unsigned) return true;
    return family != Family::Invalid && !directive.is_vector &&
           (family != Family::Float || directive.size == Size::Native);
  }
  const char* last() const { return at_; }

 private:
  bool accept(char wanted) { return *at_ == wanted && ++at_; }
  bool at_count() const { return *at_ >= '1' && *at_ <= '9'; }

  std::size_t count() {
    std::size_t number = 0;
    for (; is_digit(*at_); ++at_) {
      if (number > largest_count / 10) fail_overflow();
      number = number * 10 + static_cast<std::size_t>(*at_ - '0');
    }
    if (number > largest_count) fail_overflow();
    return number;
  }

  // After a star. Nothing if a number has no dollar sign.
  std::optional<ArgumentIndex> star_argument() {
    if (!at_count()) return next_argument;
    const ArgumentIndex index = count();
    return accept('$') ? std::optional(index) : std::nullopt;
  }

  void parse_flags(Directive& directive) {
    for (;; ++at_) {
      switch (*at_) {
        case ' ': directive.positive_sign = directive.positive_sign ? directive.positive_sign : ' '; break;
        case '+': directive.positive_sign = '+'; break;
        case '-': directive.left_justified = true; break;
        case '0': directive.zero_filled = true; break;
        case '#': directive.alternate = true; break;
        default: return;
      }
    }
  }

  // The index, the flags, the vector flag and the width.
  bool parse_layout(Directive& directive) {
    if (at_count()) {
      const std::size_t number = count();
      if (!accept('$')) {
        directive.width = number;
        return true;
      }
      directive.value = number;
    }
    parse_flags(directive);
    if (accept('*') && !(directive.width_argument = star_argument())) return false;
    if (accept('v')) {
      directive.is_vector = true;
      directive.joiner_argument = std::exchange(directive.width_argument, std::nullopt);
      while (accept('0')) directive.zero_filled = true;
      if (accept('*') && !(directive.width_argument = star_argument())) return false;
    }
    if (!directive.width_argument) directive.width = count();
    return true;
  }

  bool parse_precision(Directive& directive) {
    if (!accept('.')) return true;
    if (accept('*')) return (directive.precision_argument = star_argument()).has_value();
    directive.precision = count();
    return true;
  }

  void parse_size(Directive& directive) {
    if (accept('h')) directive.size = accept('h') ? Size::Char : Size::Short;
    else if (accept('l')) accept('l');
    else if (accept('z') || accept('t') || accept('j')) directive.size = Size::OnlyForIntegers;
    else if (*at_ == 'q' || *at_ == 'L' || *at_ == 'V') ++at_;
  }

  const char* at_;
};

class Formatter {
 public:
  Formatter(StringBuilder& out, Values arguments) : out_(out), arguments_(arguments) {}

  void run(const String& format) {
    const Encoding encoding = visible_encoding(format.encoding());
    if (encoding == Encoding::Utf8) out_.upgrade();
    const char* const end = format.data() + format.size();
    for (const char* at = format.data(); at < end;) {
      const char* percent = std::find(at, end, '%');
      if (percent != at) out_.append(TextView{{at, percent}, encoding});
      if (percent == end) break;
      at = convert_directive(percent, end);
    }
    if (checks_redundancy_ && next_ < arguments_.size())
      warn(Warning::Redundant, "Redundant argument in " + current_operation());
  }

 private:
  // Gives where the format goes on.
  const char* convert_directive(const char* percent, const char* end) {
    if (next_ < arguments_.size() && append_plainly(percent[1], arguments_[next_])) {
      ++next_;
      return percent + 2;
    }
    Directive directive;
    DirectiveParser parser(percent + 1);
    if (!parser.parse(directive)) [[unlikely]] {
      warn_invalid({percent, std::min(parser.last() + 1, end)});
      out_.append(1, '%');
      checks_redundancy_ = false;
      return percent + 1;
    }
    convert(directive);
    return parser.last() + 1;
  }

  // A bare %s or %d, with an argument that needs no thought.
  bool append_plainly(char conversion, const Value& value) {
    if (value.is_int() && (conversion == 'd' || conversion == 's')) {
      std::array<char, number_text_size> digits;
      out_.append_raw(format_number(value, digits.data()));
      return true;
    }
    if (conversion != 's' || !value.is_string() || value.as_string().is_utf8()) return false;
    out_.append(value.as_string().view());
    return true;
  }

  static void warn_invalid(std::string_view directive) {
    if (!warning_enabled(Warning::Printf)) return;
    std::string shown;
    for (const unsigned char byte : directive) {
      if (byte >= ' ' && byte <= '~') shown += static_cast<char>(byte);
      else
        shown += {'\\', static_cast<char>('0' + (byte >> 6)), static_cast<char>('0' + (byte >> 3 & 7)),
                  static_cast<char>('0' + (byte & 7))};
    }
    warn(Warning::Printf, "Invalid conversion in " + current_operation() + ": " +
                              (directive.size() == 1 ? "end of string" : '"' + shown + '"'));
  }

  const Value& argument(ArgumentIndex index) {
    if (index == next_argument) index = ++next_;
    else checks_redundancy_ = false;
    if (index <= arguments_.size()) return arguments_[index - 1];
    warn(Warning::Missing, "Missing argument in " + current_operation());
    return missing_;
  }

  std::int64_t count_argument(ArgumentIndex index) {
    const Value number = to_number(argument(index));
    if (std::fabs(number_to_double(number)) >= static_cast<double>(largest_count)) fail_overflow();
    return number_to_int(number);
  }

  void take_counts(Directive& directive) {
    if (directive.width_argument) {
      const std::int64_t width = count_argument(*directive.width_argument);
      directive.left_justified |= width < 0;
      directive.width = static_cast<std::size_t>(std::abs(width));
    }
    if (directive.precision_argument) {
      const std::int64_t precision = count_argument(*directive.precision_argument);
      if (precision >= 0) directive.precision = static_cast<std::size_t>(precision);
    }
  }

  // The arguments are variables only when the format is a constant.
  void store_count(ArgumentIndex index) {
    if ((index == next_argument ? next_ + 1 : index) > arguments_.size())
      fail("Missing argument for %n in " + current_operation());
    const Value& variable = argument(index);
    if (!variable.is_box()) fail("Use of \"%n\" in printf format not supported");
    variable.as<Scalar>().set(out_.string().length());
  }

  void convert(Directive& directive) {
    const Ref<String> joiner = directive.joiner_argument ? to_string(argument(*directive.joiner_argument)) : nullptr;
    take_counts(directive);
    if (directive.conversion == '%') return append_text(directive, TextView{"%"});
    if (directive.conversion == 'n') return store_count(directive.value);

    const Value& value = argument(directive.value);
    if (directive.is_vector) return append_vector(directive, load(value), joiner ? joiner->text() : TextView{"."});
    if (directive.conversion == 's') return append_text(directive, Text(value));
    if (directive.conversion == 'p') {
      directive.conversion = 'x';
      const void* address = value.is_counted() ? static_cast<const void*>(value.counted()) : &value;
      return append_digits(directive, 0, std::bit_cast<std::uintptr_t>(address));
    }

    const Value number = to_number(value);
    if (!is_finite(number)) return append_non_finite(directive, number);
    switch (family_of(directive.conversion)) {
      case Family::Signed: return append_signed(directive, number_to_int(number));
      case Family::Unsigned: return append_unsigned(directive, number_to_uint(number));
      case Family::Float: return append_float(directive, number_to_double(number));
      default: return append_character(directive, static_cast<std::uint64_t>(number_to_int(number)));
    }
  }

  // The prefix (a sign or "0x"), `zeros` zeros and the body, padded to the width. The body has `length` characters.
  void append_field(const Directive& directive, std::string_view prefix, std::size_t zeros, TextView body,
                    std::size_t length) {
    length += prefix.size() + zeros;
    const std::size_t padding = directive.width > length ? directive.width - length : 0;
    if (padding && !directive.left_justified) {
      if (directive.zero_filled) zeros += padding;
      else out_.append(padding, ' ');
    }
    if (!prefix.empty()) out_.append_raw(prefix);
    if (zeros) out_.append(zeros, '0');
    out_.append(body);
    if (padding && directive.left_justified) out_.append(padding, ' ');
  }

  void append_text(const Directive& directive, TextView text) {
    text.encoding = visible_encoding(text.encoding);
    if (directive.precision && *directive.precision < text.bytes.size()) {
      std::size_t size = text.is_utf8() ? 0 : *directive.precision;
      if (text.is_utf8())
        for (std::size_t kept = 0; kept < *directive.precision && size < text.bytes.size(); ++kept)
          size += utf8::sequence_size(text.bytes[size]);
      text.bytes = text.bytes.substr(0, size);
    }
    append_field(directive, {}, 0, text,
                 text.is_utf8() && directive.width ? utf8::length(text.bytes) : text.bytes.size());
  }

  void append_character(const Directive& directive, std::uint64_t character) {
    std::array<char, utf8::max_sequence> bytes{static_cast<char>(character)};
    if (character <= 0xFF || uses_bytes()) return append_text(directive, TextView{{bytes.data(), 1}});
    append_text(directive, {{bytes.data(), utf8::encode(checked_code_point(character), bytes.data())}, Encoding::Utf8});
  }

  void append_non_finite(const Directive& directive, const Value& number) {
    if (directive.conversion == 'c') fail("Cannot printf " + to_utf8(number) + " with 'c'");
    std::string_view text = directive.positive_sign ? "+Inf" : "Inf";
    if (std::isnan(number.as_num())) text = "NaN";
    else if (number.as_num() < 0) text = "-Inf";
    append_field(directive, {}, 0, TextView{text}, text.size());
  }

  void append_float(const Directive& directive, double number) {
    const std::size_t precision = directive.precision.value_or(0);
    if (precision > INT_MAX / 2 || directive.width > INT_MAX) fail("Numeric format result too large");
    std::string prefix;
    if (std::signbit(number)) prefix += '-';
    else if (directive.positive_sign) prefix += directive.positive_sign;
    if (directive.conversion == 'a') prefix += "0x";
    if (directive.conversion == 'A') prefix += "0X";
    const std::string digits =
        format_float(std::fabs(number), {directive.conversion, directive.precision, directive.alternate});
    append_field(directive, prefix, 0, TextView{digits}, digits.size());
  }

  void append_signed(Directive& directive, std::int64_t number) {
    if (directive.size == Size::Char) number = static_cast<std::int8_t>(number);
    if (directive.size == Size::Short) number = static_cast<std::int16_t>(number);
    const auto bits = static_cast<std::uint64_t>(number);
    append_digits(directive, number < 0 ? '-' : directive.positive_sign, number < 0 ? 0 - bits : bits);
  }

  void append_unsigned(Directive& directive, std::uint64_t number) {
    if (directive.size == Size::Char) number &= 0xFF;
    if (directive.size == Size::Short) number &= 0xFFFF;
    append_digits(directive, 0, number);
  }

  void append_digits(Directive& directive, char sign, std::uint64_t magnitude) {
    const char letter = static_cast<char>(directive.conversion | 0x20);
    const int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    std::array<char, 64> digits;
    char* end = digits.begin();
    if (magnitude || directive.precision != 0U) end = std::to_chars(digits.begin(), digits.end(), magnitude, base).ptr;
    if (directive.conversion == 'X')
      std::transform(digits.begin(), end, digits.begin(),
                     [](char digit) { return digit >= 'a' ? digit - 'a' + 'A' : digit; });
    const std::string_view body(digits.begin(), end);

    std::size_t zeros = 0;
    if (directive.precision) {
      zeros = std::max(*directive.precision, body.size()) - body.size();
      directive.zero_filled = false;
    }
    const std::array<char, 2> base_prefix{'0', directive.conversion};
    std::string_view prefix(&sign, sign ? 1 : 0);
    if (directive.alternate && base == 8 && !zeros && body != "0") zeros = 1;
    if (directive.alternate && magnitude && (base == 16 || base == 2))
      prefix = {base_prefix.data(), base_prefix.size()};
    append_field(directive, prefix, zeros, TextView{body}, body.size());
  }

  // A version object stands for its numbers.
  static Ref<String> vector_characters(const Value& value) {
    Stash* package = value.blessed();
    if (!package || !value.is(Tag::HashRef) || !package->isa(*String::make("version"))) return to_string(value);
    if (exists(value.as<Hash>(), "alpha")) {
      warn_by_default(Warning::Printf, "vector argument not supported with alpha versions");
      return String::make("");
    }
    const Ref<String> text = to_string(value);
    StringBuilder characters;
    std::string_view rest = text->view();
    if (rest.starts_with('v')) rest.remove_prefix(1);
    while (!rest.empty()) {
      std::uint64_t number = 0;
      const char* end = std::from_chars(rest.begin(), rest.end(), number).ptr;
      characters.append_character(checked_code_point(number));
      rest = end != rest.end() && *end == '.' ? std::string_view(end + 1, rest.end()) : std::string_view();
    }
    return characters.finish();
  }

  void append_vector(Directive& directive, const Value& value, TextView joiner) {
    const Ref<String> characters = vector_characters(value);
    const std::string_view bytes = characters->view();
    const bool is_utf8 = visible_encoding(characters->encoding()) == Encoding::Utf8;
    char sign = family_of(directive.conversion) == Family::Signed ? directive.positive_sign : '\0';
    for (std::size_t at = 0; at < bytes.size();) {
      if (at) out_.append(joiner);
      const std::uint64_t number = is_utf8 ? utf8::decode(bytes, at) : static_cast<unsigned char>(bytes[at++]);
      append_digits(directive, std::exchange(sign, '\0'), number);
    }
  }

  StringBuilder& out_;
  const Values arguments_;
  const Value missing_{false};  // Both "" and 0, without a second warning.
  std::size_t next_ = 0;
  bool checks_redundancy_ = true;
};

}  // namespace

void format_into(StringBuilder& out, Values format_and_arguments) {
  if (format_and_arguments.empty()) return;
  const Ref<String> format = to_string(format_and_arguments.front());
  Formatter(out, format_and_arguments.subspan(1)).run(*format);
}

}  // namespace skein
