// Finding the pages that are wholly free, and giving them back. A sweep goes in short steps, between which the heap
// can be used.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "vm/base/heap_pages.hpp"
#include "vm/base/safepoint.hpp"

namespace skein {
namespace {

// malloc_trim would do this for all pages at once, which takes milliseconds.
void return_to_system(void* memory, std::size_t size) {
  const auto page_size = static_cast<std::size_t>(::getpagesize());
  if (std::align(page_size, page_size, memory, size)) ::madvise(memory, size - size % page_size, MADV_DONTNEED);
}

}  // namespace

void Heap::sweep_before_growing(std::size_t growth) {
  if (has_address_sanitizer || is_being_walked_) return;
  const bool is_needed = would_pass_limit(bytes_, growth);
  while (is_needed && sweep_) sweep_a_little();
  if (is_needed || page_bytes_ > page_bytes_to_release_at_) begin_sweep();
  if (sweep_) sweep_a_little();
  while (sweep_ && (is_needed || rivals != Rivals::Threads)) sweep_a_little();
}

bool Heap::reuse_unswept(std::size_t pool) {
  if (sweep_->pool != pool || !sweep_->unswept) return false;
  FreeCell* const cell = free_[pool] = sweep_->unswept;
  sweep_->unswept = std::exchange(cell->next, nullptr);
  return true;
}

void Heap::begin_sweep() {
  if (!sweep_ && !has_address_sanitizer) sweep_ = std::make_unique<Sweep>();
}

void Heap::sweep_a_little() {
  constexpr std::size_t pages_in_a_step = 8, least_growth = std::size_t{2} << 20;
  Sweep& sweep = *sweep_;
  if (sweep.empty_pages) {
    for (std::size_t count = 0; count < pages_in_a_step && sweep.empty_pages; ++count) {
      Page* const page = std::exchange(sweep.empty_pages, sweep.empty_pages->next);
      if (sweep.gives_back) return_to_system(page + 1, page->cells);
      std::free(page);
    }
    return;
  }
  if (!sweep.shares.empty()) return sweep.unswept ? sort_free_cells() : settle_pool();
  while (sweep.pool < pool_count && !(free_[sweep.pool] && pages_[sweep.pool]->next)) ++sweep.pool;
  if (sweep.pool == pool_count) {
    // The heap has to grow by a quarter before the next time, which pays for the search.
    page_bytes_to_release_at_ = page_bytes_ + page_bytes_ / 4 + least_growth;
    return sweep_.reset();
  }
  for (Page* page = pages_[sweep.pool]; page; page = page->next) sweep.shares.push_back({page});
  std::ranges::sort(sweep.shares, std::less(), &Sweep::Share::page);
  sweep.unswept = std::exchange(free_[sweep.pool], nullptr);
}

// This also leaves neighbours next to each other in the free list.
void Heap::sort_free_cells() {
  constexpr std::size_t cells_in_a_step = 2048;
  const std::size_t size = cell_size(sweep_->pool);
  Sweep::Share* share = sweep_->shares.data();
  FreeCell* cell = sweep_->unswept;
  for (std::size_t count = 0; count < cells_in_a_step && cell; ++count, cell = cell->next) {
    auto* address = reinterpret_cast<Page*>(cell);
    if (std::less()(address, share->page) || !std::less<void*>()(cell, share->page->cell(share->page->cells, size)))
      share = &std::ranges::upper_bound(sweep_->shares, address, std::less(), &Sweep::Share::page)[-1];
    (share->count++ ? share->last->next : share->first) = cell;
    share->last = cell;
  }
  sweep_->unswept = cell;
}

void Heap::settle_pool() {
  const std::size_t pool = sweep_->pool++, size = cell_size(pool);
  const std::vector<Sweep::Share> shares = std::exchange(sweep_->shares, {});
  FreeCell* const freed_meanwhile = free_[pool];
  FreeCell** end = &free_[pool];
  for (const Sweep::Share& each : shares) {
    if (each.count == each.page->cells) each.page->cells = 0;
    else if (each.count) *std::exchange(end, &each.last->next) = each.first;
  }
  *end = freed_meanwhile;
  for (Page** link = &pages_[pool]; *link;) {
    if ((*link)->cells) link = &(*link)->next;
    else *link = (*link)->next;
  }
  for (const Sweep::Share& each : shares) {
    if (each.page->cells) continue;
    bytes_ -= each.count * size;
    page_bytes_ -= each.count * size;
    *each.page = {std::exchange(sweep_->empty_pages, each.page), each.count * size};
  }
}

void Heap::give_back_if_due() {
  using namespace std::chrono;
  const bool is_urgent = has_shrunk();
  freed_bytes_ = 0;
  const steady_clock::duration start = steady_clock::now().time_since_epoch();
  if (peak_bytes_ < worth_giving_back || start < steady_clock::duration(next_giving_back_) + (is_urgent ? 0s : 1s)) {
    if (sweep_) sweep_a_little();
    return;
  }
  next_giving_back_ = (start + 1s).count();  // For the threads that run meanwhile.
  begin_sweep();
  while (sweep_) {
    sweep_->gives_back = rivals == Rivals::Threads;
    sweep_a_little();
    if (rivals == Rivals::Threads && !counts_ops()) safepoint(undivided_work);
  }
  const std::size_t megabytes = (peak_bytes_ - std::min(peak_bytes_, bytes_)) >> 20;
  if (megabytes > peak_bytes_ >> 23) {  // An eighth of it.
    ::malloc_trim(0);
    peak_bytes_ = bytes_;
  }
  // This is to take a fiftieth of the time at most, counting the faults that would bring the memory in again.
  const steady_clock::duration end = steady_clock::now().time_since_epoch();
  next_giving_back_ = (end + 50 * (end - start + 200us * static_cast<std::int64_t>(megabytes))).count();
}

}  // namespace skein
