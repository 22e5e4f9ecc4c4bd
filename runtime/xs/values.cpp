#include "runtime/xs/values.hpp"

#include <cerrno>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/foreign_buffer.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::xs {
namespace {

// An equal string is left in place, since C may point into it.
Value& fetch_into_annex(Scalar& scalar) {
  const Ref<Annex> annex = annex_of(scalar);
  if (annex->is_staged) return annex->staged;
  thread_state().os_error = errno;
  Value fetched = scalar.get();
  const Value& old = annex->staged;
  if (!fetched.is(Tag::Str) || !old.is(Tag::Str) || fetched.as_string().encoding() != old.as_string().encoding() ||
      fetched.as_string().view() != old.as_string().view())
    annex->staged = std::move(fetched);
  return annex->staged;
}

}  // namespace

void fail_to_coerce(SV* sv, const char* wanted) {
  fail("Can't coerce " + std::string(reference_type(*sv)) + " to " + wanted);
}

Value& held_by_magical(Scalar& scalar, U32 flags) {
  if (!scalar.magic()->keeps_value()) return fetch_into_annex(scalar);
  if (flags & SV_GMAGIC) in_perl([&] { scalar.get(); });
  return scalar.magic() ? scalar.magic()->own_value() : scalar.value;
}

Value value_of_other(SV* sv) {
  if (!sv) return {};

  if (sv->kind == Kind::Glob) return static_cast<Glob*>(sv)->copy();
  if (sv->kind != Kind::Code) fail("Bizarre copy of " + std::string(reference_type(*sv)));
  const Ref<String>& prototype = static_cast<Code*>(sv)->prototype;
  return prototype ? Value(prototype) : Value();
}

Value& writable_guarded(Scalar& scalar, Change change) {
  if (scalar.has(Referent::ReadOnly)) fail_read_only();
  scalar.unweaken();
  scalar.unset(Referent::HasPos | Referent::MatchedEmpty);
  if (ForeignBuffer* foreign = ForeignBuffer::of(scalar)) foreign->set(foreign->get());
  if (!scalar.magic()) return scalar.value;
  if (scalar.magic()->keeps_value()) return scalar.magic()->own_value();
  if (change == Change::Edit) fetch_into_annex(scalar);
  Annex& annex = Activation::current().settle_later(scalar);
  annex.is_staged = true;
  return annex.staged;
}

// As in perl, a buffer that C knows of outlasts the string that was in it.
void set_value(SV* sv, Value value) {
  if (sv->kind == Kind::Glob) return static_cast<Glob*>(sv)->assign(value);
  if (sv->kind == Kind::Code && !value.is_reference())
    return void(static_cast<Code*>(sv)->prototype = value.is_defined() ? to_string(value) : nullptr);
  Value& place = writable(scalar_for(sv, "a scalar"), Change::Replace);
  if (place.is_string() && place.as_string().knows(String::Fact::Lent) && !place.as_string().is_shared()) {
    place.as_string().set_encoding(Encoding::Bytes);
    annex_of(*sv).buffer = place.take_string();
  }
  place = std::move(value);
}

void store_staged(Scalar& scalar) {
  Annex& annex = annex_of(scalar);
  if (!std::exchange(annex.is_staged, false)) return;
  terminate(annex.staged);
  scalar.set(annex.staged);
}

SV** cell_of_unusual(Value& slot) {
  if (slot.is(Tag::Glob) && !slot.referent().has(Referent::IsGlobCopy)) return reinterpret_cast<SV**>(&slot);
  Scalar& scalar = box(slot);
  scalar.set(Referent::Pinned);
  const bool stands_in = scalar.has(Referent::StandsIn) && (scalar.value.is_reference() || scalar.value.is(Tag::Glob));
  return reinterpret_cast<SV**>(stands_in ? &scalar.value : &slot);
}

Value stand_in_for(SV* sv) {
  const Ref<Scalar> stand_in =
      Scalar::make(sv->kind == Kind::Glob ? Value::owning(Tag::Glob, Ref<SV>::adopt(sv)) : reference_adopting(sv));
  stand_in->set(Referent::StandsIn);
  return alias(*stand_in);
}

SV* take_from(Value slot) {
  if (slot.is(Tag::Absent)) return nullptr;
  SV* sv = *cell_of(slot);
  ++sv->refs;
  return sv;
}

Glob* glob_if_any(SV* sv) {
  if (!sv || sv->kind == Kind::Glob) return static_cast<Glob*>(sv);
  const Value* value = as_scalar(sv) ? &held(*as_scalar(sv)) : nullptr;
  return value && value->is(Tag::Glob) ? &value->as<Glob>() : nullptr;
}

Glob& glob_of(SV* sv) {
  if (Glob* glob = glob_if_any(sv)) return *glob;
  fail("Not a GLOB in a call from compiled code");
}

}  // namespace skein::xs
