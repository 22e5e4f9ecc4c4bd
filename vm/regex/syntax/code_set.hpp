// Sets of code points, as sorted ranges that neither overlap nor touch.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

namespace skein::regex {

using CodePoint = std::uint64_t;
constexpr CodePoint last_latin1 = 0xFF;
constexpr CodePoint last_unicode = 0x10FFFF;
constexpr CodePoint largest_code_point = ~CodePoint{0} >> 1;

class CodeSet {
 public:
  struct Range {
    CodePoint first, last;

    bool operator==(const Range&) const = default;
  };

  CodeSet() = default;
  CodeSet(std::initializer_list<Range> ranges);
  static CodeSet between(CodePoint first, CodePoint last) { return {Range{first, last}}; }
  static CodeSet everything() { return between(0, largest_code_point); }

  const std::vector<Range>& ranges() const { return shared_ranges_ ? *shared_ranges_ : ranges_; }
  bool empty() const { return ranges().empty(); }
  bool is_single() const { return ranges().size() == 1 && ranges()[0].first == ranges()[0].last; }
  bool contains(CodePoint character) const;
  bool overlaps(const CodeSet& few) const;
  bool exceeds(CodePoint limit) const { return !empty() && ranges().back().last > limit; }

  void add(CodePoint character) { add(character, character); }
  void add(CodePoint first, CodePoint last);
  void add(const CodeSet& other);
  void share();  // Its copies use the same memory until they are changed: for Unicode's tables.

  CodeSet complement() const;
  CodeSet intersection(const CodeSet& other) const;
  CodeSet without(const CodeSet& other) const { return intersection(other.complement()); }
  CodeSet up_to(CodePoint limit) const { return intersection(between(0, limit)); }

  bool operator==(const CodeSet& other) const { return ranges() == other.ranges(); }

 private:
  std::vector<Range> ranges_;
  std::shared_ptr<const std::vector<Range>> shared_ranges_;  // If there are any, in place of the above.
};

}  // namespace skein::regex
