// A set of tags: those that a slot has been seen to hold, or those that it can hold at some point of the code.
#pragma once

#include "vm/object/scalar.hpp"

namespace skein::jit {

class Tags {
 public:
  constexpr Tags() = default;
  constexpr Tags(Tag tag) : mask_(1U << static_cast<unsigned>(tag)) {}
  static constexpr Tags from(Tag first, Tag last) { return Tags(2 * Tags(last).mask_ - Tags(first).mask_); }

  constexpr Tags operator|(Tags other) const { return Tags(mask_ | other.mask_); }
  constexpr Tags operator&(Tags other) const { return Tags(mask_ & other.mask_); }
  constexpr Tags operator-(Tags other) const { return Tags(mask_ & ~other.mask_); }
  constexpr Tags& operator|=(Tags other) { return *this = *this | other; }
  constexpr bool operator==(const Tags&) const = default;

  constexpr bool empty() const { return mask_ == 0; }
  constexpr bool meets(Tags other) const { return mask_ & other.mask_; }
  constexpr bool within(Tags other) const { return (*this - other).empty(); }
  constexpr bool is_single() const { return std::has_single_bit(mask_); }
  constexpr Tag first() const { return static_cast<Tag>(std::countr_zero(mask_)); }
  constexpr Tag last() const { return static_cast<Tag>(std::bit_width(mask_) - 1); }
  constexpr std::uint32_t mask() const { return mask_; }

 private:
  constexpr explicit Tags(std::uint32_t mask) : mask_(mask) {}

  std::uint32_t mask_ = 0;
};

namespace tags {
constexpr Tags any = Tags::from(Tag::Undef, Tag::ObjectRef);
constexpr Tags counted = Tags::from(Tag::Str, Tag::ObjectRef);
constexpr Tags uncounted = any - counted;
constexpr Tags undefined = Tags::from(Tag::Undef, Tag::Absent);
constexpr Tags whole = Tags::from(Tag::Bool, Tag::UInt);
constexpr Tags numbers = Tags(Tag::Int) | Tag::Num;
constexpr Tags strings = Tags::from(Tag::Str, Tag::NumericStr);
constexpr Tags references = Tags::from(Tag::ScalarRef, Tag::ObjectRef);
constexpr Tags plain = any - Tag::Absent - Tag::Place - Tag::ElementPlace - Tag::Magic - Tag::Box - Tag::Spread;
}  // namespace tags

// What has been seen in one slot.
struct Shape {
  void note(const Value& slot) {
    outer |= slot.tag();
    inner |= peek(slot).tag();
  }
  bool operator==(const Shape&) const = default;

  Tags outer;
  Tags inner;  // Through its box, if it had one.
};

}  // namespace skein::jit
