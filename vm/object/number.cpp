// Numbers to and from their text. Under `use locale`, both directions use its decimal point.
#include "vm/object/number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "vm/base/ascii.hpp"

namespace skein {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double two_to_63 = 0x1p63, two_to_64 = 0x1p64;
constexpr int significant_digits = 15;

bool is_blank(std::string_view text) { return std::all_of(text.begin(), text.end(), is_space); }

// The `take` functions remove what they find from the front of `text`.
bool take_word(std::string_view& text, std::string_view lower_case) {
  const auto same = [](char wanted, char found) {
    return wanted == (found >= 'A' && found <= 'Z' ? found | 0x20 : found);
  };
  if (text.size() < lower_case.size() || !std::equal(lower_case.begin(), lower_case.end(), text.begin(), same))
    return false;
  text.remove_prefix(lower_case.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// True for a minus.
bool take_sign(std::string_view& text) {
  if (text.empty() || (text[0] != '-' && text[0] != '+')) return false;
  const bool is_negative = text[0] == '-';
  text.remove_prefix(1);
  return is_negative;
}

// Zero if there is none. A huge one is clamped, which leaves it huge.
std::int64_t take_exponent(std::string_view& text) {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  std::string_view rest = text;
  if (!take_word(rest, "e")) return 0;
  const bool is_negative = take_sign(rest);
  const std::string_view digits = take_digits(rest);
  if (digits.empty()) return 0;
  text = rest;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(huge, exponent * 10 + (digit - '0'));
  return is_negative ? -exponent : exponent;
}

// The "(123)" or "(0x7b)" that may follow a NaN.
void take_payload(std::string_view& text) {
  std::string_view rest = text;
  if (!take_word(rest, "(")) return;
  const char* digits = take_word(rest, "0x") ? "0123456789abcdefABCDEF" : take_word(rest, "0b") ? "01" : "0123456789";
  const std::size_t end = rest.find_first_not_of(digits);
  if (end != 0 && end != rest.npos && rest[end] == ')') text = rest.substr(end + 1);
}

// Inf and NaN as various C libraries write them: "Infinity", "nanq", "nan(123)", "1.#INF", "1.#IND".
ParsedNumber parse_non_finite(std::string_view text, bool is_negative) {
  const bool is_windows_form = take_word(text, "1.#") || take_word(text, "1#");
  double value = std::numeric_limits<double>::quiet_NaN();
  if (take_word(text, "infinity") || take_word(text, "inf")) {
    value = is_negative ? -infinity : infinity;
  } else if (take_word(text, "nan") || take_word(text, "qnan") || take_word(text, "snan")) {
    if (!take_word(text, "q")) take_word(text, "s");
    take_payload(text);
  } else if (!is_windows_form) {
    return {0, false};
  } else if (!take_word(text, "ind")) {
    return {is_negative ? -1 : 1, false};
  }
  while (is_windows_form && text.starts_with('0')) text.remove_prefix(1);
  return {value, is_blank(text)};
}

// For a number that a double cannot hold: whether it is too large, rather than too small.
bool overflows(std::string_view whole, std::string_view fraction, std::int64_t exponent) {
  const std::size_t first = whole.find_first_not_of('0');
  if (first != whole.npos) return exponent + static_cast<std::int64_t>(whole.size() - first) > 0;
  return exponent > static_cast<std::int64_t>(fraction.find_first_not_of('0'));
}

Value signed_integer(std::uint64_t magnitude, bool is_negative) {
  if (!is_negative) return magnitude;
  if (magnitude != 0 && magnitude <= std::uint64_t{1} << 63) return static_cast<std::int64_t>(-magnitude);
  return -static_cast<double>(magnitude);
}

// `text` is what follows the sign.
ParsedNumber parse_decimal(std::string_view text, bool is_negative) {
  const char* start = text.data();
  const std::string_view whole = take_digits(text);
  take_word(text, ".");
  const std::string_view fraction = take_digits(text);
  if (whole.empty() && fraction.empty()) return {0, false};
  const std::int64_t exponent = take_exponent(text);
  double magnitude = 0;
  if (std::from_chars(start, text.data(), magnitude).ec != std::errc())
    magnitude = overflows(whole, fraction, exponent) ? infinity : 0;
  // "1e18" takes part in exact arithmetic, though the literal 1e18 does not.
  if (exponent > 0 && magnitude < two_to_64 && magnitude == std::trunc(magnitude))
    return {signed_integer(static_cast<std::uint64_t>(magnitude), is_negative), is_blank(text)};
  return {is_negative ? -magnitude : magnitude, is_blank(text)};
}

// Such as "-12.50". Its digits and its power of ten are both exact as doubles, so their quotient is rounded rightly.
std::optional<double> short_decimal(std::string_view text) {
  constexpr std::size_t most_digits = 15;
  static constexpr auto powers = [] {
    std::array<double, most_digits + 1> table{1};
    for (std::size_t index = 1; index < table.size(); ++index) table[index] = table[index - 1] * 10;
    return table;
  }();
  const bool is_negative = take_sign(text);
  if (text.size() < 2 || text.size() > most_digits + 1) return std::nullopt;
  std::int64_t digits = 0;
  const char *next = text.data(), *const end = next + text.size();
  for (; next != end && is_digit(*next); ++next) digits = digits * 10 + (*next - '0');
  if (next == end || *next != '.') return std::nullopt;
  const double divisor = powers[end - ++next];
  for (; end - next >= 2 && is_digit(next[0]) && is_digit(next[1]); next += 2)
    digits = digits * 100 + ((next[0] - '0') * 10 + (next[1] - '0'));
  if (next != end && is_digit(*next)) digits = digits * 10 + (*next++ - '0');
  if (next != end) return std::nullopt;
  const double magnitude = static_cast<double>(digits) / divisor;
  return is_negative ? -magnitude : magnitude;
}

// Most fractions that are printed have only a few decimal places, and need no rounding. Empty for any other.
std::string_view write_if_short(double real, char* buffer) {
  constexpr std::uint64_t scale = 1'000'000;
  const double size = std::fabs(real);
  const auto scaled = size >= 1e-4 && size < 1e9 ? static_cast<std::uint64_t>(std::llrint(size * scale)) : 0;
  if (static_cast<double>(scaled) / scale != size) return {};
  *buffer = '-';
  char* const point = std::to_chars(buffer + (real < 0), buffer + number_text_size / 2, scaled / scale).ptr;
  char* end = std::to_chars(point, buffer + number_text_size, scale + scaled % scale).ptr;
  *point = '.';
  while (end[-1] == '0') --end;
  return {buffer, end};
}

}  // namespace

std::string_view format_number(const Value& number, char* buffer) {
  const auto write = [buffer](auto... what) {
    return std::string_view(buffer, std::to_chars(buffer, buffer + number_text_size, what...).ptr);
  };
  if (number.is_int()) return write(number.as_int());
  if (!number.is_num()) return write(number.as_uint());
  const double real = number.as_num();
  if (std::fabs(real) < 1e15 && real == static_cast<double>(static_cast<std::int64_t>(real)))
    return write(static_cast<std::int64_t>(real));
  if (std::isfinite(real)) {
    std::string_view text = write_if_short(real, buffer);
    if (text.empty()) text = write(real, std::chars_format::general, significant_digits);
    if (const char point = decimal_point(); point != '.') std::replace(buffer, buffer + text.size(), '.', point);
    return text;
  }
  const std::string_view name = std::isnan(real) ? "NaN" : real < 0 ? "-Inf" : "Inf";
  return {buffer, name.copy(buffer, name.size())};
}

ParsedNumber parse_number(std::string_view text) {
  if (const std::optional<double> decimal = short_decimal(text)) return {*decimal};
  std::string_view body = text;
  while (!body.empty() && is_space(body[0])) body.remove_prefix(1);
  const bool is_negative = take_sign(body);
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(body.data(), body.data() + body.size(), magnitude);
  const std::string_view rest = body.substr(static_cast<std::size_t>(end - body.data()));
  if (error == std::errc() && rest.empty()) [[likely]]
    return {signed_integer(magnitude, is_negative)};
  if (rest.starts_with(',') && decimal_point() == ',')  // No locale has any other but the full stop.
    return parse_decimal(std::string(body).replace(body.size() - rest.size(), 1, "."), is_negative);
  if (body.starts_with("1.#") || body.starts_with("1#") || (rest.size() == body.size() && !body.starts_with('.')))
    return parse_non_finite(body, is_negative);
  if (error != std::errc() || rest[0] == '.' || rest[0] == 'e' || rest[0] == 'E')
    return parse_decimal(body, is_negative);
  return {signed_integer(magnitude, is_negative), is_blank(rest) || text == "0 but true"};
}

// perl saturates at the largest UInt, and then takes those bits as signed: `printf "%d", 1e20` prints -1.
std::int64_t number_to_int(const Value& number) { return static_cast<std::int64_t>(number_to_uint(number)); }

std::uint64_t number_to_uint(const Value& number) {
  if (!number.is_num()) return number.as_uint();
  const double real = number.as_num();
  if (real < 0) return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::max(real, -two_to_63)));
  if (real < two_to_64) return static_cast<std::uint64_t>(real);
  return std::isnan(real) ? 0 : std::numeric_limits<std::uint64_t>::max();
}

}  // namespace skein
