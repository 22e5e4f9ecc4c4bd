#include "vm/exec/host_call.hpp"

#include "vm/exec/frame.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

class Action final : public Continuation {
 public:
  explicit Action(std::function<void()> action) : action_(std::move(action)) {}

  bool eval(Interpreter& interpreter) override {
    const Ref<Continuation> self = interpreter.go_to(std::move(back_));
    action_();
    return true;
  }
  void setr(Values /*results*/) override {}

 private:
  std::function<void()> action_;
};

}  // namespace

Ref<Continuation> pending_action(std::function<void()> action) { return make<Action>(std::move(action)); }

void call_in_place(Code& code, Values arguments, Want want) {
  const Ref<Native> native = static_cast<Native&>(*code.routine);
  Call call(code, arguments, want);
  native->function(call);
  if (call.outcome() == Call::Outcome::Transfer) return;
  if (call.has_result) call.results.push(std::move(call.result));
  thread_state().interpreter->continuation()->setr(call.results);
  if (call.outcome() == Call::Outcome::Pause) thread_state().must_stop = true;
}

bool HostCall::eval(Interpreter& interpreter) {
  List results;
  Ref<Continuation> next = step_(results);
  if (!next) return return_to_back(interpreter, results);
  const Ref<Continuation> self = interpreter.go_to(std::move(back_));
  enter_chain(interpreter, std::move(next));
  return true;
}

Ref<Continuation> pending_call(Code& code, Want want, Values arguments) {
  const Ref<Array> copies = Array::make();
  copies->reserve(arguments.size());
  for (const Value& argument : arguments) copies->push(argument);
  return pending_call(code, want, *copies);
}

Ref<Continuation> pending_call(Code& code, Want want, Array& own_arguments) {
  if (code.is_defined() && code.routine->form == Routine::Form::Compiled) return Frame::make(code, want, own_arguments);
  const Ref<Array> copies = own_arguments;
  if (code.is_defined() && transfers_control(code))
    return pending_action(
        [code = Ref<Code>(code), copies, want] { call_in_place(*code, {copies->begin(), copies->size()}, want); });
  return make<HostCall>([code = Ref<Code>(code), copies, want](List& results) {
    results = call(*code, {copies->begin(), copies->size()}, want);
    return nullptr;
  });
}

}  // namespace skein
