#include "runtime/modules/bundled/encode/corrections.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "vm/base/utf8.hpp"

namespace skein::encode {
namespace {

struct Row {
  std::string_view encoding, entries;
};

constexpr Row rows[] = {
#define CORRECTIONS(encoding, entries) {encoding, entries},
#include "runtime/modules/bundled/encode/charset_corrections.def"
#undef CORRECTIONS
};

std::optional<std::uint32_t> take_number(std::string_view& text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, 16);
  text.remove_prefix(end - text.begin());
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

char take_mark(std::string_view& text) {
  const char mark = text.empty() ? ' ' : text[0];
  text.remove_prefix(!text.empty());
  return mark;
}

std::string bytes_of(std::uint32_t code) {
  std::string bytes;
  do bytes.insert(bytes.begin(), static_cast<char>(code));
  while (code >>= 8);
  return bytes;
}

void add_entry(std::string_view& text, Corrections& corrections) {
  const std::optional<std::uint32_t> code = take_number(text);
  const char direction = take_mark(text);
  const std::optional<std::uint32_t> character = take_number(text);
  std::uint32_t count = 1;
  if (take_mark(text) == '*') {
    count = take_number(text).value_or(1);
    take_mark(text);
  }
  for (std::uint32_t step = 0; step < count; ++step) {
    const std::string bytes = code ? bytes_of(*code + step) : "";
    std::string encoded_character;
    if (character) utf8::append(encoded_character, *character + step);
    if (direction != '<') corrections.decoded[bytes] = encoded_character;
    if (direction != '>' && character) corrections.encoded[*character + step] = bytes;
  }
}

}  // namespace

Corrections::Corrections(std::string_view encoding) {
  for (const Row& row : rows)
    if (row.encoding == encoding)
      for (std::string_view text = row.entries; !text.empty();) add_entry(text, *this);
}

bool Corrections::touches_ascii() const {
  return std::ranges::any_of(encoded, [](const auto& entry) { return entry.first < 0x80; });
}

}  // namespace skein::encode
