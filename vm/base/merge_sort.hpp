// A stable merge sort, which stays in bounds whatever the comparison answers.
#pragma once

#include <algorithm>
#include <vector>

namespace skein::op {

// `is_after(x, y)` says that x belongs after y.
template <class Item, class IsAfter>
void merge_sort(Item* items, Item* spare, std::size_t size, const IsAfter& is_after) {
  if (size < 2) return;
  const std::size_t half = size / 2;
  merge_sort(items, spare, half, is_after);
  merge_sort(items + half, spare, size - half, is_after);
  constexpr std::size_t worth_checking = 16;
  if (size >= worth_checking && !is_after(items[half - 1], items[half])) return;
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
  std::vector<Item> spare(items.size() / 2);
  merge_sort(items.data(), spare.data(), items.size(), is_after);
}

}  // namespace skein::op
