#include "vm/base/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <unordered_map>

#include "vm/base/heap_pages.hpp"
#include "vm/base/safepoint.hpp"

#ifdef SKEIN_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace skein {

constinit thread_local Heap* running_heap = nullptr;

struct alignas(16) Heap::LargeBlock {
  LargeBlock* next;
  LargeBlock** link;

  void unlink() const {
    *link = next;
    if (next) next->link = link;
  }
};

struct Heap::States {
  std::unordered_map<const void*, Ref<Object>> by_key;
};

// The cells that were freed last. They stay poisoned for a while, since a free list would hand each straight out again.
struct Heap::Quarantine {
  struct Inmate {
    std::size_t pool;
    void* memory;
  };
  std::array<Inmate, 1024> inmates{};
  std::size_t admitted = 0;
};

namespace {

#ifdef SKEIN_ADDRESS_SANITIZER
void poison(void* memory, std::size_t size) { __asan_poison_memory_region(memory, size); }
void unpoison(void* memory, std::size_t size) { __asan_unpoison_memory_region(memory, size); }
bool is_poisoned(const void* memory) { return __asan_address_is_poisoned(memory) != 0; }
#else
void poison(void* /*memory*/, std::size_t /*size*/) {}
void unpoison(void* /*memory*/, std::size_t /*size*/) {}
bool is_poisoned(const void* /*memory*/) { return false; }
#endif

// Poisoned bytes after each cell, so that to overrun one is not merely to write to the next.
constexpr std::size_t red_zone = has_address_sanitizer ? 16 : 0;

// A pool's pages start small, so that a short script touches little memory, and grow by a quarter up to this.
constexpr std::size_t smallest_page = 1024;
constexpr std::size_t largest_page = std::size_t{64} * 1024;

// A table of this size, used at random, would miss the TLB at nearly every look-up.
void prefer_huge_pages(void* memory, std::size_t size) {
  constexpr std::size_t worthwhile = std::size_t{16} << 20;
  if (size < worthwhile) return;
  // The advice covers all of the block's mapping, which realloc can move only while it is in one piece.
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % static_cast<std::size_t>(::getpagesize());
  ::madvise(static_cast<char*>(memory) - lead, lead + ::malloc_usable_size(memory), MADV_HUGEPAGE);
}

}  // namespace

void Heap::prepare_to_grow(std::size_t growth) {
  sweep_before_growing(growth);
  before_growing(bytes_, growth);
  most_bytes_ = std::max(most_bytes_, bytes_ + growth);
}

// For a page or a large block. `block` is one to enlarge, or null.
void* Heap::take_from_system(void* block, std::size_t size, std::size_t growth) {
  prepare_to_grow(growth);
  void* memory = nullptr;
  while (!(memory = std::realloc(block, size))) run_out_of_memory(size);
  prefer_huge_pages(memory, size);
  peak_bytes_ = std::max(peak_bytes_, bytes_ + growth);
  return memory;
}

Heap::Heap(const ReferentSizes& sizes)
    : referent_sizes_(sizes),
      states_(std::make_unique<States>()),
      quarantine_(has_address_sanitizer ? std::make_unique<Quarantine>() : nullptr) {
  if (::getrandom(&hash_seed, sizeof hash_seed, 0) < 0) hash_seed = reinterpret_cast<std::uintptr_t>(this);
}

Object& Heap::find_state(const void* key, Ref<Object> (*make_state)()) {
  Ref<Object>& held = states_->by_key[key];
  if (!held) held = make_state();
  return *held;
}

void Heap::begin_teardown() { tearing_down_ = true; }

Heap::~Heap() {
  for (auto& [key, state] : states_->by_key) state.leak_counted();  // Every object goes now.
  while (objects_) objects_->~Object();
  for (Page* page : pages_)
    while (page) std::free(std::exchange(page, page->next));
  while (sweep_ && sweep_->empty_pages) std::free(std::exchange(sweep_->empty_pages, sweep_->empty_pages->next));
  while (large_) std::free(std::exchange(large_, large_->next));
}

std::size_t Heap::cell_size(std::size_t pool) const {
  return pool < size_pools ? std::max<std::size_t>(pool, 1) * granule : referent_sizes_[pool - size_pools];
}

void* Heap::take_poisoned(std::size_t pool) {
  unpoison(free_[pool] ? free_[pool] : add_page(pool), cell_size(pool));
  return pop_cell(pool);
}

void Heap::give_and_poison(std::size_t pool, void* memory) {
  static_cast<FreeCell*>(memory)->header = 0;  // This write is reported if the cell is free already.
  poison(memory, cell_size(pool));
  auto& inmates = quarantine_->inmates;
  const auto oldest = std::exchange(inmates[quarantine_->admitted++ % inmates.size()], {pool, memory});
  if (!oldest.memory) return;
  unpoison(oldest.memory, sizeof(FreeCell));
  push_cell(oldest.pool, oldest.memory);
  poison(oldest.memory, sizeof(FreeCell));
}

Heap::FreeCell* Heap::add_page(std::size_t pool) {
  if (sweep_ && reuse_unswept(pool)) return free_[pool];
  const std::size_t size = cell_size(pool), stride = size + red_zone;
  const std::size_t bytes =
      pages_[pool] ? std::min((pages_[pool]->cells * 5 / 4 + 1) * size, largest_page) : smallest_page;
  const std::size_t cells = bytes / size;
  void* memory = take_from_system(nullptr, sizeof(Page) + cells * stride, cells * size);
  Page* page = pages_[pool] = new (memory) Page{pages_[pool], cells};
  bytes_ += cells * size;
  page_bytes_ += cells * size;
  for (std::size_t index = cells; index-- > 0;) push_cell(pool, page->cell(index, stride));
  poison(page->cell(0, stride), cells * stride);
  return free_[pool];
}

void Heap::link(LargeBlock* block) {
  block->next = large_;
  block->link = &large_;
  if (large_) large_->link = &block->next;
  large_ = block;
}

void* Heap::allocate_large(std::size_t size) {
  auto* block = static_cast<LargeBlock*>(take_from_system(nullptr, sizeof(LargeBlock) + size, size));
  link(block);
  bytes_ += size;
  charge(size / bytes_per_unit);
  return block + 1;
}

void Heap::free_large(void* memory, std::size_t size) {
  LargeBlock* block = static_cast<LargeBlock*>(memory) - 1;
  block->unlink();
  bytes_ -= size;
  std::free(block);
  freed_bytes_ += size;
  if (has_shrunk() && !tearing_down_) after_shrinking();
}

void* Heap::reallocate(void* memory, std::size_t old_size, std::size_t new_size) {
  if (old_size <= largest_small || new_size <= largest_small) {
    void* moved = allocate(new_size);
    std::memcpy(moved, memory, std::min(old_size, new_size));
    free(memory, old_size);
    return moved;
  }
  auto* moved = static_cast<LargeBlock*>(take_from_system(
      static_cast<LargeBlock*>(memory) - 1, sizeof(LargeBlock) + new_size, new_size - std::min(old_size, new_size)));
  *moved->link = moved;
  if (moved->next) moved->next->link = &moved->next;
  bytes_ += new_size - old_size;
  return moved + 1;
}

void Heap::for_each_referent(void (*visit)(Referent&, void*), void* context) {
  is_being_walked_ = true;
  struct Walk {
    bool& is_under_way;
    ~Walk() { is_under_way = false; }
  } const walk{is_being_walked_};
  for (std::size_t pool = referent_pool(Kind::Scalar); pool < pool_count; ++pool) {
    const std::size_t stride = cell_size(pool) + red_zone;
    for (Page* page = pages_[pool]; page; page = page->next) {
      for (std::size_t index = 0; index < page->cells; ++index) {
        auto* cell = reinterpret_cast<Counted*>(page->cell(index, stride));
        if (!is_poisoned(cell) && cell->kind != Kind::Free) visit(*reinterpret_cast<Referent*>(cell), context);
      }
    }
  }
}

}  // namespace skein
