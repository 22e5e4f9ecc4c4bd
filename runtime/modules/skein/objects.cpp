#include "runtime/modules/skein/objects.hpp"

#include <cmath>
#include "runtime/io/conversation.hpp"

#include "runtime/modules/registry.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/overload.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein {

Ref<Scalar> wrap(Ref<Object> object, Stash& package) {
  Ref<Scalar> scalar = Scalar::make(Value::object(std::move(object)));
  bless(*scalar, package);
  scalar->set(Referent::ReadOnly);
  return scalar;
}

Stash& class_of(const Value& invocant) {
  return invocant.blessed() ? *invocant.blessed() : machine().stash(to_utf8(invocant));
}

void fail_invocant(const Call& call) {
  fail(call.code.full_name() + " must be called on a " + call.code.package->name->to_utf8() + " object");
}

Value native_closure(Native::Function function, Value data) {
  const Ref<Native> native = make<Native>(function, Native::Arguments::Copied);
  native->data = std::move(data);
  const Ref<Code> code = Code::make(native);
  code->package = &machine().stash("Skein");
  return Value::reference(*code);
}

double seconds_argument(const Value& seconds, std::string_view user) {
  const double number = is_overloaded(seconds) || looks_like_number(seconds) ? to_double(seconds) : std::nan("");
  if (std::isnan(number)) fail(std::string(user) + " needs a number of seconds");
  return number;
}

Ref<Code> code_argument(const Value& code, std::string_view user) {
  Ref<Code> found = code.is_defined() ? runnable_code(code) : nullptr;
  if (!found && !code.is_reference()) fail(std::string(user) + " needs a code reference");
  return found ? found : to_code(code);
}

Value error_object(std::string_view class_name, std::string_view message) {
  const Ref<Hash> error = Hash::make();
  error->slot("message") = with_location({message});
  bless(*error, machine().stash(class_name));
  return Value::reference(*error);
}

void boot_skein() {
  define_threads();
  define_channels();
  define_choose();
  define_events();
  define_locks();
  define_blocks();
  define_generators();
  define_continuations();
  define_interpreters();
  Package("Skein").define("share", [](const Value& socket) { share_socket(socket); });
}

}  // namespace skein
