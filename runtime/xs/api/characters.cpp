// UTF-8, and the classes and cases of characters.
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/syntax/named_classes.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

std::string_view between(const U8* start, const U8* end) {
  return {reinterpret_cast<const char*>(start), static_cast<std::size_t>(std::max(end, start) - start)};
}

// A size of zero means a C string.
std::string_view sized(const U8* bytes, STRLEN size) {
  return between(bytes, bytes + (size ? size : std::strlen(reinterpret_cast<const char*>(bytes))));
}

bool is_disallowed(UV character, U32 flags) {
  return (flags & UTF8_DISALLOW_SURROGATE && unicode::is_surrogate(character)) ||
         (flags & UTF8_DISALLOW_NONCHAR && unicode::is_noncharacter(character)) ||
         (flags & UTF8_DISALLOW_SUPER && character > unicode::last_code_point) ||
         (flags & UTF8_DISALLOW_PERL_EXTENDED && character > 0x7FFFFFFF);
}

// The size of the first character, or zero if it is malformed or not allowed.
std::size_t read_character(std::string_view text, U32 flags, UV& character) {
  if (text.empty()) return 0;
  const std::size_t size = utf8::sequence_size(text[0]);
  if (size > text.size() || !utf8::is_valid(text.substr(0, size))) return 0;
  std::size_t at = 0;
  character = utf8::decode(text, at);
  return is_disallowed(character, flags) ? 0 : size;
}

U8* saved(std::string_view bytes, STRLEN* size) {
  *size = bytes.size();
  return reinterpret_cast<U8*>(savepvn(bytes.data(), bytes.size()));
}

Ref<String> narrowed(const U8* bytes, STRLEN size) {
  const std::string_view text = between(bytes, bytes + size);
  return utf8::is_valid(text) ? downgraded(*String::make(text, Encoding::Utf8)) : nullptr;
}

}  // namespace

XS_API U8* uvchr_to_utf8(U8* out, UV character) noexcept {
  return out + utf8::encode(character, reinterpret_cast<char*>(out));
}

XS_API STRLEN skein_encoded_size(UV character) noexcept {
  std::array<char, utf8::max_sequence> bytes;
  return utf8::encode(character, bytes.data());
}

XS_API UV utf8n_to_uvchr(const U8* bytes, STRLEN available, STRLEN* used, U32 flags) {
  const std::string_view text = between(bytes, bytes + available);
  UV character = 0;
  std::size_t size = read_character(text, flags, character);
  if (size > 0 || flags & UTF8_CHECK_ONLY) {
    if (used) *used = size > 0 ? size : SIZE_MAX;
    return size > 0 ? character : 0;
  }
  for (size = !text.empty();
       size < text.size() && size < utf8::sequence_size(text[0]) && utf8::is_continuation(text[size]);)
    ++size;
  if (used) *used = size;
  if (flags & UTF8_ALLOW_ANY) return 0xFFFD;
  if (!is_silenced())
    in_perl([] { warn_by_default(Warning::Utf8, "Malformed UTF-8 character in " + current_operation()); });
  return 0;
}

XS_API UV utf8_to_uvchr_buf(const U8* bytes, const U8* end, STRLEN* used) {
  UV character = 0;
  if (const std::size_t size = read_character(between(bytes, end), 0, character))
    return used && (*used = size), character;
  character = utf8n_to_uvchr(bytes, between(bytes, end).size(), used,
                             ckwarn_d(static_cast<U32>(Warning::Utf8)) ? 0 : UTF8_ALLOW_ANY);
  if (character == 0 && used) *used = SIZE_MAX;
  return character;
}

XS_API STRLEN isUTF8_CHAR_flags(const U8* bytes, const U8* end, U32 flags) noexcept {
  UV character = 0;
  return read_character(between(bytes, end), flags, character);
}

XS_API bool is_utf8_string_loclen_flags(const U8* bytes, STRLEN size, const U8** end, STRLEN* length,
                                        U32 flags) noexcept {
  const std::string_view text = sized(bytes, size);
  if (!flags && !end && !length) return utf8::is_valid(text);
  std::size_t at = 0, count = 0;
  UV character = 0;
  for (std::size_t step; (step = read_character(text.substr(at), flags, character)) > 0; at += step) ++count;
  if (end) *end = bytes + at;
  if (length) *length = count;
  return at == text.size();
}

XS_API bool is_utf8_invariant_string_loc(const U8* bytes, STRLEN size, const U8** first_other) noexcept {
  const std::string_view text = sized(bytes, size);
  if (utf8::is_ascii(text)) return true;
  if (first_other) *first_other = std::find_if(bytes, bytes + text.size(), [](U8 byte) { return byte > 127; });
  return false;
}

XS_API STRLEN utf8_length(const U8* bytes, const U8* end) noexcept { return utf8::length(between(bytes, end)); }

XS_API IV utf8_distance(const U8* to, const U8* from) noexcept {
  return static_cast<IV>(utf8_length(from, to)) - static_cast<IV>(utf8_length(to, from));
}

// Null bounds are none.
XS_API U8* utf8_hop_safe(const U8* at, ssize_t count, const U8* start, const U8* end) noexcept {
  for (; count > 0 && at != end; --count) {
    at += utf8::sequence_size(static_cast<char>(*at));
    if (end) at = std::min(at, end);
  }
  for (; count < 0 && at != start; ++count) {
    do --at;
    while (at != start && utf8::is_continuation(static_cast<char>(*at)));
  }
  return const_cast<U8*>(at);
}

XS_API U8* bytes_to_utf8(const U8* bytes, STRLEN* size) {
  return saved(utf8::from_latin1(between(bytes, bytes + *size)), size);
}

XS_API U8* bytes_from_utf8(const U8* bytes, STRLEN* size, bool* is_utf8) {
  const Ref<String> narrow = *is_utf8 ? narrowed(bytes, *size) : nullptr;
  if (!narrow) return const_cast<U8*>(bytes);
  *is_utf8 = false;
  return saved(narrow->view(), size);
}

XS_API U8* utf8_to_bytes(U8* bytes, STRLEN* size) {
  const Ref<String> narrow = narrowed(bytes, *size);
  if (narrow && narrow->size() < *size) std::memcpy(bytes, narrow->data(), narrow->size() + 1);
  *size = narrow ? narrow->size() : SIZE_MAX;
  return narrow ? bytes : nullptr;
}

XS_API int bytes_cmp_utf8(const U8* bytes, STRLEN size, const U8* wide, STRLEN wide_size) {
  return compare({between(bytes, bytes + size)}, {between(wide, wide + wide_size), Encoding::Utf8});
}

// The classes are numbered as in characters.h.
XS_API bool skein_is_member(UV character, int class_number) {
  constexpr int identifier_start = 14, identifier_continue = 15;
  if (class_number == identifier_start) return unicode::is_identifier_start(character);
  if (class_number == identifier_continue) return unicode::is_identifier_continue(character);
  const auto name = static_cast<regex::NamedClass>(class_number);
  return (character < 256 ? regex::latin1_members(name) : regex::unicode_members(name)).contains(character);
}

XS_API UV skein_change_case(UV character, U8* out, STRLEN* size, int wanted) {
  const unicode::CaseMapping mapping = unicode::map_case(static_cast<unicode::Case>(wanted), character);
  U8* end = out;
  for (const std::uint64_t mapped : mapping) end = uvchr_to_utf8(end, mapped);
  if (size) *size = end - out;
  return *mapping.begin();
}

XS_API I32 foldEQ(const char* left, const char* right, I32 size) noexcept {
  const auto lower = [](char byte) { return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte; };
  return std::equal(left, left + size, right, [&](char one, char other) { return lower(one) == lower(other); });
}

}  // namespace skein::xs
