// What a host derives from to take part in running Perl: see <skein/scheduling.hpp>.
#pragma once

#include <chrono>
#include <optional>

#include "containers.hpp"

namespace skein::api {

enum class Context : std::uint8_t { Void, Scalar, List };

// A green thread, as it is when it becomes ready.
struct ThreadInfo {
  std::uint64_t id;
  int priority;
  double weight;
};

// Says which of a runtime's threads runs next. Its methods must not use the runtime. If one throws, or `pick` gives a
// thread that is not ready, the program ends with status 255.
class Policy {
 public:
  virtual ~Policy() = default;

  virtual void add(const ThreadInfo& ready) = 0;
  virtual void remove(std::uint64_t id) = 0;  // One that has been added is no longer to be picked.
  virtual std::uint64_t pick() = 0;           // Takes out one that has been added. There always is one.
  // Called before the thread is added again.
  virtual void ran(std::uint64_t /*id*/, std::chrono::nanoseconds /*time*/) {}
};

// Runs Perl one op at a time, which is several times slower, and sees each. Its views last for that call alone.
class RunLoop {
 public:
  struct Op {
    std::string_view name;  // As --dump=ops shows it.
    std::string_view file;
    unsigned line;
    std::uint64_t thread;
  };

  virtual ~RunLoop() = default;
  // It must not use the runtime. An exception is a `die` at that op.
  virtual void before_op(const Op& op) = 0;
};

// A call that is written in C++ as a series of steps. It holds no C++ stack between them, so its thread can be
// preempted, block in the Perl that it calls, or be cancelled, as with a Perl sub.
class Continuation {
 public:
  // What to do after a step.
  struct Next {
    enum class Kind : std::uint8_t { Step, Call, Enter, Return };

    static Next step() { return {}; }
    static Next call(Value sub, List arguments = {}, Context context = Context::Scalar) {
      return {Kind::Call, std::move(sub), std::move(arguments), context};
    }
    static Next enter(std::unique_ptr<Continuation> callee) {
      return {.kind = Kind::Enter, .callee = std::move(callee)};
    }
    static Next finish(List results = {}) { return {.kind = Kind::Return, .values = std::move(results)}; }

    Kind kind = Kind::Step;
    Value sub{};
    List values{};
    Context context = Context::Scalar;
    std::unique_ptr<Continuation> callee{};
  };

  virtual ~Continuation() = default;

  // One step. `results` are those of the call that the last one asked for, if it did. An exception is a `die`.
  virtual Next eval(const List& results) = 0;
  // A `die`, an `exit` or a cancellation is passing through, so there will be no more steps.
  virtual void abandon() {}
};

}  // namespace skein::api
