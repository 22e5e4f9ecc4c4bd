#include "vm/base/utf8.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace skein::utf8 {
namespace {

std::size_t encoded_size(std::uint64_t code_point) {
  if (code_point < 0x80) return 1;
  for (std::size_t size = 2; size <= 7; ++size)
    if (code_point < std::uint64_t{1} << (5 * size + 1)) return size;
  return max_sequence;
}

}  // namespace

std::size_t sequence_size(char lead) {
  const int ones = std::countl_one(static_cast<unsigned char>(lead));
  return ones == 8 ? max_sequence : std::max(ones, 1);
}

std::size_t encode(std::uint64_t code_point, char* out) {
  const std::size_t size = encoded_size(code_point);
  for (std::size_t index = size - 1; index > 0; --index, code_point >>= 6)
    out[index] = static_cast<char>(0x80 | (code_point & 0x3F));
  const unsigned marker = size == 1 ? 0 : 0xFF00U >> std::min<std::size_t>(size, 8);
  out[0] = static_cast<char>(marker | code_point);
  return size;
}

void append(std::string& out, std::uint64_t code_point) {
  std::array<char, max_sequence> bytes{};
  out.append(bytes.data(), encode(code_point, bytes.data()));
}

std::uint64_t decode(std::string_view bytes, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(bytes[at]);
  const std::size_t size = sequence_size(bytes[at++]);
  if (size == 1 || size - 1 > bytes.size() - at) return lead;
  std::uint64_t code_point = lead & (0x7FU >> std::min<std::size_t>(size, 7));
  for (const char byte : bytes.substr(at, size - 1)) {
    if (!is_continuation(byte)) return lead;
    code_point = code_point << 6 | (byte & 0x3F);
  }
  at += size - 1;
  return code_point;
}

bool is_ascii(std::string_view bytes) {
  std::uint64_t seen = 0;
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, bytes.data() + at, sizeof word);
    seen |= word;
  }
  for (; at < bytes.size(); ++at) seen |= static_cast<unsigned char>(bytes[at]);
  return (seen & 0x8080808080808080) == 0;
}

bool is_valid(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t start = at;
    if (encoded_size(decode(bytes, at)) != at - start) return false;
    if (at - start == max_sequence && bytes.substr(start + 1, 2) > "\x80\x87") return false;  // More than 63 bits.
  }
  return true;
}

std::size_t length(std::string_view bytes) {
  return bytes.size() - std::count_if(bytes.begin(), bytes.end(), is_continuation);
}

std::string from_latin1(std::string_view bytes) {
  std::string out;
  out.reserve(bytes.size());
  for (const char byte : bytes) append(out, static_cast<unsigned char>(byte));
  return out;
}

std::size_t valid_unicode_size(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto lead = static_cast<unsigned char>(bytes[at]);
    if (lead < 0x80) continue;
    const std::size_t following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    if (lead < 0xC2 || lead > 0xF4 || following >= bytes.size() - at) return at;
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    const bool is_overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    if (is_overlong || (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F)) return at;
    for (std::size_t index = 1; index <= following; ++index)
      if (!is_continuation(bytes[at + index])) return at;
    at += following;
  }
  return bytes.size();
}

}  // namespace skein::utf8
