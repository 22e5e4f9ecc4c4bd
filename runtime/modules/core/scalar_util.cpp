// Scalar::Util.
#include "runtime/modules/core/scalar_util.hpp"

#include "runtime/io/handle.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/overload.hpp"
#include "vm/object/stash.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

bool is_vstring(const Value& value) { return value.is(Tag::Dual) && value.as<Dual>().literal; }

bool is_dual(const Value& value) {
  if (value.is(Tag::NumericStr)) return looks_like_number(value);
  return value.is(Tag::Bool) || (value.is(Tag::Dual) && !is_vstring(value));
}

bool is_numeric(const Value& value) {
  if (value.is(Tag::Bool) || value.is(Tag::Dual)) return looks_like_number(to_string(value));
  if (value.blessed())
    if (const auto number = overloaded_unary(Overload::Number, value)) return looks_like_number(*number);
  return looks_like_number(value);
}

bool is_open_handle(const Value& value) {
  const Value& handle = value.is(Tag::ScalarRef) ? value.as<Scalar>().value : value;
  const Io* io = nullptr;
  if (handle.is(Tag::Glob) || value.is(Tag::GlobRef)) io = handle.as<Glob>().body->io.get();
  if (value.is(Tag::IoRef)) io = &value.as<Io>();
  return io && (io->tied.is_defined() || (file_of(*io) && file_of(*io)->is_open()));
}

}  // namespace

Value blessed_name(const Value& value) { return value.blessed() ? Value(value.blessed()->name) : Value(); }

Value reference_address(const Value& value) {
  return value.is_reference() ? Value(visible_address(value.referent())) : Value();
}

Value reference_type_name(const Value& value) {
  return value.is_reference() ? Value(reference_type(value.referent())) : Value();
}

void weaken_variable(Scalar& variable) {
  if (!variable.value.is_defined() || variable.magic()) return;
  if (!variable.value.is_reference()) fail("Can't weaken a nonreference");
  if (variable.has(Referent::Weak)) return warn(Warning::Misc, "Reference is already weak");
  if (variable.has(Referent::ReadOnly)) fail_read_only();
  variable.weaken();
}

void unweaken_variable(Scalar& variable) {
  if (!variable.value.is_defined() || variable.magic()) return;
  if (!variable.value.is_reference()) fail("Can't unweaken a nonreference");
  if (!variable.has(Referent::Weak)) return warn(Warning::Misc, "Reference is not weak");
  if (variable.has(Referent::ReadOnly)) fail_read_only();
  variable.unweaken();
}

void define_scalar_util() {
  Package util("Scalar::Util");
  util.define("blessed", "$", [](const Value& value) { return blessed_name(value); });
  util.define("refaddr", "$", [](const Value& value) { return reference_address(value); });
  util.define("reftype", "$", [](const Value& value) { return reference_type_name(value); });
  util.define("weaken", "$", [](Scalar& variable) { weaken_variable(variable); });
  util.define("unweaken", "$", [](Scalar& variable) { unweaken_variable(variable); });
  util.define("isweak", "$", [](Scalar& variable) { return variable.has(Referent::Weak); });
  // Where they are stable, its Perl half may take these from `builtin`, and would warn if it found others here.
  for (const std::string name : {"blessed", "refaddr", "reftype", "weaken", "unweaken", "isweak"})
    if (const std::string original = name == "isweak" ? "is_weak" : name; !is_experimental_builtin(original))
      util.stash().glob(name).set_code(machine().glob("builtin::" + original).code());
  util.define("readonly", "$", [](Scalar& variable) {
    constexpr int perl_read_only_flag = 0x8000000;
    return variable.has(Referent::ReadOnly) ? perl_read_only_flag : 0;
  });
  util.define("dualvar", "$$",
              [](const Value& number, const Ref<String>& string) { return dualvar(to_number(number), string); });
  util.define("isdual", "$", [](const Value& value) { return is_dual(value); });
  util.define("isvstring", "$", [](const Value& value) { return is_vstring(value); });
  util.define("looks_like_number", "$", [](const Value& value) { return is_numeric(value); });
  util.define("openhandle", "$", [](const Value& value) { return is_open_handle(value) ? value : Value(); });
  util.define("tainted", "$", [](const Value& /*value*/) { return 0; });  // Skein has no taint mode.
}

}  // namespace skein
