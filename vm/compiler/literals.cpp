// The read-only variables that stand for constants.
#include "vm/compiler/literals.hpp"

#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"

namespace skein {
namespace {

// Every literal `undef` is the same variable, and so is every constant true or false.
struct SharedLiterals : Object {
  Ref<Scalar> undefined = Scalar::make_read_only({});
  Ref<Scalar> yes = Scalar::make_read_only(true);
  Ref<Scalar> no = Scalar::make_read_only(false);
};

}  // namespace

Value literal_variable(const Value& value) {
  if (value.tag() > Tag::Bool) return alias(*Scalar::make_read_only(value));
  const auto& shared = machine().state<SharedLiterals>();
  return alias(!value.is_defined() ? *shared.undefined : value.as_int() ? *shared.yes : *shared.no);
}

Ref<Glob> holder_of_constant(Glob& sub) {
  Ref<Glob> holder = Glob::make(sub.home, sub.name);
  holder->body->scalar = literal_variable(call_scalar(*sub.code()));
  return holder;
}

}  // namespace skein
