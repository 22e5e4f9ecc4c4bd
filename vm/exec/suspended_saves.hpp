// A chain of continuations that is set aside within its thread, as a generator's is at `emit`, takes its `local`
// values with it. They wait here until it goes on, in the same thread or in another.
#pragma once

#include "vm/exec/saved.hpp"

namespace skein {

class SuspendedSaves {
 public:
  SuspendedSaves() = default;
  SuspendedSaves(SuspendedSaves&& other) noexcept : oldest_(std::exchange(other.oldest_, nullptr)) {}
  SuspendedSaves& operator=(SuspendedSaves&& other) noexcept {
    std::swap(oldest_, other.oldest_);
    return *this;
  }

  // Marks the running thread's records so far as not the chain's.
  static void mark();
  // Takes the records since the newest mark out of force, and removes the mark.
  static SuspendedSaves take();
  static SuspendedSaves take_through(const Saved& oldest);
  void put_back();
  // For a chain that will never go on. Its `defer` blocks do not run.
  void discard();

  Saved* oldest() const { return oldest_; }
  Saved* add_after(Saved* newest, Ref<Saved> record);  // Gives the record. `newest` is null for the first.

 private:
  Saved* oldest_ = nullptr;  // Here `older` leads to newer ones.
};

}  // namespace skein
