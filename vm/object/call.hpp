// Calling Perl from C++: a tie method, an overload, a sort block. The callee runs in a nested run loop. It may park
// the thread, which then keeps the C++ stack; if it dies, these throw Unwinding. vm/exec implements them.
#pragma once

#include <vector>
#include "vm/object/code.hpp"

namespace skein {

enum class Want : std::uint8_t { Void, Scalar, List };

// A block of `sort` or of a pattern is not a sub to __SUB__. An InlineBlock is not one to `caller` either.
enum class Callee : std::uint8_t { Sub, InlineBlock, QuotedBlock };

// An argument may be a Box (see `alias`), which the callee's @_ then aliases.
List call(Code& code, Values arguments, Want want);
Value call_scalar(Code& code, Values arguments);
Value call_scalar(Code& code, std::initializer_list<Value> arguments = {});
// In void context. False, where the others would throw, if it has left an unwind pending.
bool call_returns(Code& code, Values arguments);
// For a destructor or a deferred block: a cancellation that arrives meanwhile lets it finish.
void call_cleanup(Code& code, Values arguments);

// The invocant is the first argument. Fails with perl's message if there is no such method.
Ref<Code> resolve_method(const Value& invocant, String& name);
List call_method(std::string_view name, Values arguments, Want want);
Value call_method(std::string_view name, std::initializer_list<Value> arguments);

// What `&$value` would call: a reference, an overloaded object, a glob, or (whatever `strict` says) a name.
Ref<Code> to_code(const Value& value);

// Calls one block many times with no arguments, as sort and List::Util do, at the cost of a few ops each.
class RepeatedCall {
 public:
  explicit RepeatedCall(Code& code);
  ~RepeatedCall();
  RepeatedCall(const RepeatedCall&) = delete;
  RepeatedCall& operator=(const RepeatedCall&) = delete;

  Value operator()();        // In scalar context.
  Value result_or_absent();  // The same, but it may give Absent for an unwind, rather than throw.
  class Callback& callback() const;

 private:
  Ref<Code> code_;
  Ref<class Callback> callback_;
};

// `local $name` for C++ that goes on to point the variable at one value after another: $_, $a or $b.
class LocalScalar {
 public:
  explicit LocalScalar(Glob& glob);
  ~LocalScalar();
  LocalScalar(const LocalScalar&) = delete;
  LocalScalar& operator=(const LocalScalar&) = delete;

  void bind(Value value_or_box);
  Value& slot() { return *slot_; }

 private:
  Value* slot_;
  class Saved* record_;
};

// Runs the DESTROY methods that are due. The run loop does this between ops; C++ calls it where the order matters.
void run_destructors();

// Calls the native behind a named operator.
List call_builtin(std::string_view name, Values arguments, Want want);

// `require` and `eval STRING` for C++. They throw Unwinding where Perl's would set $@.
void require_module(std::string_view name);
Value evaluate(String& source);

// One level of Perl's `caller`. Level 0 is the sub that is running; a native does not count as a level.
struct CallerLevel {
  const struct Site* site = nullptr;  // Where it was called from. Null if there is no such level.
  Code* code = nullptr;               // Null for an eval or a file.
};
CallerLevel caller_at(std::size_t level);
std::vector<CallerLevel> all_callers();  // From level 0 on.

}  // namespace skein
