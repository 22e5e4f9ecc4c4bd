// Set algebra on sorted ranges.
#include "vm/regex/code_set.hpp"

#include <algorithm>

namespace skein::regex {

CodeSet::CodeSet(std::initializer_list<Range> ranges) {
  for (const Range& range : ranges) add(range.first, range.last);
}

bool CodeSet::contains(CodePoint character) const {
  const auto found =
      std::partition_point(ranges_.begin(), ranges_.end(), [&](const Range& range) { return range.last < character; });
  return found != ranges_.end() && found->first <= character;
}

bool CodeSet::overlaps(const CodeSet& few) const {
  return std::ranges::any_of(few.ranges_, [&](const Range& other) {
    const auto found = std::ranges::lower_bound(ranges_, other.first, {}, &Range::last);
    return found != ranges_.end() && found->first <= other.last;
  });
}

void CodeSet::add(CodePoint first, CodePoint last) {
  const auto begin =
      std::partition_point(ranges_.begin(), ranges_.end(), [&](const Range& range) { return range.last + 1 < first; });
  auto end = begin;
  for (; end != ranges_.end() && end->first <= last + 1; ++end) {
    first = std::min(first, end->first);
    last = std::max(last, end->last);
  }
  ranges_.insert(ranges_.erase(begin, end), {first, last});
}

void CodeSet::add(const CodeSet& other) {
  for (const Range& range : other.ranges_) add(range.first, range.last);
}

CodeSet CodeSet::complement() const {
  CodeSet result;
  CodePoint next = 0;
  for (const Range& range : ranges_) {
    if (range.first > next) result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= largest_code_point) result.ranges_.push_back({next, largest_code_point});
  return result;
}

CodeSet CodeSet::intersection(const CodeSet& other) const {
  CodeSet result;
  auto left = ranges_.begin();
  auto right = other.ranges_.begin();
  while (left != ranges_.end() && right != other.ranges_.end()) {
    const Range common{std::max(left->first, right->first), std::min(left->last, right->last)};
    if (common.first <= common.last) result.ranges_.push_back(common);
    ++(left->last < right->last ? left : right);
  }
  return result;
}

}  // namespace skein::regex
