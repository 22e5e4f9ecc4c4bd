// Perl's UTF-8, which also encodes surrogates and code points of up to 63 bits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace skein::utf8 {

constexpr std::size_t max_sequence = 13;

inline bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
std::size_t sequence_size(char lead);

// Writes at most max_sequence bytes and returns how many.
std::size_t encode(std::uint64_t code_point, char* out);
void append(std::string& out, std::uint64_t code_point);

// Reads the character at `at` and steps past it. A malformed byte is read as itself.
std::uint64_t decode(std::string_view bytes, std::size_t& at);

bool is_ascii(std::string_view bytes);
bool is_valid(std::string_view bytes);
// How many bytes at the front are well formed, and neither surrogates nor beyond Unicode.
std::size_t valid_unicode_size(std::string_view bytes);
std::size_t length(std::string_view bytes);
std::string from_latin1(std::string_view bytes);

}  // namespace skein::utf8
