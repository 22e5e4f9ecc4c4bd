#include "runtime/modules/skein/chains.hpp"

#include <unordered_map>

#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/scripted.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/exec/chain_copy.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/exec/prompt.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

struct Views : Object {
  std::unordered_map<const Continuation*, Scalar*> objects;  // Each View's blessed scalar.
  Stash& package = machine().stash("Skein::Continuation");
};

Views& views() { return machine().state<Views>(); }
View& view_in(const Scalar& object) { return object.value.as<View>(); }

Value view_object(Continuation& target, Stash& package) {
  Scalar*& known = views().objects[&target];
  if (known) return Value::reference(*known);
  const Ref<Scalar> object = wrap(make<View>(target), package);
  known = object.get();
  view_in(*object).outcome = dynamic_cast<Outcome*>(target.known_back());
  return Value::reference(*object);
}

// Null if the chain is a thread's, or passes through C++ that is waiting for it.
Outcome* outcome_under(Continuation& top) {
  for (Continuation* link = &top; link && !link->is_barrier(); link = link->known_back())
    if (auto* outcome = dynamic_cast<Outcome*>(link)) return outcome;
  return nullptr;
}

bool rests_on(Continuation& top, const Continuation& lower) {
  for (Continuation* link = top.known_back(); link && !dynamic_cast<Outcome*>(link); link = link->known_back())
    if (link == &lower) return true;
  return false;
}

void check_resumable(View& view) {
  if (is_finished(view)) fail("Can't resume a continuation that has finished");
  if (view.is_ready) return;
  Outcome* outcome = outcome_under(*view.target);
  if (!outcome || outcome->is_running) fail("Can't resume a continuation that is running");
  view.outcome = outcome;
}

// Abandons the calls that `view` is waiting for, and leaves its `local` values in force.
void abandon_callees(View& view) {
  List callees;
  for (const auto& [target, object] : views().objects)
    if (rests_on(*view_in(*object).target, *view.target)) callees.push(Value::reference(*object));
  Ref<Continuation> top;
  for (const Value& object : callees) {
    View& callee = view_in(object.as<Scalar>());
    if (!top || rests_on(*callee.target, *top)) top = callee.target;
    callee.is_ready = false;
    callee.locals.put_back();
  }
  while (top && top != view.target) {
    top->abandon();
    std::exchange(top, top->known_back())->set_back(nullptr);
  }
}

// Makes it the chain that the current Stepping runs. True if it was waiting for a call's results.
bool claim(View& view) {
  check_resumable(view);
  Stepping& stepping = *Stepping::current();
  if (stepping.outcome) stepping.outcome->is_running = false;
  stepping.outcome = view.outcome;
  view.outcome->is_running = true;
  view.code = nullptr;
  view.arguments = nullptr;
  view.locals.put_back();
  if (std::exchange(view.is_ready, false)) return false;
  abandon_callees(view);
  return true;
}

// A call that has not started takes values as further arguments.
void add_arguments(View& view, Values values) {
  for (const Value& value : values) view.arguments->push(value);
  Ref<Continuation> call = pending_call(*view.code, Want::List, {view.arguments->begin(), view.arguments->size()});
  call->set_back(view.outcome);
  auto entry = views().objects.extract(view.target.get());
  entry.key() = call.get();
  views().objects.insert(std::move(entry));
  view.target = std::move(call);
}

// A failure that has landed is still the thread's pending unwind, until the next op has taken it.
bool has_loose_end(Continuation* top) {
  const Frame* frame = as_frame(top);
  return frame ? catches_error(*frame->pc) : dynamic_cast<Outcome*>(top) || dynamic_cast<Prompt*>(top);
}

void claim_with(View& view, Values values) {
  if (view.code) add_arguments(view, values);
  const bool takes_values = !view.code && (!view.is_ready || !as_frame(view.target.get()));
  if (claim(view) || takes_values) view.target->setr(values);
}

}  // namespace

void enter_linked(const Value& continuation) {
  if (View* view = unwrap<View>(continuation)) claim(*view);
}

Ref<Continuation> link_to(const Value& continuation) {
  if (const View* view = unwrap<View>(continuation)) return view->target;
  return continuation.is_defined() ? make<Scripted>(continuation) : nullptr;
}

void Outcome::lead_to(const Value& continuation) {
  next = continuation;
  set_back(link_to(next));
}

void Outcome::setr(Values values) { results.take(values); }

bool Outcome::eval(Interpreter& interpreter) {
  List copies;
  for (const Value& value : results) copies.push(value);
  const Value destination = next;
  View* view = unwrap<View>(destination);
  if (view) claim_with(*view, copies);
  const Ref<Continuation> self = interpreter.go_to(view ? view->target : back_);
  Stepping::current()->has_ended = !back_;
  if (!view && back_) back_->setr(copies);
  return static_cast<bool>(back_);
}

void Outcome::abandon() {
  const Value destination = std::move(next);
  Ref<Continuation> link = std::move(back_);  // If it cannot be entered, the chain ends here.
  enter_linked(destination);
  back_ = unwrap<View>(destination) ? link_to(destination) : std::move(link);
}

void View::dispose() {
  views().objects.erase(target.get());
  locals.discard();
  delete this;
}

Value new_call(Code& code, Values arguments, Stash& package) {
  const Ref<Continuation> call = pending_call(code, Want::List, arguments);
  call->set_back(make<Outcome>());
  Value object = view_object(*call, package);
  View& view = view_in(object.as<Scalar>());
  view.code = code;
  view.arguments = Array::make();
  for (const Value& argument : arguments) view.arguments->push(argument);
  view.is_call = view.is_ready = true;
  return object;
}

Value clone(View& view, Stash& package) {
  if (is_finished(view)) fail("Can't clone a continuation that has finished");
  if (!view.is_ready) fail("Can't clone a continuation that is running, or that waits for a call");
  if (view.code) {
    Value call = new_call(*view.code, {view.arguments->begin(), view.arguments->size()}, package);
    unwrap<View>(call)->outcome->lead_to(view.outcome->next);
    return call;
  }
  ChainCopy chain(*view.target, view.locals, view.outcome.get());
  if (!chain.top) fail("Can't clone a continuation that has " + chain.obstacle + ". It was asked for");
  const Ref<Outcome> outcome = make<Outcome>();
  outcome->lead_to(view.outcome->next);
  chain.last->set_back(outcome);
  Value object = view_object(*chain.top, package);
  View& twin = view_in(object.as<Scalar>());
  twin.outcome = outcome;
  twin.locals = std::move(chain.saves);
  twin.is_call = twin.is_ready = true;
  return object;
}

Value continuation_object(Continuation* link) {
  for (; link; link = link->known_back()) {
    if (const auto* outcome = dynamic_cast<Outcome*>(link)) return outcome->next;
    if (const auto* scripted = dynamic_cast<Scripted*>(link)) return scripted->object;
    if (!link->is_barrier()) return view_object(*link, views().package);
  }
  return {};
}

// Every link that is still to run has one to return to.
bool is_finished(const View& view) { return view.target->is_last(); }

void check_resumable(const Value& continuation) {
  if (View* view = unwrap<View>(continuation)) check_resumable(*view);
  else check_continuation_methods(continuation);
}

Stepping* Stepping::current() {
  const ThreadDetails* details = Thread::current().details_if_any();
  return details ? details->stepper.object_if<Stepping>() : nullptr;
}

template <class Action>
Value Stepping::perform(const Action& action) {
  const Value outer_stepper = std::exchange(Thread::current().details().stepper, Value::object(*this));
  Interpreter* const outer = thread_state().interpreter;
  const bool was_nested = std::exchange(thread_state().is_nested, true);
  SuspendedSaves::mark();
  const bool has_completed = completes([&] {
    check_stack_headroom();
    action();
  });
  thread_state().interpreter = &interpreter;
  if (!has_completed) unwind(interpreter);
  while (has_loose_end(interpreter.continuation())) interpreter.step();
  was_unwound_ = !interpreter.continuation() && !has_ended;
  thread_state().interpreter = outer;
  thread_state().is_nested = was_nested;
  Thread::current().details().stepper = outer_stepper;
  if (outcome) outcome->is_running = false;

  SuspendedSaves locals = SuspendedSaves::take();
  Value top = continuation_object(interpreter.go_to(nullptr).get());
  if (View* view = unwrap<View>(top)) {
    view->is_ready = true;
    view->outcome = outcome;
    std::swap(view->locals, locals);
  }
  locals.discard();
  return top;
}

// Until the chain has been claimed, a refusal is the caller's failure and not the chain's.
void Stepping::enter(View& view) {
  const bool was_waiting = claim(view);
  interpreter.go_to(view.target);
  thread_state().interpreter = &interpreter;
  if (was_waiting) view.target->setr({});
}

Value Stepping::step(View& view) {
  return perform([&] {
    enter(view);
    do interpreter.step();
    while (Thread::current().is_woken());  // The op has waited, and is to be tried again.
  });
}

Value Stepping::run(View& view) {
  return perform([&] {
    enter(view);
    while (interpreter.run() != Stop::Finished) {
      if (!redirection.is(Tag::Absent) && Thread::current().state() == Thread::State::Running) return;
      machine().host.suspend();
    }
  });
}

Value Stepping::deliver(View& view, Values values) {
  return perform([&] {
    claim_with(view, values);
    interpreter.go_to(view.target);
  });
}

Value Stepping::unwind_from(const Value& continuation) {
  return perform([&] {
    PendingUnwind aside = std::exchange(thread_variables().unwind, {});
    enter_linked(continuation);
    interpreter.go_to(link_to(continuation));
    thread_variables().unwind = std::move(aside);
    throw Unwinding{};
  });
}

void deliver(View& view, Values values) {
  if (view.code) return add_arguments(view, values);
  if (view.is_ready && as_frame(view.target.get())) fail("This continuation is not waiting for any values");
  List copies;
  for (const Value& value : values) copies.push(value);
  const Ref<Stepping> stepping = make<Stepping>(Value());
  stepping->deliver(view, copies);
  if (stepping->was_unwound()) throw Unwinding{};
}

}  // namespace skein
