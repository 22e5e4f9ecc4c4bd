// Set algebra on sorted ranges.
#include "vm/regex/syntax/code_set.hpp"

#include <algorithm>
#include <utility>

namespace skein::regex {

CodeSet::CodeSet(std::initializer_list<Range> ranges) {
  ranges_.reserve(ranges.size());
  for (const Range& range : ranges) add(range.first, range.last);
}

bool CodeSet::contains(CodePoint character) const {
  const auto found = std::partition_point(ranges().begin(), ranges().end(),
                                          [&](const Range& range) { return range.last < character; });
  return found != ranges().end() && found->first <= character;
}

bool CodeSet::overlaps(const CodeSet& few) const {
  return std::ranges::any_of(few.ranges(), [&](const Range& other) {
    const auto found = std::ranges::lower_bound(ranges(), other.first, {}, &Range::last);
    return found != ranges().end() && found->first <= other.last;
  });
}

void CodeSet::add(CodePoint first, CodePoint last) {
  if (shared_ranges_) ranges_ = *std::exchange(shared_ranges_, nullptr);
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
  if (empty()) return void(*this = other);
  for (const Range& range : other.ranges()) add(range.first, range.last);
}

void CodeSet::share() {
  if (!shared_ranges_) shared_ranges_ = std::make_shared<std::vector<Range>>(std::exchange(ranges_, {}));
}

CodeSet CodeSet::complement() const {
  CodeSet result;
  CodePoint next = 0;
  for (const Range& range : ranges()) {
    if (range.first > next) result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= largest_code_point) result.ranges_.push_back({next, largest_code_point});
  return result;
}

CodeSet CodeSet::intersection(const CodeSet& other) const {
  CodeSet result;
  auto left = ranges().begin();
  auto right = other.ranges().begin();
  while (left != ranges().end() && right != other.ranges().end()) {
    const Range common{std::max(left->first, right->first), std::min(left->last, right->last)};
    if (common.first <= common.last) result.ranges_.push_back(common);
    ++(left->last < right->last ? left : right);
  }
  return result;
}

}  // namespace skein::regex
