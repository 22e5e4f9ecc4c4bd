// A generator is a chain of continuations that its consumer's thread runs until it emits a value.
//
// It has an interpreter, a $_ and `local` values of its own. Meanwhile its chain leads back to the consumer's, so
// `caller` and dynamic variables see through it. It runs on a side stack, which it holds between values only if it
// has emitted from under C++ frames, as in a sort block.
#pragma once

#include "scheduler/core/fibers.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/suspended_saves.hpp"

namespace skein {

class Generator final : public Object {
 public:
  explicit Generator(Ref<Continuation> body);

  // What it emits next; nothing once it has ended. Its failure, or the thread's cancellation, is thrown on. After
  // the latter it fails, since its values stop short of their end.
  List next();
  // Unwinds its body, if that has started.
  void close();
  bool is_done() const { return state_ == State::Done; }

  // Ends the native `emit`, for the running thread's innermost generator.
  static void emit(Call& call);
  // For Host::suspend: if the running thread is stopping only because it has emitted, goes back to the consumer, and
  // returns true when it is resumed.
  static bool suspend_for_consumer();

 private:
  enum class State : std::uint8_t { Fresh, Running, Emitted, Done, Interrupted };

  void dispose() override;
  void resume();
  void run_body();
  [[noreturn]] void unwind_body();

  State state_ = State::Fresh;
  bool is_closing_ = false;
  const Ref<Callback> end_ = make<Callback>();
  Interpreter own_interpreter_;
  List emitted_;
  SideStack stack_;

  // While it runs these hold the consumer's; otherwise its own.
  Interpreter* interpreter_ = &own_interpreter_;
  Value interpreter_object_;
  Value topic_;
  SuspendedSaves locals_;
  Ref<Thread> last_thread_;  // C++ frames on the side stack may still point to it.
};

}  // namespace skein
