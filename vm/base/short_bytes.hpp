// Copying and comparing bytes. Most Perl strings are so short that calling memcpy or memcmp costs more than the work,
// so up to 16 bytes are done as two overlapping words.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace skein {

template <class Word>
[[gnu::always_inline]] inline Word read_word(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The two ranges must not overlap.
[[gnu::always_inline]] inline void copy_bytes(char* to, const char* from, std::size_t size) {
  const auto copy_ends = [&](std::size_t width) __attribute__((always_inline)) {
    std::memcpy(to, from, width);
    std::memcpy(to + size - width, from + size - width, width);
  };
  if (size > 16) std::memcpy(to, from, size);
  else if (size >= 8) copy_ends(8);
  else if (size >= 4) copy_ends(4);
  else if (size > 0) to[0] = from[0], to[size / 2] = from[size / 2], to[size - 1] = from[size - 1];
}

[[gnu::always_inline]] inline bool same_bytes(std::string_view left, std::string_view right) {
  const std::size_t size = left.size();
  const char *x = left.data(), *y = right.data();
  const auto same_ends = [&]<class Word>(Word) __attribute__((always_inline)) {
    const std::size_t last = size - sizeof(Word);
    return ((read_word<Word>(x) ^ read_word<Word>(y)) | (read_word<Word>(x + last) ^ read_word<Word>(y + last))) == 0;
  };
  if (size != right.size()) return false;
  if (size < 4) return size == 0 || (x[0] == y[0] && x[size / 2] == y[size / 2] && x[size - 1] == y[size - 1]);
  if (size < 8) return same_ends(std::uint32_t{});
  return size <= 16 ? same_ends(std::uint64_t{}) : std::memcmp(x, y, size) == 0;
}

}  // namespace skein
