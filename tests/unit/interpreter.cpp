// Stepping an Interpreter: what one op, a call and a failure do to its chain of continuations.
#include "tests/unit/in_runtime.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/host_call.hpp"

namespace skein {
namespace {

// An interpreter of the test's own, about to call the sub that `source` gives.
struct Stepper {
  explicit Stepper(std::string_view source) : code(perl(source)) {
    interpreter.go_to(end);
    enter_chain(interpreter, pending_call(code.as<Code>(), Want::Scalar));
    outer = std::exchange(thread_state().interpreter, &interpreter);
  }
  ~Stepper() { thread_state().interpreter = outer; }

  std::size_t depth() const {
    std::size_t frames = 0;
    for ([[maybe_unused]] const Frame& frame : frames_from(interpreter.continuation())) ++frames;
    return frames;
  }

  Value code;
  Ref<Callback> end = make<Callback>();
  Interpreter interpreter;
  Interpreter* outer;
};

}  // namespace

TEST_CASE("a step runs one op") {
  in_runtime([] {
    Stepper stepper("my $count = 0; our $seen = \\$count; sub { ++$count; ++$count; ++$count; 'done' }");
    const Scalar& count = peek(machine().glob("seen").body->scalar).as<Scalar>();
    for (int steps = 1; steps <= 3; ++steps) {
      REQUIRE(stepper.interpreter.step());
      CHECK(to_int(count.value) == steps);
    }
    stepper.interpreter.loop();
    CHECK(to_utf8(stepper.end->results.pop()) == "done");
    CHECK_FALSE(stepper.interpreter.step());
  });
}

TEST_CASE("a call and a return each replace the continuation") {
  in_runtime([] {
    Stepper stepper("sub inner { 1 } sub middle { 1 + inner() } sub { 1 + middle() }");
    std::vector<std::size_t> depths{stepper.depth()};
    while (stepper.interpreter.step())
      if (stepper.depth() != depths.back()) depths.push_back(stepper.depth());
    CHECK(depths == std::vector<std::size_t>{1, 2, 3, 2, 1, 0});
    CHECK(stepper.end->results.pop().as_int() == 3);
  });
}

TEST_CASE("a failure goes back to the nearest catcher") {
  in_runtime([] {
    Stepper stepper("sub thrower { die \"lost\\n\" } sub { my $found = 'found'; eval { thrower() }; \"$found $@\" }");
    while (stepper.depth() < 2) stepper.interpreter.step();
    Continuation& thrower = *stepper.interpreter.continuation();
    CHECK_FALSE(thrower.catcher());
    CHECK(thrower.back()->catcher());
    CHECK(thrower.back()->lexical().front().first == "$found");
    stepper.interpreter.loop();
    CHECK(to_utf8(stepper.end->results.pop()) == "found lost\n");
  });
}

}  // namespace skein
