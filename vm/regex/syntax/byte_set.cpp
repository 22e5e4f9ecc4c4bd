// A set that is a few ranges, as nearly all classes are, is tested with vector comparisons.
#include "vm/regex/syntax/byte_set.hpp"

#include <bit>
#include <cstring>

namespace skein::regex {

namespace {

using Vector = unsigned char __attribute__((vector_size(16)));

Vector load_vector(const char* bytes) {
  Vector vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

// Stops at the start of the first block that has a byte outside the ranges, or that is not whole.
template <std::size_t count>
std::size_t skip_blocks(const auto& ranges, std::string_view text, std::size_t at) {
  constexpr std::size_t vectors_in_block = 4, block_size = vectors_in_block * sizeof(Vector);
  for (; at + block_size <= text.size(); at += block_size) {
    Vector are_members = ~Vector{};
#pragma GCC unroll 4
    for (std::size_t part = 0; part < vectors_in_block; ++part) {
      const Vector bytes = load_vector(text.data() + at + part * sizeof(Vector));
      Vector in_any{};
#pragma GCC unroll 4
      for (std::size_t index = 0; index < count; ++index)
        in_any |= std::bit_cast<Vector>(bytes - ranges[index].first <= ranges[index].extent);
      are_members &= in_any;
    }
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(are_members);
    if (~(halves[0] & halves[1]) != 0) break;
  }
  return at;
}

}  // namespace

ByteSet::ByteSet(const CodeSet& members) {
  for (const CodeSet::Range& range : members.ranges()) {
    if (range.first > last_latin1) break;
    const std::size_t count = std::min(range.last, last_latin1) - range.first + 1;
    std::fill_n(members_.begin() + range.first, count, true);
    size_ += count;
    if (range_count_ < ranges_.size())
      ranges_[range_count_] = {static_cast<unsigned char>(range.first), static_cast<unsigned char>(count - 1)};
    ++range_count_;
  }
}

std::size_t ByteSet::end_of_long_run(std::string_view text, std::size_t start) const {
  if (size_ == members_.size()) return text.size();
  if (size_ == members_.size() - 1) {
    const auto only_other = static_cast<char>(ranges_[0].first > 0 ? 0 : ranges_[0].extent + 1);
    return std::min(text.find(only_other, start), text.size());
  }
  switch (range_count_) {
    case 1: start = skip_blocks<1>(ranges_, text, start); break;
    case 2: start = skip_blocks<2>(ranges_, text, start); break;
    case 3: start = skip_blocks<3>(ranges_, text, start); break;
    case 4: start = skip_blocks<4>(ranges_, text, start); break;
    default: break;
  }
  while (start < text.size() && contains(text[start])) ++start;
  return start;
}

}  // namespace skein::regex
