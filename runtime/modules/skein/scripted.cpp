#include "runtime/modules/skein/scripted.hpp"

#include "runtime/modules/skein/objects.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

bool is_stoppable(Reason reason) { return reason != Reason::Cancel && reason != Reason::Exit; }

}  // namespace

void check_methods(const Value& object, std::string_view role, std::initializer_list<std::string_view> methods) {
  if (!object.blessed()) fail("Not " + std::string(role) + " object");
  for (const std::string_view method : methods)
    if (!object.blessed()->find_method(method) && !object.blessed()->find_method("AUTOLOAD"))
      fail("An object of class " + object.blessed()->name->to_utf8() + " is not " + std::string(role) +
           ": it has no method \"" + std::string(method) + "\"");
}

void check_continuation_methods(const Value& object) {
  check_methods(object, "a continuation", {"eval", "back", "setr", "lexical", "catch", "control"});
}

Value Scripted::ask(std::string_view method) {
  if (std::exchange(is_mute_, true)) return {};
  PendingUnwind aside = std::exchange(thread_variables().unwind, {});
  Value answer = call_method(method, {object});
  if (method == "back" && answer.is_defined()) check_continuation_methods(answer);
  thread_variables().unwind = std::move(aside);
  is_mute_ = false;
  return answer;
}

Continuation* Scripted::back() {
  if (is_mute_) return known_back();
  Value answer = ask("back");
  if (answer.counted() != back_object_.counted() || !back_) set_back(link_to(answer));
  back_object_ = std::move(answer);
  return known_back();
}

void Scripted::setr(Values results) {
  List arguments{object};
  arguments.take(results);
  call_method("setr", arguments, Want::Void);
}

Scope Scripted::lexical() {
  const Value variables = ask("lexical");
  List pairs;
  if (variables.is(Tag::HashRef)) copy_elements(variables.as<Hash>(), HashPart::Pairs, pairs);
  Scope scope;
  for (std::size_t index = 0; index + 1 < pairs.size(); index += 2)
    scope.emplace_back(to_utf8(pairs[index]), pairs[index + 1]);
  return scope;
}

Handler Scripted::handler_from(std::string_view method) {
  handler_ = has_handled_ ? Value() : ask(method);
  return {.exists = handler_.is_reference()};
}

// It is told of a cancellation or an `exit`, but cannot stop one.
Handler Scripted::control(const PendingUnwind& jump) {
  const Reason reason = jump.reason;
  const Handler handler = handler_from("control");
  if (is_stoppable(reason) || !handler) return handler;
  PendingUnwind aside = std::exchange(thread_variables().unwind, {});
  has_handled_ = true;
  attempt([&] { call_scalar(*to_code(handler_), {reason == Reason::Exit ? "exit" : "cancel"}); });
  thread_variables().unwind = std::move(aside);
  return {};
}

// If the handler dies, that failure goes further back.
void Scripted::land(const Handler& /*handler*/) {
  const PendingUnwind unwind = std::exchange(thread_variables().unwind, {});
  List arguments;
  if (unwind.reason != Reason::Failure) arguments.push(jump_name(unwind.reason));
  if (unwind.payload.is_defined()) arguments.push(unwind.payload);
  has_handled_ = true;
  call(*to_code(std::exchange(handler_, {})), arguments, Want::Void);
  has_handled_ = false;
}

void Scripted::abandon() {
  back();
  is_mute_ = true;
  Ref<Continuation> link = std::move(back_);  // If it cannot be entered, the chain ends here.
  enter_linked(std::exchange(back_object_, {}));
  back_ = std::move(link);
}

}  // namespace skein
