// Floating-point conversions, on std::to_chars; the usual "%.2f" is done in integers, which is exact and faster.
#include "vm/semantics/float_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "vm/characters/character_locale.hpp"
#include "vm/object/number.hpp"

namespace skein {
namespace {

constexpr std::size_t default_precision = 6;

// The number times 10**precision, rounded to even; nothing if that cannot be had from one 128-bit product.
std::optional<std::uint64_t> scaled_exactly(double magnitude, std::size_t precision) {
  constexpr std::array<std::uint64_t, 8> powers_of_ten{1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000};
  if (precision >= powers_of_ten.size() || magnitude >= 1e12) return std::nullopt;
  if (magnitude < 1e-9) return 0;

  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(magnitude);
  const auto shift = static_cast<unsigned>(1075 - (bits >> 52));
  const __uint128_t product = __uint128_t{(bits & (hidden_bit - 1)) | hidden_bit} * powers_of_ten[precision];
  const auto whole = static_cast<std::uint64_t>(product >> shift);
  const __uint128_t half = __uint128_t{1} << (shift - 1);
  const __uint128_t rest = product & (2 * half - 1);
  return whole + (rest > half || (rest == half && (whole & 1)));
}

std::string with_decimal_point(std::uint64_t scaled, std::size_t precision) {
  std::array<char, 24> digits;
  char* first = digits.end();
  for (std::size_t count = 0; scaled || count <= precision; ++count, scaled /= 10) {
    if (count == precision && precision) *--first = '.';
    *--first = static_cast<char>('0' + scaled % 10);
  }
  return {first, digits.end()};
}

std::string convert(double magnitude, std::chars_format style, std::size_t precision) {
  constexpr std::size_t longest_whole_part = 320;
  std::string text(precision + longest_whole_part, '\0');
  const auto end = std::to_chars(text.data(), text.data() + text.size(), magnitude, style, static_cast<int>(precision));
  text.resize(static_cast<std::size_t>(end.ptr - text.data()));
  return text;
}

std::string fixed(double magnitude, std::size_t precision) {
  if (const auto scaled = scaled_exactly(magnitude, precision)) return with_decimal_point(*scaled, precision);
  return convert(magnitude, std::chars_format::fixed, precision);
}

// "%#g" chooses a style as "%g" does, but keeps its trailing zeros.
std::string general_with_zeros(double magnitude, std::size_t significant) {
  std::string scientific = convert(magnitude, std::chars_format::scientific, significant - 1);
  const long exponent = std::stol(scientific.substr(scientific.find('e') + 1));
  if (exponent < -4 || exponent >= static_cast<long>(significant)) return scientific;
  return fixed(magnitude, static_cast<std::size_t>(static_cast<long>(significant) - 1 - exponent));
}

// Unlike C, Perl normalises subnormal numbers too.
std::string hexadecimal(double magnitude, std::optional<std::size_t> precision) {
  const int exponent = magnitude == 0 ? 0 : std::ilogb(magnitude);
  constexpr std::size_t all_digits = 13;
  std::string text = convert(std::scalbn(magnitude, -exponent), std::chars_format::hex, precision.value_or(all_digits));
  text.resize(text.find('p'));
  if (!precision) {
    text.resize(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text + (exponent < 0 ? "p" : "p+") + std::to_string(exponent);
}

std::string lower_case_digits(double magnitude, const FloatFormat& format) {
  const std::size_t precision = format.precision.value_or(default_precision);
  switch (format.conversion | 0x20) {
    case 'f': return fixed(magnitude, precision);
    case 'e': return convert(magnitude, std::chars_format::scientific, precision);
    case 'a': return hexadecimal(magnitude, format.precision);
    default: break;
  }
  if (format.keeps_point) return general_with_zeros(magnitude, precision ? precision : 1);
  return convert(magnitude, std::chars_format::general, precision ? precision : 1);
}

}  // namespace

std::string format_float(double magnitude, const FloatFormat& format) {
  std::string text = lower_case_digits(magnitude, format);
  if (format.keeps_point && text.find('.') == text.npos)
    text.insert(std::min(text.find_first_of("ep"), text.size()), ".");
  if (format.conversion < 'a')
    for (char& letter : text)
      if (letter >= 'a') letter = static_cast<char>(letter - 'a' + 'A');
  if (const char point = decimal_point(); point != '.') std::ranges::replace(text, '.', point);
  return text;
}

}  // namespace skein
