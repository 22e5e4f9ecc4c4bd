// A C++ stack that is not running: a Boost.Context fiber that tells the sanitizers of every switch, as Boost's own
// fcontext back end does not. Without a sanitizer it is the fiber and nothing more.
#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include "vm/base/address_sanitizer.hpp"

#ifdef SKEIN_ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#elif defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
#endif

namespace skein {

// Where a stack lies. `suspended` is the sanitizer's record of the frames on the stack that is left.
struct StackExtent {
#ifdef SKEIN_ADDRESS_SANITIZER
  static StackExtent of(const boost::context::stack_context& memory) {
    return {static_cast<char*>(memory.sp) - memory.size, memory.size};
  }
  void start_switch(void*& suspended) const { __sanitizer_start_switch_fiber(&suspended, bottom, size); }
  // Gives the one that was left.
  static StackExtent finish_switch(void* suspended) {
    StackExtent left;
    __sanitizer_finish_switch_fiber(suspended, &left.bottom, &left.size);
    return left;
  }

  const void* bottom = nullptr;
  std::size_t size = 0;
#elif defined(__SANITIZE_THREAD__)
  // ThreadSanitizer follows each stack as a fiber of its own. Their records are never freed.
  static StackExtent of(const boost::context::stack_context& /*memory*/) { return {__tsan_create_fiber(0)}; }
  [[gnu::always_inline]] void start_switch(void*& /*suspended*/) const {
    void* const left = __tsan_get_current_fiber();
    last_left() = left;
    __tsan_switch_to_fiber(fiber, 0);
  }
  static StackExtent finish_switch(void* /*suspended*/) { return {last_left()}; }
  [[gnu::noipa]] static void*& last_left() {
    static thread_local void* left = nullptr;
    return left;
  }

  void* fiber = nullptr;
#else
  static StackExtent of(const boost::context::stack_context& /*memory*/) { return {}; }
  void start_switch(void*& /*suspended*/) const {}
  static StackExtent finish_switch(void* /*suspended*/) { return {}; }
#endif

  // For a switch that Boost makes by itself. Gives the one that the sanitizer took to be current.
  [[gnu::always_inline]] StackExtent announce() const {
    void* suspended = nullptr;
    start_switch(suspended);
    return finish_switch(suspended);
  }
};

class Stack {
 public:
  Stack() = default;
  // `body` is given the stack that first resumes this one. It must never return: a stack ends by being unwound.
  template <class Body>
  Stack(std::size_t size, Body body) {
    boost::context::protected_fixedsize_stack allocator(size);
    const boost::context::stack_context memory = allocator.allocate();
    extent_ = StackExtent::of(memory);
    fiber_ = Fiber(std::allocator_arg, boost::context::preallocated(memory.sp, memory.size, memory), allocator,
                   [body](Fiber&& from) {
                     body(Stack(std::move(from), StackExtent::finish_switch(nullptr)));
                     return Fiber();
                   });
  }
  Stack(Stack&& other) noexcept = default;
  Stack& operator=(Stack other) noexcept {
    fiber_.swap(other.fiber_);
    std::swap(extent_, other.extent_);
    return *this;
  }
  // Boost unwinds a fiber by throwing on its stack.
  ~Stack() {
    if (!fiber_) return;
    const StackExtent own = extent_.announce();
    fiber_ = {};
    own.announce();
  }

  // Switches to it. Returns when the caller's stack is resumed in turn, and gives the one that has done that.
  Stack resume() && {
    void* suspended = nullptr;
    extent_.start_switch(suspended);
    Fiber from = std::move(fiber_).resume();
    return {std::move(from), StackExtent::finish_switch(suspended)};
  }

 private:
  using Fiber = boost::context::fiber;
  Stack(Fiber fiber, StackExtent extent) : fiber_(std::move(fiber)), extent_(extent) {}

  Fiber fiber_;
  [[no_unique_address]] StackExtent extent_;
};

}  // namespace skein
