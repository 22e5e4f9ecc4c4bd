// A stable merge sort, which stays in bounds whatever the comparison answers.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/base/safepoint.hpp"

namespace skein {

constexpr std::size_t shortest_paced_merge = 512;

template <class Item, class IsAfter>
void merge_in_pieces(Item* items, Item* spare, std::size_t size, const IsAfter& is_after) {
  const std::size_t half = size / 2;
  const auto copy = [](const Item* from, std::size_t count, Item* to) {
    in_pieces<4>(count, [&](std::size_t start, std::size_t end) { std::copy(from + start, from + end, to + start); });
  };
  copy(items, half, spare);
  const Item *left = spare, *right = items + half;
  Item* out = items;
  while (const std::size_t steps = std::min<std::size_t>(std::min(spare + half - left, items + size - right), 1024)) {
    for (const Item* const end = out + steps; out != end;) {
      const bool takes_right = is_after(*left, *right);
      *out++ = *(takes_right ? right : left);
      right += takes_right;
      left += !takes_right;
    }
    size > undivided_work / 4 ? safepoint(static_cast<std::int32_t>(4 * steps)) : charge(4 * steps);
  }
  copy(left, spare + half - left, out);
}

// `is_after(x, y)` says that x belongs after y. It has safepoints, so the items must be the caller's own.
template <class Item, class IsAfter>
void merge_sort(Item* items, Item* spare, std::size_t size, const IsAfter& is_after) {
  if (size < 2) return;
  const std::size_t half = size / 2;
  merge_sort(items, spare, half, is_after);
  merge_sort(items + half, spare, size - half, is_after);
  constexpr std::size_t worth_checking = 16;
  if (size >= worth_checking && !is_after(items[half - 1], items[half]))
    return size > undivided_work ? safepoint(undivided_work) : void();
  if (size > shortest_paced_merge) return merge_in_pieces(items, spare, size, is_after);
  std::copy_n(items, half, spare);
  const Item *left = spare, *right = items + half;
  Item* out = items;
  // It has no branch on the answer, which cannot be predicted.
  while (left < spare + half && right < items + size) {
    const bool takes_right = is_after(*left, *right);
    *out++ = *(takes_right ? right : left);
    right += takes_right;
    left += !takes_right;
  }
  std::copy(left, static_cast<const Item*>(spare + half), out);
}

template <class Item, class IsAfter>
void merge_sort(std::vector<Item>& items, const IsAfter& is_after) {
  const auto spare = std::make_unique_for_overwrite<Item[]>(items.size() / 2);
  merge_sort(items.data(), spare.get(), items.size(), is_after);
  charge(items.size());
}

}  // namespace skein
