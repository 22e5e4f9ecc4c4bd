// References and objects.
#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/recent_keys.hpp"
#include "runtime/xs/turns.hpp"
#include "runtime/xs/values.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// Undef for what is not a scalar.
Value scalar_value_of(SV* sv, U32 flags = SV_GMAGIC) { return sv && as_scalar(sv) ? value_of(sv, flags) : Value(); }

bool is_derived_from(SV* sv, String& name) {
  const Value value = scalar_value_of(sv);
  if (value.is_reference() && reference_type(value.referent()) == name.view()) return true;
  Stash* package =
      value.is_reference() || !value.is_defined() ? value.blessed() : machine().find_stash(*to_string(value));
  return package && package->isa(name);
}

}  // namespace

XS_API SV* newRV(SV* target) { return new_scalar(Value::reference(*target)); }
// Perl does not look at the target, and some modules give it any pointer.
XS_API SV* newRV_noinc(SV* target) {
  const bool is_referent = target && target->kind >= Kind::Scalar && target->kind <= last_referent_kind;
  return new_scalar(is_referent ? reference_adopting(target) : Value(reinterpret_cast<IV>(target)));
}
XS_API void sv_setrv_noinc(SV* sv, SV* target) { set_value(sv, reference_adopting(target)); }

XS_API void sv_unref_flags(SV* sv, U32 flags) {
  Value old = std::exchange(writable(scalar_for(sv, "a reference")), Value());
  if (!(flags & SV_IMMEDIATE_UNREF)) mortal(new_scalar(std::move(old)));
}

XS_API SV* newSVrv(SV* reference, const char* class_name) {
  SV* target = new_scalar();
  sv_setrv_noinc(reference, target);
  if (class_name) sv_bless(reference, gv_stashpv(class_name, GV_ADD));
  return target;
}

XS_API SV* sv_setref_iv(SV* reference, const char* class_name, IV number) {
  set_value(newSVrv(reference, class_name), number);
  return reference;
}

XS_API SV* sv_setref_uv(SV* reference, const char* class_name, UV number) {
  set_value(newSVrv(reference, class_name), number);
  return reference;
}

XS_API SV* sv_setref_nv(SV* reference, const char* class_name, NV number) {
  set_value(newSVrv(reference, class_name), number);
  return reference;
}

XS_API SV* sv_setref_pv(SV* reference, const char* class_name, const void* pointer) {
  if (pointer) return sv_setref_iv(reference, class_name, reinterpret_cast<IV>(pointer));
  set_value(reference, {});
  return reference;
}

// The bytes are often a structure.
XS_API SV* sv_setref_pvn(SV* reference, const char* class_name, const char* bytes, STRLEN size) {
  SV* target = newSVrv(reference, class_name);
  sv_grow(target, size);
  sv_setpvn(target, bytes, size);
  return reference;
}

XS_API SV* sv_rvweaken(SV* sv) {
  Scalar& scalar = scalar_for(sv, "a reference");
  if (scalar.value.is_defined() && !scalar.value.is_reference() && !scalar.magic()) fail("Can't weaken a nonreference");
  scalar.weaken();
  destroy_released();
  return sv;
}

XS_API SV* sv_rvunweaken(SV* sv) {
  scalar_for(sv, "a reference").unweaken();
  return sv;
}

XS_API void skein_set_class(SV* sv, HV* package) {
  if (package && !package->has(Referent::IsStash)) fail("Attempt to bless into a hash that is not a package");
  if (!package) return void(sv->blessed_into = nullptr);
  bless(*sv, *static_cast<Stash*>(package));
  --package->refs;  // The caller has counted it.
}

XS_API void skein_unbless(SV* sv) {
  sv->unset(Referent::OverloadsDeref);
  if (Stash* package = std::exchange(sv->blessed_into, nullptr)) release(package);
}

XS_API SV* sv_bless(SV* reference, HV* package) {
  const Value value = scalar_value_of(reference);
  if (!value.is_reference()) fail("Can't bless non-reference value");
  if (!package || !package->has(Referent::IsStash)) fail("Attempt to bless into a package that does not exist");
  if (value.referent().has(Referent::ReadOnly)) fail_read_only();
  bless(value.referent(), *static_cast<Stash*>(package));
  Turn::note_new_object(Activation::current(), value.referent());
  return reference;
}

XS_API const char* sv_reftype(SV* sv, int names_class) {
  return names_class && sv->blessed_into ? sv->blessed_into->name->data() : reference_type(*sv).data();
}

XS_API SV* sv_ref(SV* into, SV* sv, int names_class) {
  if (!into) into = sv_newmortal();
  set_value(into, names_class && sv->blessed_into ? Value(sv->blessed_into->name) : Value(reference_type(*sv)));
  return into;
}

XS_API int sv_isobject(SV* sv) { return scalar_value_of(sv).blessed() != nullptr; }

XS_API int sv_isa(SV* sv, const char* name) {
  const Stash* package = scalar_value_of(sv).blessed();
  return package && package->name->view() == name;
}

XS_API bool sv_derived_from_pvn(SV* sv, const char* name, STRLEN size, U32 flags) {
  const Stash* own_class = sv && as_scalar(sv) ? as_scalar(sv)->value.blessed() : nullptr;
  if (own_class && own_class->name->view() == std::string_view(name, size)) return true;
  return is_derived_from(sv, *recent_key(name, static_cast<I32>(flags & SVf_UTF8 ? -size : size)));
}
XS_API bool sv_derived_from(SV* sv, const char* name) { return sv_derived_from_pvn(sv, name, std::strlen(name), 0); }
XS_API bool sv_derived_from_sv(SV* sv, SV* name, U32 /*flags*/) {
  return is_derived_from(sv, *to_string(value_of(name)));
}

XS_API bool sv_isa_sv(SV* sv, SV* name) {
  const Value object = scalar_value_of(sv), wanted = value_of(name);
  return object.blessed() && in_perl([&] { return truth(call_method("isa", {object, wanted})); });
}

XS_API bool sv_does_sv(SV* sv, SV* name, U32 /*flags*/) {
  const Value invocant = scalar_value_of(sv), wanted = value_of(name);
  if (invocant.is_reference() ? !invocant.blessed() : !truth(invocant)) return false;
  return in_perl([&] { return truth(call_method("DOES", {invocant, wanted})); });
}
XS_API bool sv_does(SV* sv, const char* name) { return sv_does_sv(sv, mortal(new_scalar(name)), 0); }

XS_API SV* get_re_arg(SV* sv) {
  const Value value = scalar_value_of(sv);
  if (value.is(Tag::ScalarRef) && value.as<Scalar>().value.is(Tag::Regex)) return &value.referent();
  return value.is(Tag::Regex) ? sv : nullptr;
}

XS_API bool skein_has_overloads(HV* package) {
  return package && package->has(Referent::IsStash) && static_cast<Stash*>(package)->overloads();
}
XS_API bool skein_is_overloaded(SV* sv) { return skein_has_overloads(scalar_value_of(sv, 0).blessed()); }

// Null if no method applies.
XS_API SV* amagic_call(SV* left, SV* right, int method, int flags) {
  const auto operation = static_cast<Overload>(method + (flags & AMGf_assign ? 1 : 0));
  const Value first = value_of(left, 0), second = value_of(right, 0);
  std::optional<Value> result = in_perl([&] {
    return flags & (AMGf_unary | AMGf_noright) ? overloaded_unary(operation, first)
                                               : overloaded_binary(operation, first, second);
  });
  return result ? mortal(new_scalar(std::move(*result))) : nullptr;
}

XS_API SV* amagic_deref_call(SV* reference, int method) {
  SV* result = skein_is_overloaded(reference) ? amagic_call(reference, nullptr, method, AMGf_unary) : nullptr;
  if (result && !value_of(result).is_reference()) fail("Overloaded dereference did not return a reference");
  return result ? result : reference;
}

}  // namespace skein::xs
