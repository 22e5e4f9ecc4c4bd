// A set of bytes that can find the end of a long run of its members many bytes at a time.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "vm/regex/syntax/code_set.hpp"

namespace skein::regex {

class ByteSet {
 public:
  ByteSet() = default;
  explicit ByteSet(const CodeSet& members);  // Those that are not beyond Latin-1.

  bool contains(unsigned char byte) const { return members_[byte]; }

  // The offset of the first byte from `start` on that is not a member, or the size of `text`.
  [[gnu::always_inline]] std::size_t end_of_run(std::string_view text, std::size_t start) const {
    constexpr std::size_t longest_short_run = 32;
    for (const std::size_t limit = std::min(text.size(), start + longest_short_run); start < limit; ++start)
      if (!contains(text[start])) return start;
    return start == text.size() ? start : end_of_long_run(text, start);
  }

 private:
  struct Range {
    unsigned char first, extent;
  };

  std::size_t end_of_long_run(std::string_view text, std::size_t start) const;

  std::array<bool, 256> members_{};
  std::array<Range, 4> ranges_{};  // The first few.
  std::size_t range_count_ = 0;    // Of all.
  std::size_t size_ = 0;
};

}  // namespace skein::regex
