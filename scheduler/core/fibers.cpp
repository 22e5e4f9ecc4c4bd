#include "scheduler/core/fibers.hpp"

#include <cxxabi.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <optional>
#include <vector>

#include "scheduler/core/stack.hpp"

#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct StackSize {
  std::size_t whole;
  std::size_t reserve;  // For the deepest C++ between two checks, and then for reporting the failure.
};
constexpr StackSize full_stack{8 << 20, 256 << 10}, small_stack{256 << 10, 96 << 10};
constexpr std::size_t least_urgent_stacks = 16;
constexpr std::size_t most_spares = 64;

std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

std::optional<std::size_t> system_setting(const char* path) {
  std::array<char, 32> text{};
  const int file = ::open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  const ssize_t size = ::read(file, text.data(), text.size() - 1);
  ::close(file);
  return size > 0 ? std::optional(std::strtoull(text.data(), nullptr, 10)) : std::nullopt;
}

std::size_t address_space() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

std::atomic<std::size_t> kept_in_process = 0;

// Each stack takes two of the process's mappings, and a twelfth of those is left for everything else: 30,000 stacks by
// Linux's default.
std::size_t most_mapped_stacks() {
  static const std::size_t most = [] {
    constexpr std::size_t usual_mappings = 65'530, usual_stacks = 30'000;
    const std::optional<std::size_t> mappings = system_setting("/proc/sys/vm/max_map_count");
    return mappings.value_or(usual_mappings) * usual_stacks / usual_mappings;
  }();
  return most;
}

// What the C++ runtime keeps for an OS thread, as the Itanium ABI lays it out. A host may park inside a catch block.
struct ExceptionState {
  void* being_handled = nullptr;
  unsigned uncaught = 0;
};

// Not inlined, since the compiler would keep the address across a switch, after which the OS thread may be another.
[[gnu::noinline]] ExceptionState exchange_exception_state(ExceptionState next) {
  return std::exchange(*reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals()), next);
}

thread_local std::uintptr_t* running_limit = nullptr;  // The `limit` of the Fibers that are running on this OS thread.

std::exception_ptr exception_from(const std::function<void()>& job) {
  try {
    job();
    return nullptr;
  } catch (const boost::context::detail::forced_unwind&) {
    throw;  // The stack is being destroyed.
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

void Fibers::run_on_further_stack(std::size_t headroom, const std::function<void()>& job) {
  if (!running_limit) return job();
  std::uintptr_t& limit = *running_limit;
  const std::uintptr_t own_limit = limit;
  std::exception_ptr thrown;
  std::optional<Stack> further;
  try {
    further = Stack(headroom + full_stack.reserve, [&](Stack caller) {
      limit = stack_position() - headroom;
      thrown = exception_from(job);
      std::move(caller).resume();
    });
  } catch (const std::bad_alloc&) {
    further.reset();
  }
  if (!further) return job();
  machine().roomy_stack_size = 0;  // A new stack may lie where a larger one did.
  further = std::move(*further).resume();
  limit = own_limit;
  machine().roomy_stack_size = 0;
  if (thrown) std::rethrow_exception(thrown);
}

struct Fibers::Stacks {
  ~Stacks() { kept_in_process -= kept; }

  void count_kept(int change) {
    kept += change;
    kept_in_process.fetch_add(change, std::memory_order_relaxed);
  }
  // A program that keeps only a few does not pay for reading the system's setting.
  bool has_room(Need need) const {
    constexpr std::size_t few = 64;
    const std::size_t in_use = kept_in_process.load(std::memory_order_relaxed);
    const std::size_t fitting = space / 3 * 2 / small_stack.whole;
    const std::size_t most = in_use < few ? fitting : std::min(most_mapped_stacks(), fitting);
    return in_use < most + (need == Need::Urgent ? std::max(least_urgent_stacks, most / 64) : 0);
  }
  // Leaves this stack in `home`, for whoever is to resume it.
  void switch_to(Stack target, Stack* home) {
    const std::uintptr_t own_limit = limit;
    pending_home = home;
    arrive(std::move(target).resume());
    limit = own_limit;
  }
  void arrive(Stack from) {
    if (pending_home) *pending_home = std::move(from);
    else spares.push_back(std::move(from));
  }
  Stack take_spare() {
    if (spares.empty())
      return make_stack([this] {
        for (;; switch_to(std::move(origin), nullptr)) loop();
      });
    Stack spare = std::move(spares.back());
    spares.pop_back();
    return spare;
  }
  void continue_on_spare(Stack* home) {
    const ExceptionState own = exchange_exception_state({});
    switch_to(take_spare(), home);
    exchange_exception_state(own);
  }
  // Stacks cost address space and hardly any memory. Where that space is limited, all but the first few are small.
  template <class Body>
  Stack make_stack(Body body) {
    const StackSize size = kept_in_process <= space / 16 / full_stack.whole ? full_stack : small_stack;
    return {size.whole, [this, body, size](Stack from) {
              limit = stack_position() - size.whole + size.reserve;
              arrive(std::move(from));
              body();
            }};
  }

  std::function<void()> loop;
  std::vector<Stack> spares;      // Each is in the loop, between threads.
  Stack origin;                   // Whoever called `run`.
  Stack* pending_home = nullptr;  // Where the stack that is being left belongs. Null for a spare.
  Stack* keeper = nullptr;        // Between `keep` and `leave`.
  std::size_t kept = 0;
  std::uintptr_t limit = 0;  // Where the reserve of the stack in use begins.
  const std::size_t space = address_space();
};

// The continuation of a thread whose C++ frames are waiting on a stack of their own.
class Fibers::Fiber final : public Continuation {
 public:
  explicit Fiber(Stacks& stacks) : stacks_(stacks) { stacks_.count_kept(+1); }
  ~Fiber() override { stacks_.count_kept(-1); }

  bool eval(Interpreter& interpreter) override {
    Budget unused = 0;
    run(interpreter, unused);
    return true;
  }
  // By the time that it returns, this stack has been a spare, and the thread is no business of its caller's.
  Stop run(Interpreter& interpreter, Budget& /*budget*/) override {
    Stacks& stacks = stacks_;
    Stack target = std::move(stack);
    interpreter.go_to(std::move(back_));
    if (stacks.spares.size() > most_spares) stacks.spares.pop_back();
    stacks.switch_to(std::move(target), nullptr);
    return Stop::Parked;
  }
  void setr(Values results) override { back_->setr(results); }
  Handler catcher() override { return back_->catcher(); }
  Handler control(const PendingUnwind& jump) override { return back_->control(jump); }
  void land(const Handler& handler) override { back_->land(handler); }
  bool is_barrier() const override { return true; }

  Stack stack;

 private:
  Stacks& stacks_;
};

Fibers::Fibers(std::function<void()> loop) : stacks_(std::make_unique<Stacks>()) { stacks_->loop = std::move(loop); }
Fibers::~Fibers() = default;

void Fibers::run() {
  std::uintptr_t* const outer = std::exchange(running_limit, &stacks_->limit);
  stacks_->continue_on_spare(&stacks_->origin);
  running_limit = outer;
}

// The stacks are made now, while a failure can still be refused cleanly.
bool Fibers::can_suspend(Need need) {
  Stacks& stacks = *stacks_;
  if (!stacks.has_room(need)) return false;
  machine().roomy_stack_size = 0;  // A new stack may lie where a larger one did.
  try {
    if (stacks.spares.empty()) stacks.spares.push_back(stacks.take_spare());
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

std::size_t Fibers::kept() const { return kept_in_process; }

void Fibers::keep(Interpreter& interpreter) {
  const Ref<Fiber> fiber = make<Fiber>(*stacks_);
  fiber->set_back(interpreter.go_to(fiber));
  stacks_->keeper = &fiber->stack;
}

void Fibers::leave() { stacks_->continue_on_spare(stacks_->keeper); }

std::size_t Fibers::headroom() const { return stack_position() - std::min(stack_position(), stacks_->limit); }

void Fibers::assume_headroom(std::size_t size) {
  running_limit = &stacks_->limit;
  *running_limit = stack_position() - size;
  machine().roomy_stack_size = 0;
}

}  // namespace skein
