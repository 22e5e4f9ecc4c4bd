// No work whose length the script controls runs without safepoints. A unit of work is about as long as a call or a
// backward jump, which are charged to the same budget.
//
// When the budget has run out, a safepoint does the async check. That may run a signal's handler, throw Unwinding, or
// park the thread while others run. So put one only where Perl could run anyway, hold only what is counted across it,
// and read that again.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "vm/base/heap.hpp"

namespace skein {

// Work that is shorter than this is only charged, so a small op is never divided.
constexpr std::size_t undivided_work = 4096;
// For work as quick as copying or comparing bytes.
constexpr std::size_t bytes_per_unit = 32;

[[gnu::always_inline]] inline void safepoint(std::int32_t work) {
  if ((heap().budget -= work) <= 0) [[unlikely]]
    heap().pass_safepoint();
}

// Brings the next check nearer, and does not stop.
[[gnu::always_inline]] inline void charge(std::size_t work) { heap().charge(work); }

// For a loop: call `step` in each round.
class Pace {
 public:
  Pace() = default;
  Pace(const Pace&) = delete;
  Pace& operator=(const Pace&) = delete;
  [[gnu::always_inline]] ~Pace() {
    if (left_ < static_cast<std::ptrdiff_t>(undivided_work - negligible)) [[unlikely]]
      charge(undivided_work - static_cast<std::size_t>(left_));
  }

  [[gnu::always_inline]] void step(std::size_t work = 1) {
    if ((left_ -= static_cast<std::ptrdiff_t>(work)) > 0) [[likely]]
      return;
    const std::ptrdiff_t done = stride - std::exchange(left_, stride);
    safepoint(static_cast<std::int32_t>(std::min<std::ptrdiff_t>(done, undivided_work)));
  }

 private:
  static constexpr std::ptrdiff_t stride = 256, negligible = 16;
  std::ptrdiff_t left_ = undivided_work;
};

// For a range-based loop over items that no other thread can move.
template <class Item>
class Paced {
 public:
  explicit Paced(std::span<Item> items) : at_(items.data()), end_(at_ + items.size()) {}

  struct Iterator {
    Item& operator*() const { return *paced.at_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return paced.at_ == paced.end_; }
    [[gnu::always_inline]] void operator++() {
      ++paced.at_;
      paced.pace_.step();
    }
    Paced& paced;
  };
  Iterator begin() { return {*this}; }
  std::default_sentinel_t end() const { return {}; }

 private:
  Item *at_, *end_;
  Pace pace_;
};

template <class Items>
auto paced(const Items& items) {
  return Paced(std::span(items.begin(), items.end()));
}

// For an inner loop that is too tight for a Pace, or a library's: calls `visit(start, end)` for each piece of 0..size.
// A piece is `undivided_work` units of so many items.
template <std::size_t ItemsPerUnit = 1, class Visitor>
[[gnu::always_inline]] inline void in_pieces(std::size_t size, const Visitor& visit) {
  constexpr std::size_t piece = undivided_work * ItemsPerUnit, negligible = 16 * ItemsPerUnit;
  for (std::size_t start = 0;; start += piece) {
    const std::size_t end = std::min(size, start + piece);
    visit(start, end);
    if (end == size) break;
    safepoint(undivided_work);
  }
  if (size > negligible) charge(size / ItemsPerUnit);
}

template <std::size_t BytesPerUnit = bytes_per_unit, class Visitor>
[[gnu::always_inline]] inline void in_pieces(std::string_view bytes, const Visitor& visit) {
  in_pieces<BytesPerUnit>(bytes.size(), [&](std::size_t start, std::size_t end) __attribute__((always_inline)) {
    visit(std::string_view(bytes.data() + start, end - start));
  });
}

}  // namespace skein
