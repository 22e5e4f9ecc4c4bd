// Standard containers whose memory is the running instance's, for small ones that come and go by the thousand. A block
// from the Heap costs a tenth of one from malloc.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "vm/base/heap.hpp"

namespace skein {

template <class T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <class Other>
  PoolAllocator(const PoolAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(heap().allocate(count * item_size())); }
  void deallocate(T* items, std::size_t count) { heap().free(items, count * item_size()); }
  bool operator==(const PoolAllocator&) const = default;

 private:
  static constexpr std::size_t item_size() { return sizeof(T); }  // NOLINT(bugprone-sizeof-expression): T may point.
};

template <class T>
using PooledVector = std::vector<T, PoolAllocator<T>>;
template <class T>
using PooledDeque = std::deque<T, PoolAllocator<T>>;
template <class Key, class T>
using PooledMap =
    std::unordered_map<Key, T, std::hash<Key>, std::equal_to<Key>, PoolAllocator<std::pair<const Key, T>>>;

}  // namespace skein
