// A Machine is one Perl instance as the VM sees it: a heap, the packages, and the thread that is running on them.
//
// This folder executes compiled code. Start with continuation.hpp (what a thread is made of), then op_table.def and
// frame.hpp (how compiled Perl runs), then native.hpp and call.hpp (how C++ and Perl call each other).
#pragma once

#include <memory>

#include "vm/exec/thread_state.hpp"
#include "vm/value/stash.hpp"

namespace skein {

class Compiler;
class Host;
class RunLoop;
struct SideTables;

enum class Phase : std::uint8_t { Start, Check, Init, Run, End, Destruct };

class Machine : public Heap {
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

  // Names are in UTF-8. An unqualified one is in `package` (by default, main) unless it is one that is always in main.
  Stash* find_stash(std::string_view name);
  Stash* find_stash(String& name);
  Stash& stash(std::string_view name);
  Glob* find_glob(std::string_view name, Stash* package = nullptr);
  Glob& glob(std::string_view name, Stash* package = nullptr);
  Ref<Stash> adopt_stash(Ref<String> name);  // A new one, which no other stash lists yet.

  // One shared string for each constant key and name, so that look-ups mostly compare pointers.
  String& intern(String& text);

  void methods_changed() { ++method_generation; }

  // State that a builtin or a module keeps for each machine, made on first use. T derives from Object.
  template <class T>
  T& state() {
    static char key;  // Only its address matters. Constants would be spread over memory, and collide more.
    RecentState& recent = recent_states_[reinterpret_cast<std::uintptr_t>(&key) % recent_states_.size()];
    if (recent.key != &key) [[unlikely]]
      recent = {&key, &find_state(&key, []() -> Ref<Object> { return make<T>(); })};
    return static_cast<T&>(*recent.state);
  }

  // The run loops read these at every op or back edge.
  static constexpr std::uint32_t diverted = 1;
  std::uint32_t diversion = 0;  // Set to `diverted` to have the loop attend to something before the next op.
  std::int32_t budget = 1;      // Calls and back edges until the next async check.
  ThreadState* thread;          // Never null: outside any green thread, it is the machine's own.
  std::uint32_t method_generation = 1;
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

  // The part of the C++ stack that is known to have room below it. Whoever switches stacks empties it.
  std::uintptr_t roomy_stack_start = 0, roomy_stack_size = 0;

  Host& host;
  Compiler& compiler;
  Stash* main_stash = nullptr;
  Stash* builtins = nullptr;  // The natives behind Perl's named operators. No Perl code can reach it.
  Ref<Glob> topic;            // *_, whose body never changes.
  // Called for each new glob in main whose name does not start like an identifier, to make $1, %! and the like.
  std::vector<void (*)(Glob&)> special_glob_hooks;

  Phase phase = Phase::Start;
  bool warn_switch = false;                                                     // $^W
  enum class WarnOverride : std::uint8_t { None, All, Never } warn_override{};  // -W, -X
  bool optimize = true;
  bool has_tied_specials = false;      // One, such as `$,`, has been: so they are read through their globs.
  bool has_dynamic_variables = false;  // Some code has named one.
  Ref<Array> check_blocks, init_blocks, end_blocks;  // Code references, in the order they were compiled.
  std::uint32_t eval_count = 0;
  std::uint32_t match_once_round = 1;  // An m?...? succeeds once in each; `reset` starts another.
  std::uint64_t hash_seed;
  std::unique_ptr<SideTables> side_tables;

 private:
  struct Idle;

  struct RecentState {
    const void* key;
    Object* state;
  };

  Object& find_state(const void* key, Ref<Object> (*make_state)());
  Stash* walk_to_stash(std::string_view name, bool create);

  std::array<RecentState, 128> recent_states_{};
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

// Whether an unqualified name, such as STDIN or a punctuation variable, is in main whatever the package.
bool is_always_in_main(std::string_view name);

// Fails with a Perl error, rather than overflowing the C++ stack. Every recursive routine calls it.
void measure_stack_headroom();
[[gnu::always_inline]] inline void check_stack_headroom() {
  const char here = 0;
  if (reinterpret_cast<std::uintptr_t>(&here) - machine().roomy_stack_start >= machine().roomy_stack_size) [[unlikely]]
    measure_stack_headroom();
}

}  // namespace skein
