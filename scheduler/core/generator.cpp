#include "scheduler/core/generator.hpp"

#include "scheduler/core/interruptible.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/errors.hpp"

namespace skein {

Generator::Generator(Ref<Continuation> body) {
  body->set_back(end_);
  own_interpreter_.go_to(std::move(body));
}

List Generator::next() {
  if (state_ == State::Done) return {};
  if (state_ == State::Interrupted)
    fail("Can't resume a generator that was interrupted by a timeout or a cancellation");
  resume();
  if (!end_->was_unwound) return std::move(emitted_);
  const PendingUnwind& unwind = thread_variables().unwind;
  // An escape through `callcc` is the body's own doing.
  if (unwind.reason == PendingUnwind::Reason::Cancel &&
      (!unwind.payload.is_defined() || unwind.payload.object_if<Interruptible>()))
    state_ = State::Interrupted;
  throw Unwinding{};
}

void Generator::close() {
  if (state_ == State::Fresh || state_ == State::Interrupted) {
    state_ = State::Done;
    own_interpreter_.go_to(nullptr);
  }
  if (state_ == State::Done) return;
  is_closing_ = state_ != State::Running;
  resume();
  if (!end_->was_unwound) return;
  if (thread_variables().unwind.payload.object_if<Callback>() != end_.get()) throw Unwinding{};
  thread_variables().unwind = {};
}

void Generator::resume() {
  if (state_ == State::Running) fail("Can't resume a generator that is running");
  Thread& thread = Thread::current();
  Fibers& fibers = thread.tenant.scheduler.fibers();
  if (!stack_.is_held() && !fibers.can_suspend())
    fail("Too many generators are running at once: the limit is " + std::to_string(fibers.kept()));
  if (!stack_.is_held()) last_thread_ = thread;
  const Ref<Generator> self = this;
  const auto trade_places = [&] {
    std::swap(thread.interpreter, interpreter_);
    std::swap(thread.details().stepper, interpreter_object_);
    std::swap(topic_slot(), topic_);
  };

  end_->set_back(thread.interpreter->continuation());
  Generator* const outer = std::exchange(thread.details().generator, this);
  trade_places();
  SuspendedSaves::mark();
  locals_.put_back();
  state_ = State::Running;
  stack_.run(fibers, [this] { run_body(); });
  locals_ = SuspendedSaves::take();
  trade_places();
  thread.details().generator = outer;
  end_->set_back(nullptr);
  if (!stack_.is_held()) last_thread_ = nullptr;
}

void Generator::run_body() {
  bool must_unwind = is_closing_;
  if (is_closing_) thread_variables().unwind = {PendingUnwind::Reason::Cancel, Value::object(end_)};
  for (;;) {
    if (must_unwind) unwind(own_interpreter_);
    if (own_interpreter_.run() == Stop::Finished) break;
    if (state_ == State::Emitted) return;
    must_unwind = !completes([] { machine().host.suspend(); });
  }
  state_ = State::Done;
  topic_slot().clear();
}

void Generator::unwind_body() {
  thread_variables().unwind = {PendingUnwind::Reason::Cancel, Value::object(end_)};
  throw Unwinding{};
}

void Generator::emit(Call& call) {
  Generator* running = Thread::current().details().generator;
  if (!running) fail("Can't emit outside a generator");
  if (running->is_closing_) running->unwind_body();
  for (const Value& value : call.arguments) running->emitted_.push(value);
  if (call.size() == 0) running->emitted_.push({});
  running->state_ = State::Emitted;
  call.pause();
}

bool Generator::suspend_for_consumer() {
  const ThreadDetails* details = Thread::current().details_if_any();
  Generator* running = details ? details->generator : nullptr;
  if (!running || running->state_ != State::Emitted) return false;
  running->stack_.leave();
  if (running->is_closing_) running->unwind_body();
  return true;
}

// C++ frames can be left only by running them, so one that holds a stack and was never closed stays until the end.
void Generator::dispose() {
  if (stack_.is_held()) return;
  locals_.discard();
  delete this;
}

}  // namespace skein
