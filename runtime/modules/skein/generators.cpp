// generator, emit and callcc.
#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/resumer.hpp"
#include "scheduler/core/interruptible.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host_call.hpp"

namespace skein {
namespace {

// It has a $_ of its own. While it runs its chain leads back to the consumer's, so `caller` and dynamic variables see
// through it.
class Generator final : public Object {
 public:
  explicit Generator(Ref<Continuation> body) : unstarted_(std::move(body)) {}

  void next(Call& call);
  void close(Call& call);
  bool is_done() const { return state_ == State::Done; }
  static void emit(Call& call);

 private:
  enum class State : std::uint8_t { Waiting, Running, Closing, Done, Interrupted };
  class Boundary;

  void dispose() override {
    suspension_.discard();
    delete this;
  }
  void check_not_running() const {
    if (state_ == State::Running || state_ == State::Closing) fail("Can't resume a generator that is running");
  }

  State state_ = State::Waiting;
  Ref<Continuation> unstarted_;
  Suspension suspension_;
};

class Generator::Boundary final : public Prompt {
 public:
  explicit Boundary(Generator& whose) : generator(whose) {}

  Generator& generator;

 private:
  void attach() override {
    held_ = generator;
    topic_slot().swap(topic_);
  }
  void detach() override {
    topic_slot().swap(topic_);
    held_ = nullptr;
  }
  bool eval(Interpreter& interpreter) override {
    generator.state_ = State::Done;
    results_.truncate(0);
    return Prompt::eval(interpreter);
  }
  // An escape through `callcc` is the body's own doing.
  Handler control(const PendingUnwind& jump) override {
    was_interrupted_ = jump.reason == PendingUnwind::Reason::Cancel &&
                       (!jump.payload.is_defined() || jump.payload.object_if<Interruptible>());
    return Prompt::control(jump);
  }
  void abandon() override {
    generator.state_ = was_interrupted_ ? State::Interrupted : State::Done;
    Prompt::abandon();
  }

  Ref<Generator> held_;  // While it runs. When it waits it holds this.
  Value topic_;
  bool was_interrupted_ = false;
};

void Generator::next(Call& call) {
  if (state_ == State::Done) return;
  if (state_ == State::Interrupted)
    fail("Can't resume a generator that was interrupted by a timeout or a cancellation");
  check_not_running();
  transfer(call, nullptr, [&] {
    state_ = State::Running;
    if (unstarted_) make<Boundary>(*this)->enter(std::move(unstarted_));
    else suspension_.resume(call.arguments.subspan(1));
  });
}

void Generator::close(Call& call) {
  check_not_running();
  unstarted_ = nullptr;
  state_ = suspension_ && suspension_.needs_unwinding() ? State::Closing : State::Done;
  close_suspension(call, suspension_);
}

void Generator::emit(Call& call) {
  Boundary* boundary = nullptr;
  for (Saved* record = thread_state().saves; record && !boundary; record = record->older)
    if (Enclosure* enclosure = record->enclosure(); enclosure && typeid(*enclosure) == typeid(Boundary))
      boundary = static_cast<Boundary*>(enclosure);
  if (!boundary) fail("Can't emit outside a generator");
  const Ref<Generator> running = boundary->generator;
  if (running->state_ == State::Closing) begin_unwind(boundary->cancellation());
  transfer(call, boundary, [&] {
    running->state_ = State::Waiting;
    running->suspension_ = Suspension(*boundary);
    Value nothing;
    current_continuation()->setr(call.size() > 0 ? call.arguments : Values(&nothing, 1));
  });
}

// The place that `callcc` returns to. Calling its continuation is a cancellation that ends here.
class Escape final : public Enclosure {
 public:
  [[noreturn]] void take(Values results) {
    if (!thread_ || is_used_) fail("Can't call a callcc continuation whose block has already been left");
    if (thread_ != &Thread::current()) fail("Can't call a callcc continuation from another thread");
    is_used_ = true;
    for (const Value& value : results) results_.push(value);
    begin_unwind(cancellation());
  }

 private:
  void attach() override { thread_ = &Thread::current(); }
  void detach() override { thread_ = nullptr; }

  const Thread* thread_ = nullptr;
  bool is_used_ = false;
};

void call_with_continuation(Call& call, Code& block) {
  const Ref<Escape> escape = make<Escape>();
  Value continuation =
      native_closure([](Call& use) { use.data().as<Escape>().take(use.arguments); }, Value::object(escape));
  escape->enclose(call, block, {&continuation, 1});
}

}  // namespace

void define_generators() {
  Package skein("Skein");
  skein.define("callcc", "&", [](Call& call, Code& block) { call_with_continuation(call, block); });
  transferring(skein.define_native("emit", Generator::emit));
  skein.define("generator", "&@", [](Code& body, Values arguments) {
    return new_object(make<Generator>(pending_call(body, Want::Void, arguments)), "Skein::Generator");
  });

  Package generators("Skein::Generator");
  transferring(generators.define("next", [](Call& call) { self<Generator>(call, 0, binding::unlimited).next(call); }));
  generators.define("is_done", [](Call& call) { return self<Generator>(call).is_done(); });
  for (const char* name : {"close", "DESTROY"})
    transferring(generators.define(name, [](Call& call) { self<Generator>(call).close(call); }));
}

}  // namespace skein
