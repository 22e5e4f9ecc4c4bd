// Subs and builtins written in C++. Most are defined through the typed layer in binding.hpp.
#pragma once

#include "vm/object/call.hpp"

namespace skein {

class Call;

class Native : public Routine {
 public:
  using Function = void (*)(Call&);
  enum class Arguments : std::uint8_t {
    Copied,   // Each is a plain value.
    Aliased,  // Each is a Box, as in @_.
  };
  Native(Function native_function, Arguments passing)
      : Routine(Form::Native), function(native_function), arguments(passing) {}

  const Function function;
  const Arguments arguments;
  bool transfers_control = false;  // It is called only with the current continuation waiting for it, and never parks.
  Value data;                      // For a function that serves several subs.
};

inline Code& transferring(Code& native) {
  static_cast<Native&>(*native.routine).transfers_control = true;
  return native;
}
inline bool transfers_control(const Code& code) {
  return code.routine->form == Routine::Form::Native && static_cast<const Native&>(*code.routine).transfers_control;
}

// The native behind a named operator. For one that is not implemented, a native that says so.
Code& builtin_code(std::string_view name);

// One call of a native. It ends in one of three ways: it finishes, it fails (errors.hpp), or it parks its thread.
class Call {
 public:
  enum class Outcome : std::uint8_t {
    Finished,
    Pause,     // Finished, and the thread stops before its next op.
    Retry,     // The thread stops; when it goes on, the native is called again with the same arguments.
    Delegate,  // The call goes on as the chain of continuations that `result` holds: see `delegate` in host_call.hpp.
    Transfer,  // It has changed the chain itself, and whatever is current now goes on: see prompt.hpp.
    Unwind,    // Perl code that it called has died, or left some other way. To say so is far quicker than to throw.
  };

  Call(Code& called, Values passed, Want context) : code(called), arguments(passed), want(context) {}

  // An argument, or undef if there are not so many.
  const Value& operator[](std::size_t index) const { return index < arguments.size() ? arguments[index] : missing_; }
  std::size_t size() const { return arguments.size(); }
  const Value& data() const { return static_cast<const Native&>(*code.routine).data; }
  bool wants_list() const { return want == Want::List; }

  // Returns one plain value.
  void give(Value value) {
    result = std::move(value);
    has_result = true;
  }

  // Each of these is the last thing that a native does. Their Outcomes explain them.
  void pause() { outcome_ = Outcome::Pause; }
  void hand_over_to(Value chain) {
    outcome_ = Outcome::Delegate;
    result = std::move(chain);
  }
  void note_transfer() { outcome_ = Outcome::Transfer; }
  void pass_on_unwind() { outcome_ = Outcome::Unwind; }
  void end_as(const Call& inner) { outcome_ = inner.outcome_; }  // For one that has called another in its place.
  Outcome outcome() const { return outcome_; }

  Code& code;
  const Values arguments;  // The native must leave them as they are.
  const Want want;
  bool has_result = false;
  Value result;
  List results;  // Or push any number here. A scalar caller gets the last one, or undef.

 private:
  Outcome outcome_ = Outcome::Finished;
  const Value missing_;

  // Only Thread::park asks for a retry, and that takes an Awaited.
  friend class Thread;
  void retry() { outcome_ = Outcome::Retry; }
};

}  // namespace skein
