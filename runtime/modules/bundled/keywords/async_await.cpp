// Future::AsyncAwait. The parser begins an async sub with a call of `_begin`, and reads `await X` as
// `_await(X)->AWAIT_GET`. The AWAIT_ methods are those of Future::AsyncAwait::Awaitable.
#include <sstream>

#include "runtime/modules/bundled/keywords/dynamically.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/resumer.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/array.hpp"
#include "vm/object/stash.hpp"

namespace skein {
namespace {

struct Protocol : Object {
  static Ref<String> name(std::string_view text) { return machine().intern(*String::make(text)); }

  const Ref<String> is_ready = name("AWAIT_IS_READY"), is_cancelled = name("AWAIT_IS_CANCELLED"),
                    clone = name("AWAIT_CLONE"), on_ready = name("AWAIT_ON_READY"), on_cancel = name("AWAIT_ON_CANCEL"),
                    chain_cancel = name("AWAIT_CHAIN_CANCEL"), done = name("AWAIT_DONE"), fail = name("AWAIT_FAIL"),
                    new_done = name("AWAIT_NEW_DONE"), new_fail = name("AWAIT_NEW_FAIL");
};

const Protocol& protocol() { return machine().state<Protocol>(); }

Ref<Code> method_of(const Value& invocant, String& name) {
  Code* found = invocant.blessed() ? invocant.blessed()->find_method(name) : nullptr;
  return found && found->is_defined() ? Ref<Code>(*found) : resolve_method(invocant, name);
}

template <class... Arguments>
Value ask(const Value& future, String& method, const Arguments&... more) {
  std::array<Value, 1 + sizeof...(more)> arguments{future, more...};
  return call_scalar(*method_of(future, method), arguments);
}

// One call of an async sub: it stands under the sub's frame, and turns how that ends into a future.
class AsyncCall final : public Prompt, public DynamicValueHeir {
 public:
  AsyncCall(Code& sub, Value future_class) : sub_(sub), future_class_(std::move(future_class)) {}

  static AsyncCall& running() {
    const Frame* frame = as_frame(current_continuation());
    const Continuation* caller = frame ? frame->caller() : nullptr;
    if (!caller || typeid(*caller) != typeid(AsyncCall)) fail("Cannot 'await' outside of an 'async sub'");
    return static_cast<AsyncCall&>(*frame->caller());
  }

  void await(Call& call);
  void on_cancel(const Value& block);
  Value future() const { return future_ ? future_->value : Value(); }  // Undef too if nobody has kept it.
  void warn_of_loss(const Site& site) const;

 private:
  bool eval(Interpreter& interpreter) override;
  bool foresee_failure(const Value& /*error*/) override { return true; }
  Handler catcher() override { return {.exists = true}; }
  void land(const Handler& handler) override;
  void attach() override { swap_inherited(); }
  void detach() override { swap_inherited(); }
  bool needs_unwinding() const override { return false; }

  void swap_inherited() {
    for (const Ref<Saved>& record : inherited) record->swap();
  }
  Value make_future(const Value& awaited);
  std::string name() const;

  const Ref<Code> sub_;
  const Value future_class_;
  Ref<Scalar> future_;  // A weak reference. Null until the sub first has to wait.
  List cancel_blocks_;  // Until then.
  bool has_failed_ = false;
};

class Wakeup final : public Resumer {
 public:
  Wakeup(AsyncCall& waiting, Value awaited) : Resumer(wake), waiting_(waiting), awaited_(std::move(awaited)) {}

 private:
  static void wake(Call& call) {
    auto& self = static_cast<Wakeup&>(of(call));
    if (!self.suspension) return;
    const Value future = self.waiting_.future();
    Value awaited = std::move(self.awaited_);
    if (!future.is_defined()) self.waiting_.warn_of_loss(as_frame(&self.suspension.top())->site());
    if (!future.is_defined() || truth(ask(future, *protocol().is_cancelled)))
      return close_suspension(call, self.suspension);
    if (!self.suspension) return;  // That method ran Perl.
    self.suspension.resume({&awaited, 1});
    call.note_transfer();
  }

  AsyncCall& waiting_;  // The suspension holds it.
  Value awaited_;
};

Value AsyncCall::make_future(const Value& awaited) {
  Value made = ask(awaited, *protocol().clone);
  if (!made.is_reference()) fail("AWAIT_CLONE did not return a future");
  future_ = Scalar::make(made);
  future_->weaken();
  for (const Value& block : std::exchange(cancel_blocks_, {})) ask(made, *protocol().on_cancel, block);
  return made;
}

// No C++ lies between the frame and this prompt, so there is never a stack to leave.
void AsyncCall::await(Call& call) {
  const Value awaited = call[0];
  if (truth(ask(awaited, *protocol().is_ready))) return call.give(awaited);
  const Ref<AsyncCall> self = this;
  Frame& frame = *as_frame(current_continuation());
  const bool is_first = !future_;
  Value own_future = is_first ? make_future(awaited) : future();
  if (!own_future.is_defined()) {
    warn_of_loss(frame.site());
    begin_unwind(cancellation());
  }
  const Ref<Wakeup> wakeup = make<Wakeup>(*this, awaited);
  const Ref<Code> callback = Code::make(wakeup);
  callback->package = call.code.package;
  frame.arguments = {};  // They were its caller's. It has built its @_, if it reads that.
  frame.shifted = 0;
  wakeup->suspension = Suspension(*this);
  if (is_first) inherited = inherit_dynamic_values();
  ask(awaited, *protocol().on_ready, Value::reference(*callback));
  if (wakeup->suspension) ask(own_future, *protocol().chain_cancel, awaited);
  current_continuation()->setr({&own_future, is_first});
  call.note_transfer();
}

void AsyncCall::on_cancel(const Value& block) {
  if (!future_) cancel_blocks_.push(block);
  else if (future().is_defined()) ask(future(), *protocol().on_cancel, block);
}

std::string AsyncCall::name() const {
  if (sub_->name) return sub_->full_name();
  std::ostringstream text;
  text << "CODE(" << static_cast<const void*>(sub_.get()) << ") in package " << sub_->package->name->to_utf8();
  return text.str();
}

void AsyncCall::warn_of_loss(const Site& site) const {
  warn("Suspended async sub " + name() + " lost its returning future at " + site.file->to_utf8() + " line " +
       std::to_string(site.line) + ".\n");
}

void AsyncCall::land(const Handler& handler) {
  PendingUnwind& unwind = thread_variables().unwind;
  if (unwind.reason != PendingUnwind::Reason::Failure) return Prompt::land(handler);
  has_failed_ = true;
  results_ = {std::exchange(unwind, {}).payload};
}

// The method that completes the future takes this one's place, so a chain of awaits does not nest in C++.
bool AsyncCall::eval(Interpreter& interpreter) {
  close();
  const Ref<Continuation> self = interpreter.go_to(std::move(back_));
  const Value invocant = future_ ? future() : future_class_;
  if (was_cancelled_ || !invocant.is_defined()) {
    if (has_failed_) warn("Abandoned async sub " + name() + " failed: " + to_utf8(results_[0]));
    interpreter.continuation()->setr({});
    return true;
  }
  const Protocol& names = protocol();
  const Ref<String>& method = future_       ? has_failed_ ? names.fail : names.done
                              : has_failed_ ? names.new_fail
                                            : names.new_done;
  const Ref<Array> arguments = Array::with_capacity(1 + results_.size());
  arguments->push(invocant);
  for (Value& result : results_) arguments->push(result.is_box() ? load(result) : std::move(result));
  enter_chain(interpreter,
              pending_call(*method_of(invocant, *method), future_ ? Want::Void : Want::Scalar, *arguments));
  return true;
}

void begin(Call& call) {
  Frame* frame = as_frame(current_continuation());
  if (!frame || frame->body.role != Body::Role::Sub) fail("Only a sub can be async");
  make<AsyncCall>(frame->code(), call[0])->slip_under(*frame);
  frame->want = Want::List;
  frame->gives_boxes = false;
}

}  // namespace

void boot_async_await() {
  Resumer::prepare();
  Package package("Future::AsyncAwait");
  package.define_native("_begin", begin);
  transferring(package.define("_await", [](Call& call) { AsyncCall::running().await(call); }));
  package.define("_on_cancel", [](const Value& block) { AsyncCall::running().on_cancel(block); });
  package.define("__cxstack_ix", "", [] {
    std::int64_t depth = -1;
    for (Continuation* link = current_continuation(); link; link = link->known_back()) ++depth;
    return depth;
  });
}

}  // namespace skein
