// From an SV* to a Value and back.
//
// C reads and writes a scalar in small steps, and calls its magic when it chooses. So it works on the scalar's own
// value. If the magic keeps none, as with $1 or an element of a tied hash, it works on a copy in the annex, which is
// fetched for each read, and stored at SvSETMAGIC or when Perl next runs.
#pragma once

#include "runtime/xs/annex.hpp"
#include "vm/object/pragmas.hpp"

namespace skein::xs {

inline Scalar* as_scalar(SV* sv) { return sv->kind == Kind::Scalar ? static_cast<Scalar*>(sv) : nullptr; }
[[noreturn]] void fail_to_coerce(SV* sv, const char* wanted);
inline Scalar& scalar_for(SV* sv, const char* wanted) {
  if (!as_scalar(sv)) fail_to_coerce(sv, wanted);
  return *as_scalar(sv);
}

// The caller owns the count.
inline SV* new_scalar(Value value = {}) {
  auto* scalar = static_cast<Scalar*>(Scalar::make(std::move(value)).leak_counted());
  scalar->set(Referent::Pinned);
  return scalar;
}

Value& held_by_magical(Scalar& scalar, U32 flags);
// What a scalar holds. Its magic is called if the flags have SV_GMAGIC.
inline Value& held(Scalar& scalar, U32 flags = 0) {
  return scalar.has(Referent::Magical) ? held_by_magical(scalar, flags) : scalar.value;
}
Value value_of_other(SV* sv);  // Undef for null.
inline Value value_of(SV* sv, U32 flags = SV_GMAGIC) {
  return sv && as_scalar(sv) ? held(*as_scalar(sv), flags) : value_of_other(sv);
}

enum class Change : std::uint8_t { Replace, Edit };
Value& writable_guarded(Scalar& scalar, Change change);
// The same as `held`, for changing. It fails if the scalar is read-only.
inline Value& writable(Scalar& scalar, Change change = Change::Edit) {
  return scalar.has(Scalar::guarded) ? writable_guarded(scalar, change) : scalar.value;
}
void set_value(SV* sv, Value value);
void store_staged(Scalar& scalar);

// Puts back the NUL after a string that C has written. One that seems empty may hold a structure.
inline void terminate(const Value& value) {
  String* text = value.is_string() ? &value.as_string() : value.is(Tag::Dual) ? value.as<Dual>().string.get() : nullptr;
  if (text && text->size() > 0 && text->data()[text->size()] != '\0') text->set_size(text->size());
}

// The one that stands for a slot, and its address there. C may assign another to that, and keeps the counts itself.
SV** cell_of_unusual(Value& slot);
inline SV** cell_of(Value& slot) {
  const bool is_usual =
      slot.is_box() && (slot.counted()->flags & (Referent::Pinned | Referent::StandsIn)) == Referent::Pinned;
  return is_usual ? reinterpret_cast<SV**>(&slot) : cell_of_unusual(slot);
}
// These take over a count.
Value stand_in_for(SV* sv);
inline Value slot_adopting(SV* sv) {
  if (!sv || !as_scalar(sv)) return sv ? stand_in_for(sv) : Value::absent();
  sv->set(Referent::Pinned);
  return Value::owning(Tag::Box, Ref<SV>::adopt(sv));
}
inline Value reference_adopting(SV* target) {
  Value reference = Value::reference(*target);
  --target->refs;
  return reference;
}
SV* take_from(Value slot);  // The caller owns the count.

Glob* glob_if_any(SV* sv);
Glob& glob_of(SV* sv);

// A negative size says UTF-8.
inline Ref<String> key_from(const char* bytes, I32 size) {
  return size < 0 ? String::make({bytes, static_cast<std::size_t>(-size)}, Encoding::Utf8)
                  : String::make({bytes, static_cast<std::size_t>(size)});
}
inline Encoding encoding_for(U32 flags) { return flags & SVf_UTF8 ? Encoding::Utf8 : Encoding::Bytes; }
inline std::string name_from(const char* bytes, STRLEN size, U32 flags) {
  return String::make({bytes, size}, encoding_for(flags))->to_utf8();
}
inline HEK* as_key(String& text) { return reinterpret_cast<HEK*>(&text); }

inline COP statement_at(const Site& site) {
  return {0, nullptr, site.line, site.pragmas.hints, site.file->data(), site.package, site.pragmas.table.get()};
}

}  // namespace skein::xs
