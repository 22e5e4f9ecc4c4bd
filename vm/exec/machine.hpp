// A Machine is one Perl instance as the VM sees it: a Realm, and the thread that is running in it.
//
// This folder executes compiled code. Start with continuation.hpp (what a thread is made of), then frame.hpp (how
// compiled Perl runs), then native.hpp and call.cpp (how C++ and Perl call each other).
#pragma once

#include <memory>

#include "vm/exec/jit_settings.hpp"
#include "vm/exec/thread_state.hpp"
#include "vm/object/realm.hpp"

namespace skein {

class Compiler;
class Host;
class RunLoop;

class Machine final : public Realm {
 public:
  Machine(Host& machine_host, Compiler& machine_compiler);
  ~Machine();

  // Makes a machine the running one for a C++ scope. Values may be touched only while their machine is running.
  class Activation {
   public:
    explicit Activation(Machine& machine) : previous_(std::exchange(running_heap, &machine)) {}
    ~Activation() { running_heap = previous_; }
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;

   private:
    Heap* previous_;
  };

  void queue_destructor(Referent& object) override;
  void reset_each(Array& array) override;
  void pass_safepoint() override;
  std::size_t stack_headroom() override;

  // The run loops read these at every op or back edge.
  static constexpr std::uint32_t diverted = 1;
  std::uint32_t diversion = 0;  // Set to `diverted` to have the loop attend to something before the next op.
  ThreadState* thread;          // Never null: outside any green thread, it is the machine's own.
  RunLoop* run_loop = nullptr;  // Null for the standard loop, which counts no ops.
  std::uint64_t ops_run = 0;
  std::uint64_t op_alarm =
      ~std::uint64_t{0};     // A RunLoop has Host::async_check called before each op from this one on.
  bool is_retrying = false;  // The next op is one that has waited.
  // Has Host::async_check called before the next op.
  void request_async_check() {
    budget = 0;
    diversion = diverted;
  }

  // The same, but the budget is left as it was, and so nothing is delivered: the check takes this much back.
  static constexpr std::int32_t early_check = 1 << 20;

  void* foreign_call = nullptr;  // The call of C code that last had control, while it lasts. It is runtime/xs's.

  Host& host;
  Compiler& compiler;
  Stash* builtins = nullptr;  // The natives behind Perl's named operators. No Perl code can reach it.
  bool optimize = true;
  JitSettings jit;
  bool has_tied_specials = false;      // One, such as `$,`, has been: so they are read through their globs.
  bool has_dynamic_variables = false;  // Some code has named one.
  Ref<Array> check_blocks, init_blocks, end_blocks;  // Code references, in the order they were compiled.
  std::uint32_t eval_count = 0;
  std::uint32_t match_once_round = 1;  // An m?...? succeeds once in each; `reset` starts another.

 private:
  struct Idle;

  bool would_pass_limit(std::size_t held, std::size_t wanted) const override;
  void before_growing(std::size_t held, std::size_t wanted) override;
  void run_out_of_memory(std::size_t wanted) override;
  void after_shrinking() override { diversion = diverted; }
  bool counts_ops() const override { return run_loop; }

  std::unique_ptr<Idle> idle_;  // The thread state for C++ that runs outside any green thread.
};

[[gnu::always_inline]] inline Machine& machine() { return static_cast<Machine&>(heap()); }
inline ThreadState& thread_state() { return *machine().thread; }
inline ThreadVariables& thread_variables() { return thread_state().variables(); }
// The slot of $_.
inline Value& topic_slot() { return machine().topic->body->scalar; }

inline void ThreadState::switch_in() {
  Machine& vm = machine();
  vm.thread = this;
  topic_slot().swap(topic_);
  if (variables_ && !variables_->doomed.empty()) vm.diversion = Machine::diverted;
  if (saves) swap_locals_in();
}

inline void ThreadState::switch_out() {
  if (saves) swap_locals_out();
  topic_slot().swap(topic_);
}

}  // namespace skein
