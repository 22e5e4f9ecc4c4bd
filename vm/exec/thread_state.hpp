// What is private to one green thread. It is small, since there may be a million: the rarely used part is made on
// demand.
#pragma once

#include <vector>

#include "vm/bytecode/unwind_reason.hpp"
#include "vm/object/list.hpp"

namespace skein {

class Compilation;
class Interpreter;
class Saved;
struct Site;

// Why a thread is walking back along its chain of continuations.
struct PendingUnwind {
  using Reason = UnwindReason;

  Reason reason = Reason::None;
  // The error; the exit status; the continuation that a cancellation ends at (undef for the whole thread); or a label
  // (undef for the innermost loop).
  Value payload;
};

struct ThreadVariables : Object {
  ThreadVariables();

  Value error;                    // $@
  std::int64_t child_status = 0;  // $?
  Value input_separator;          // $/
  Value output_separator;         // $\ (a backslash)
  Value field_separator;          // $,
  Value list_separator;           // $"
  Ref<Glob> selected_output;      // Null for STDOUT.
  Ref<Scalar> last_read;          // Holds a weak reference to the glob that $. belongs to. May be null.
  Value die_hook;                 // $SIG{__DIE__}
  Value warn_hook;                // $SIG{__WARN__}
  bool in_die_hook = false;
  bool in_warn_hook = false;

  std::vector<std::pair<const void*, Ref<Object>>> own_states;  // ThreadState::own.

  PendingUnwind unwind;
  std::uint32_t cancellations = 0;       // How many have begun to unwind it.
  List doomed;                           // See Realm::queue_destructor.
  Site* compiling = nullptr;             // What the innermost compilation has reached: $^H and %^H are its pragmas.
  const void* compiling_from = nullptr;  // The continuation that began it. While that is current, no Perl is running.
  Compilation* compilation = nullptr;
};

class ThreadState {
 public:
  explicit ThreadState(Interpreter& runner) : interpreter(&runner) {}
  ThreadState(const ThreadState&) = delete;
  ThreadState& operator=(const ThreadState&) = delete;

  ThreadVariables& variables() {
    if (!variables_) [[unlikely]]
      variables_ = make<ThreadVariables>();
    return *variables_;
  }
  ThreadVariables* variables_if_any() const { return variables_.get(); }

  // State that a builtin or a module keeps for each thread, made on first use. T derives from Object.
  template <class T>
  T& own() {
    static char key;  // Only its address matters.
    for (const auto& [owner, state] : variables().own_states)
      if (owner == &key) return static_cast<T&>(*state);
    const Ref<T> state = make<T>();
    variables().own_states.emplace_back(&key, state);
    return *state;
  }

  // A thread switch: puts this thread's $_ and `local` values in place, or takes them away. Neither runs Perl.
  inline void switch_in();  // machine.hpp has these two.
  inline void switch_out();

  Interpreter* interpreter;    // The one that is stepping this thread's continuations.
  Saved* saves = nullptr;      // The newest `local` or `defer` record.
  int os_error = 0;            // $!
  bool must_stop = false;      // Set by the op or continuation that has parked it or given way; the run loop clears it.
  bool shares_locals = false;  // Its `local` values stay in place while other threads run, as Coro's do.
  bool is_spawned = false;     // Then what an operator remembers is its own: see operator_state.hpp.
  bool is_nested = false;      // C++ on the stack that is in use is waiting for the Perl that runs.

 private:
  void swap_locals_in();
  void swap_locals_out();

  Value topic_;  // The slot of $_, while the thread is switched out.
  Ref<ThreadVariables> variables_;
};

}  // namespace skein
