// Reading numbers, random numbers, and pack.
#include <charconv>
#include <cmath>
#include <cstring>
#include <random>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "vm/object/convert.hpp"
#include "vm/semantics/pack.hpp"
#include "xs_functions.hpp"

namespace skein::xs {

XS_API int grok_number_flags(const char* bytes, STRLEN size, UV* whole_part, U32 flags) {
  std::string_view text(bytes, size);
  const ParsedNumber parsed = parse_number(text);
  if (!parsed.is_clean && !(flags & PERL_SCAN_TRAILING)) return 0;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\r\f\v"), size));
  int found = (text.starts_with('-') ? IS_NUMBER_NEG : 0) | (parsed.is_clean ? 0 : IS_NUMBER_TRAILING);
  text.remove_prefix(text.starts_with('-') || text.starts_with('+'));
  UV whole = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), whole);
  if (error == std::errc::invalid_argument && !text.starts_with('.')) {
    const double special = number_to_double(parsed.value);
    if (std::isfinite(special)) return 0;
    return std::isnan(special) ? IS_NUMBER_NAN | IS_NUMBER_NOT_INT : found | IS_NUMBER_INFINITY | IS_NUMBER_NOT_INT;
  }
  if (whole_part) *whole_part = whole;
  std::string_view tail(rest, text.end());
  if (tail.starts_with('.')) found |= IS_NUMBER_NOT_INT;
  tail.remove_prefix(std::min(tail.find_first_not_of(".0123456789"), tail.size()));
  if (parsed.is_clean && (tail.starts_with('e') || tail.starts_with('E'))) return found | IS_NUMBER_NOT_INT;
  if (error == std::errc::result_out_of_range) return found | IS_NUMBER_GREATER_THAN_UV_MAX;

  return found | IS_NUMBER_IN_UV;
}

XS_API bool grok_atoUV(const char* text, UV* number, const char** end) noexcept {
  const char* limit = end && *end ? *end : text + std::strlen(text);
  const auto [rest, error] = std::from_chars(text, limit, *number);
  if (error != std::errc() || (text[0] == '0' && rest > text + 1) || (!end && rest != limit)) return false;
  if (end) *end = rest;
  return true;
}

// Digits of so many bits each.
XS_API UV skein_grok_digits(const char* bytes, STRLEN* size, I32* flags, NV* large, int bits) noexcept {
  const std::string_view text(bytes, *size);
  const auto digit_at = [&](std::size_t at) {
    const std::size_t digit = at < text.size()
                                  ? std::string_view("0123456789abcdef").find(static_cast<char>(std::tolower(text[at])))
                                  : SIZE_MAX;
    return digit < 1U << bits ? static_cast<int>(digit) : -1;
  };
  std::size_t at = 0;
  if (const std::size_t letter = text.starts_with('0'); !(*flags & PERL_SCAN_DISALLOW_PREFIX) && letter < text.size() &&
                                                        (text[letter] | 32) == (bits == 1   ? 'b'
                                                                                : bits == 3 ? 'o'
                                                                                            : 'x'))
    at = letter + 1;
  UV number = 0;
  NV approximation = 0;
  bool overflows = false;
  for (;; ++at) {
    if (*flags & PERL_SCAN_ALLOW_UNDERSCORES && at < text.size() && text[at] == '_' && digit_at(at + 1) >= 0) ++at;
    if (digit_at(at) < 0) break;
    overflows = overflows || number >> (64 - bits);
    number = number << bits | digit_at(at);
    approximation = approximation * (1 << bits) + digit_at(at);
  }
  *size = at;
  *flags = overflows ? PERL_SCAN_GREATER_THAN_UV_MAX : 0;
  if (overflows && large) *large = approximation;
  return overflows ? ~UV{0} : number;
}

XS_API NV skein_scan_digits(const char* bytes, STRLEN size, STRLEN* used, int bits) noexcept {
  I32 flags = *used ? PERL_SCAN_ALLOW_UNDERSCORES : 0;
  NV large = 0;
  const UV number = skein_grok_digits(bytes, &(*used = size), &flags, &large, bits);
  return flags & PERL_SCAN_GREATER_THAN_UV_MAX ? large : static_cast<NV>(number);
}

XS_API NV my_atof(const char* text) { return number_to_double(parse_number(text).value); }

XS_API NV skein_random() { return to_double(call_builtin("rand", {}, Want::Scalar).back()); }
XS_API void skein_seed_random(UV seed) { call_builtin("srand", List{seed}, Want::Void); }
XS_API U32 Perl_seed() { return std::random_device()(); }

XS_API void packlist(SV* into, const char* layout, const char* layout_end, SV** first, SV** end) {
  List values;
  for (SV* sv : std::span(first, end)) values.push(value_of(sv));
  const Ref<String> packed = in_perl([&] { return pack(*String::make(std::string_view(layout, layout_end)), values); });
  sv_catsv_flags(into, mortal(new_scalar(packed)), 0);
}

XS_API ssize_t unpackstring(const char* layout, const char* layout_end, const char* data, const char* end,
                            U32 /*flags*/) {
  List values = in_perl([&] {
    return unpack(*String::make(std::string_view(layout, layout_end)), *String::make(std::string_view(data, end)));
  });
  for (Value& value : values) Activation::current().push(mortal(new_scalar(std::move(value))));
  return static_cast<ssize_t>(values.size());
}

// As "%.*g".
XS_API char* skein_format_number(NV number, int digits, char* out) noexcept {
  constexpr int most_besides_digits = 8;
  *std::to_chars(out, out + std::max(digits, 1) + most_besides_digits, number, std::chars_format::general, digits).ptr =
      '\0';
  return out;
}

}  // namespace skein::xs
