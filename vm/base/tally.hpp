// Memory that does not come from an instance's Heap, but counts as its own, towards its limit, while the Tally lasts.
#pragma once

#include "vm/base/heap.hpp"

namespace skein {

class Tally {
 public:
  Tally() = default;
  ~Tally() {
    if (size_) heap().bytes_ -= size_;
  }
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;

  // It fails as an allocation of that size would.
  void add(std::size_t size) {
    heap().prepare_to_grow(size);
    heap().bytes_ += size;
    size_ += size;
  }

 private:
  std::size_t size_ = 0;
};

}  // namespace skein
