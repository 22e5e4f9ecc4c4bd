// What heap.cpp and heap_sweep.cpp share.
#pragma once

#include <vector>

#include "vm/base/heap.hpp"

namespace skein {

struct alignas(16) Heap::Page {
  Page* next;
  std::size_t cells;

  char* cell(std::size_t index, std::size_t stride) { return reinterpret_cast<char*>(this + 1) + index * stride; }
};

// A search for pages that are wholly free, one pool after another.
struct Heap::Sweep {
  struct Share {
    Page* page;
    FreeCell *first = nullptr, *last = nullptr;
    std::size_t count = 0;
  };

  std::size_t pool = 0;
  std::vector<Share> shares;    // The pool's free cells by page, in order of address. Empty between pools.
  FreeCell* unswept = nullptr;  // Those that have yet to be shared out.
  Page* empty_pages = nullptr;  // In no pool any more, and yet to be freed. Their `cells` are in bytes.
  bool gives_back = false;      // To the system, and not only to malloc.
};

}  // namespace skein
