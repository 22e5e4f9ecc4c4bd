// This folder knows nothing of Perl: it has counted pointers (counted.hpp), the heap, UTF-8 and Unicode's tables.
//
// A Heap is one instance's memory. Small blocks come from free lists by size; each kind of referent has pages of its
// own, so that all objects can be visited at global destruction. Destroying the heap frees everything, cycles too.
// Pages that are wholly free go back to malloc as the heap grows, and to the system once it has shrunk.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "vm/base/address_sanitizer.hpp"
#include "vm/base/counted.hpp"

namespace skein {

class Referent;

class Heap {
 public:
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  [[gnu::always_inline]] void* allocate(std::size_t size) {
    if (size > largest_small) return allocate_large(size);
    return take(size_pool(size));
  }
  [[gnu::always_inline]] void free(void* memory, std::size_t size) {
    if (size > largest_small) return free_large(memory, size);
    give(size_pool(size), memory);
  }
  void* reallocate(void* memory, std::size_t old_size, std::size_t new_size);
  // The size that `allocate` really provides, for containers that can use the slack.
  static constexpr std::size_t rounded(std::size_t size) { return (size + granule - 1) & ~(granule - 1); }

  void* allocate_referent(Kind kind) { return take(referent_pool(kind)); }
  void free_referent(Kind kind, void* memory) { give(referent_pool(kind), memory); }
  // `visit` must not make or free a referent.
  void for_each_referent(void (*visit)(Referent&, void* context), void* context);

  std::size_t bytes_in_use() const { return bytes_; }
  std::size_t most_bytes_used() const { return most_bytes_; }
  // Counts memory that has come from elsewhere and lasts as long as the heap, unless that would pass its limit.
  bool count_if_allowed(std::size_t size) {
    if (would_pass_limit(bytes_, size)) return false;
    bytes_ += size;
    return true;
  }
  bool is_tearing_down() const { return tearing_down_; }

  // Returns unused memory to the system, if there may be much and that has not taken up too much time lately.
  // A run loop calls it at each async check, and as soon as the heap `has_shrunk`. It has safepoints.
  void give_back_memory() {
    if (peak_bytes_ >= worth_giving_back || sweep_) [[unlikely]]
      give_back_if_due();
  }
  bool has_shrunk() const { return peak_bytes_ >= worth_giving_back && freed_bytes_ > peak_bytes_ / 32; }

  // State that a builtin or a module keeps for each instance, made on first use. T derives from Object.
  template <class T>
  T& state() {
    static char key;  // Only its address matters. Constants would be spread over memory, and collide more.
    RecentState& recent = recent_states_[reinterpret_cast<std::uintptr_t>(&key) % recent_states_.size()];
    if (recent.key != &key) [[unlikely]]
      recent = {&key, &find_state(&key, []() -> Ref<Object> { return make<T>(); })};
    return static_cast<T&>(*recent.state);
  }

  // See safepoint.hpp.
  std::int32_t budget = 1;            // Work until the next async check.
  virtual void pass_safepoint() = 0;  // It has run out.
  void charge(std::size_t work) {
    if (budget > 1) budget -= static_cast<std::int32_t>(std::min<std::size_t>(work, budget - 1));
  }
  // What long work could keep waiting. Where it costs something to be interruptible, that is done only for these.
  enum class Rivals : std::uint8_t { None, Signals, Threads } rivals{};  // Threads stands for timeouts and hosts too.

  std::uint64_t hash_seed = 0;
  std::uint32_t running_thread = 0;  // Its number. Each thread has its own position of `each` in a hash.

  // Freeing is iterative: past a small depth, `destroy` chains cells here for the outermost call to finish.
  unsigned destroy_depth = 0;
  std::size_t destroyed_elements = 0;  // By that outermost call, while there are rivals.
  struct Postponed {
    Counted* cell;
    Postponed* next;
  }* postponed = nullptr;

 protected:
  using ReferentSizes = std::array<std::size_t, static_cast<std::size_t>(last_referent_kind) + 1>;  // By Kind.
  explicit Heap(const ReferentSizes& sizes);
  ~Heap();

  // Its owner's say in how it grows from `held` bytes by `wanted` more. The second and the third may fail.
  virtual bool would_pass_limit(std::size_t held, std::size_t wanted) const = 0;
  virtual void before_growing(std::size_t held, std::size_t wanted) = 0;
  virtual void run_out_of_memory(std::size_t wanted) = 0;  // If it returns, the system is asked again.
  virtual void after_shrinking() = 0;                      // It is time for `give_back_memory`.
  virtual bool counts_ops() const = 0;                     // Then no safepoint may depend on the clock.

  // From here on nothing is freed one by one. Call it before the members of a derived class are destroyed.
  void begin_teardown();

 private:
  friend class Object;
  friend class Tally;
  static constexpr std::size_t granule = 16;
  static constexpr std::size_t largest_small = 1024;
  static constexpr std::size_t worth_giving_back = std::size_t{32} << 20;
  static constexpr std::size_t size_pools = largest_small / granule + 1;
  static constexpr std::size_t pool_count = size_pools + std::tuple_size_v<ReferentSizes>;

  struct FreeCell {
    std::uint64_t header;  // Zero, which reads as Kind::Free.
    FreeCell* next;
  };
  struct Page;
  struct LargeBlock;
  struct Quarantine;
  struct States;
  struct Sweep;
  struct RecentState {
    const void* key;
    Object* state;
  };

  static constexpr std::size_t size_pool(std::size_t size) { return (size + granule - 1) / granule; }
  static constexpr std::size_t referent_pool(Kind kind) { return size_pools + static_cast<std::size_t>(kind); }
  std::size_t cell_size(std::size_t pool) const;
  Object& find_state(const void* key, Ref<Object> (*make_state)());

  [[gnu::always_inline]] void* take(std::size_t pool) {
    if constexpr (has_address_sanitizer) return take_poisoned(pool);
    else return pop_cell(pool);
  }
  [[gnu::always_inline]] void give(std::size_t pool, void* memory) {
    if constexpr (has_address_sanitizer) give_and_poison(pool, memory);
    else push_cell(pool, memory);
  }
  [[gnu::always_inline]] void* pop_cell(std::size_t pool) {
    FreeCell* cell = free_[pool];
    if (!cell) [[unlikely]]
      cell = add_page(pool);
    free_[pool] = cell->next;
    return cell;
  }
  [[gnu::always_inline]] void push_cell(std::size_t pool, void* memory) {
    auto* cell = static_cast<FreeCell*>(memory);
    cell->header = 0;
    cell->next = free_[pool];
    free_[pool] = cell;
  }
  void* take_poisoned(std::size_t pool);
  void give_and_poison(std::size_t pool, void* memory);
  FreeCell* add_page(std::size_t pool);
  void* allocate_large(std::size_t size);
  void free_large(void* memory, std::size_t size);
  void link(LargeBlock* block);
  void prepare_to_grow(std::size_t growth);
  void* take_from_system(void* block, std::size_t size, std::size_t growth);

  // heap_sweep.cpp
  void sweep_before_growing(std::size_t growth);
  bool reuse_unswept(std::size_t pool);
  void begin_sweep();
  void sweep_a_little();
  void sort_free_cells();
  void settle_pool();
  void give_back_if_due();

  std::array<FreeCell*, pool_count> free_{};
  std::array<Page*, pool_count> pages_{};
  const ReferentSizes referent_sizes_;
  std::array<RecentState, 128> recent_states_{};
  std::unique_ptr<States> states_;
  std::unique_ptr<Sweep> sweep_;  // Null unless one is under way.
  LargeBlock* large_ = nullptr;
  Object* objects_ = nullptr;
  std::size_t bytes_ = 0, page_bytes_ = 0, most_bytes_ = 0;
  std::size_t page_bytes_to_release_at_ = 0;
  std::size_t peak_bytes_ = 0, freed_bytes_ = 0;  // Since memory was last given back. Only large blocks count as freed.
  std::int64_t next_giving_back_ = 0;             // In ticks of the steady clock.
  bool is_being_walked_ = false;
  bool tearing_down_ = false;
  std::unique_ptr<Quarantine> quarantine_;  // Null unless AddressSanitizer is compiled in.
};

// The instance that this OS thread is running. Machine::Activation sets it. Nearly every op reads it, so it has the
// cheapest model of thread-local storage that can be linked.
#if defined(__PIC__) && !defined(__PIE__)
[[gnu::tls_model("initial-exec")]]
#else
[[gnu::tls_model("local-exec")]]
#endif
extern constinit thread_local Heap* running_heap;

[[gnu::always_inline]] inline Heap& heap() { return *running_heap; }

inline Object::Object() : Counted(Kind::Object), next_(heap().objects_), link_(&heap().objects_) {
  if (next_) next_->link_ = &next_;
  *link_ = this;
}

inline Object::~Object() {
  *link_ = next_;
  if (next_) next_->link_ = link_;
}

inline void* Object::operator new(std::size_t size) { return heap().allocate(size); }
inline void Object::operator delete(void* memory, std::size_t size) { heap().free(memory, size); }

}  // namespace skein
