#include "vm/exec/host_call.hpp"

#include "vm/exec/frame.hpp"
#include "vm/object/array.hpp"

namespace skein {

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
  if (code.is_defined() && code.routine->form == Routine::Form::Compiled) return Frame::make(code, want, *copies);
  return make<HostCall>([code = Ref<Code>(code), copies, want](List& results) {
    results = call(*code, {copies->begin(), copies->size()}, want);
    return nullptr;
  });
}

}  // namespace skein
