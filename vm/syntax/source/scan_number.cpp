// Numeric literals and version strings.
#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "vm/object/errors.hpp"
#include "vm/object/number.hpp"
#include "vm/syntax/source/scanner.hpp"

namespace skein {
namespace {

// `digits` is how the mantissa was written, in a base of so many bits.
double scaled_literal(double mantissa, std::string_view digits, unsigned bits_per_digit, double exponent) {
  std::size_t bits = 0;
  unsigned last = 0;
  for (const char digit : digits) {
    if (digit == '_' || digit == '.') continue;
    last = digit_value(digit);
    bits += bits ? bits_per_digit : std::bit_width(last);
  }
  if (last) bits -= std::countr_zero(last);
  if (bits > DBL_MANT_DIG) warn(Warning::Overflow, "Hexadecimal float: mantissa overflow");
  if (exponent < DBL_MIN_EXP - 1) warn(Warning::Overflow, "Hexadecimal float: exponent underflow");
  if (exponent >= DBL_MAX_EXP) warn(Warning::Overflow, "Hexadecimal float: exponent overflow");
  return std::ldexp(mantissa, static_cast<int>(std::clamp(exponent, -1e6, 1e6)));
}

}  // namespace

std::string Scanner::read_digits() {
  std::string digits;
  for (; is_digit(at()) || at() == '_'; advance()) {
    if (at() != '_') digits += at();
    else if (digits.empty() || !is_digit(at(1))) warn(Warning::Syntax, "Misplaced _ in number");
  }
  return digits;
}

Value Scanner::read_radix_number(unsigned bits_per_digit) {
  const std::string base = bits_per_digit == 4 ? "hexadecimal" : bits_per_digit == 3 ? "octal" : "binary";
  const unsigned radix = 1U << bits_per_digit;
  std::uint64_t exact = 0;
  double approximate = 0;
  bool overflowed = false;
  const std::size_t start = position_;
  for (; at() == '_' || digit_value(at()) < std::max(radix, 10U); advance()) {
    if (at() == '_' && digit_value(at(1)) >= radix) warn(Warning::Syntax, "Misplaced _ in number");
    if (at() == '_') continue;
    if (digit_value(at()) >= radix) complain("Illegal " + base + " digit '" + at() + "'", "at end of line");
    overflowed |= (exact >> (64 - bits_per_digit)) != 0;
    exact = exact << bits_per_digit | digit_value(at());
    approximate = approximate * radix + digit_value(at());
  }
  // 0x1.8p3 is a float; without the exponent, the dot is a concatenation.
  const std::size_t after_integer = position_;
  double fraction = 0, weight = 1;
  if (at() == '.')
    for (advance(); at() == '_' || digit_value(at()) < radix; advance())
      if (at() != '_') fraction += digit_value(at()) * (weight /= radix);
  if ((at() | 0x20) == 'p' && is_digit(at(is_one_of(at(1), "+-") ? 2 : 1))) {
    const std::string digits = text_.substr(start, position_ - start);
    const double sign = at(1) == '-' ? -1 : 1;
    advance(is_digit(at(1)) ? 1 : 2);
    return scaled_literal(approximate + fraction, digits, bits_per_digit,
                          sign * number_to_double(parse_number(read_digits()).value));
  }
  position_ = after_integer;
  if (text_.find_first_not_of('_', start) >= position_)
    complain("No digits found for " + base + " literal", near(start - 2, std::min(position_ + 1, text_.size())));
  if (exact >> 32 && !overflowed)
    warn(Warning::Portable, std::string(radix == 16  ? "Hexadecimal number > 0xffffffff"
                                        : radix == 8 ? "Octal number > 037777777777"
                                                     : "Binary number > 0b11111111111111111111111111111111") +
                                " non-portable");
  if (!overflowed) return exact;
  warn_by_default(Warning::Overflow, "Integer overflow in " + base + " number");
  return approximate;
}

Value Scanner::read_number() {
  if (at() == '0') {
    const char marker = static_cast<char>(at(1) | 0x20);
    if (is_one_of(marker, "xbo")) {
      advance(2);
      return read_radix_number(marker == 'x' ? 4 : marker == 'b' ? 1 : 3);
    }
    if (is_digit(at(1)) || at(1) == '_') return read_radix_number(3);
  }
  std::string text = read_digits();
  if (at() == '.' && at(1) != '.') {
    advance();
    text += "." + read_digits();
  }
  if ((at() | 0x20) == 'e' &&
      (is_digit(at(1)) || at(1) == '_' || (is_one_of(at(1), "+-") && (is_digit(at(2)) || at(2) == '_')))) {
    text += at(1) == '-' ? "e-" : "e";
    advance(is_one_of(at(1), "+-") ? 2 : 1);
    text += read_digits();
  }
  // A float that prints as an integer would is left an Int, for the sake of the fast paths.
  const Value number = parse_number(text).value;
  const bool is_float = text.find_first_of(".e") != std::string::npos && number_to_double(number) >= 1e15;
  return is_float ? Value(number_to_double(number)) : number;
}

std::optional<Value> Scanner::read_version_string() {
  const std::size_t start = position_;
  const bool has_marker = at() == 'v';
  if (!is_digit(at(has_marker))) return std::nullopt;
  std::size_t end = has_marker, dots = 0;
  for (; is_digit(at(end)) || at(end) == '_' || (at(end) == '.' && is_digit(at(end + 1))); ++end)
    dots += at(end) == '.';
  if (has_marker ? dots == 0 && (starts_word(end) || rest().substr(end).starts_with("::")) : dots < 2)
    return std::nullopt;
  StringBuilder characters;
  for (advance(has_marker);; advance()) {
    const std::uint64_t character = number_to_uint(parse_number(read_digits()).value);
    if (character > 0x7F) characters.upgrade();
    characters.append_character(character);
    if (position_ == start + end) break;
  }
  return vstring(characters.finish(), std::string_view(text_).substr(start, end));
}

}  // namespace skein
