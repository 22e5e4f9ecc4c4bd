// Telling which word a piece of source is. The parser asks many times for each token, so none of this calls memcmp.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "vm/base/short_bytes.hpp"

namespace skein {

// With the literal's size known, the compiler compares whole machine words.
template <std::size_t size>
[[gnu::always_inline]] inline bool operator==(std::string_view word, const char (&literal)[size]) {
  return word.size() == size - 1 && __builtin_memcmp(word.data(), literal, size - 1) == 0;
}

template <std::size_t... sizes>
[[gnu::always_inline]] inline bool is_among(std::string_view word, const char (&... literals)[sizes]) {
  return ((word == literals) || ...);
}

inline bool is_quoting_word(std::string_view word) {
  return is_among(word, "q", "qq", "qw", "qr", "qx", "m", "s", "y", "tr");
}

// A hash table, made at compile time, over an array of words or of entries that have a `name`.
template <class Entry, std::size_t count>
class WordTable {
 public:
  consteval explicit WordTable(const Entry (&entries)[count]) : entries_(entries) {
    for (std::size_t index = 0; index < count; ++index) {
      std::size_t at = home_of(name_of(entries[index]));
      while (positions_[at] != 0) at = (at + 1) % positions_.size();
      positions_[at] = static_cast<std::uint8_t>(index + 1);
    }
  }

  const Entry* find(std::string_view word) const {
    if (word.empty()) return nullptr;
    for (std::size_t at = home_of(word); positions_[at] != 0; at = (at + 1) % positions_.size())
      if (const Entry& entry = entries_[positions_[at] - 1]; same_bytes(name_of(entry), word)) return &entry;
    return nullptr;
  }

 private:
  static_assert(count < 256);
  static constexpr std::size_t buckets = 1024;

  static constexpr std::string_view name_of(const Entry& entry) {
    if constexpr (std::is_same_v<Entry, std::string_view>) return entry;
    else return entry.name;
  }
  static constexpr std::size_t home_of(std::string_view word) {
    const auto byte = [word](std::size_t index) -> std::size_t { return static_cast<unsigned char>(word[index]); };
    return (byte(0) * 181 + byte(word.size() / 2) * 31 + byte(word.size() - 1) * 7 + word.size() * 67) % buckets;
  }

  const Entry* entries_;
  std::array<std::uint8_t, buckets> positions_{};  // Of entries, plus one. Zero is an empty bucket.
};

}  // namespace skein
