// A scalar's flags and fields, as perl would have them. The flags are worked out from the value. To change them, the
// value is taken apart into its fields, and those that are to be on are put together again.
#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/buffers.hpp"
#include "runtime/xs/foreign_buffer.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/overload.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

constexpr U32 integer_flags = SVf_IOK | SVp_IOK, number_flags = SVf_NOK | SVp_NOK, string_flags = SVf_POK | SVp_POK;

// Undef if it has none.
Value number_field(const Value& value) {
  if (value.is(Tag::Bool)) return value.as_int();
  if (value.is(Tag::Dual)) return value.as<Dual>().number;
  if (!value.is(Tag::NumericStr)) return value.is_number() ? value : Value();
  ParsedNumber parsed = parse_number(value.as_string().view());
  return parsed.is_clean ? std::move(parsed.value) : Value();
}

U32 flags_of(const String& text) { return string_flags | (text.is_utf8() ? SVf_UTF8 : 0); }

U32 flags_of(const Value& value) {
  switch (value.tag()) {
    case Tag::Undef: return SVt_NULL;
    case Tag::Bool: return SVt_PVNV | integer_flags | number_flags | string_flags;
    case Tag::Int: return SVt_IV | integer_flags;
    case Tag::UInt: return SVt_IV | integer_flags | SVf_IVisUV;
    case Tag::Num: return SVt_NV | number_flags;
    case Tag::Str: return SVt_PV | flags_of(value.as_string());
    case Tag::NumericStr:
    case Tag::Dual: {
      const U32 numeric = flags_of(number_field(value));
      const svtype type = value.is(Tag::Dual) && value.as<Dual>().literal ? SVt_PVMG
                          : numeric & SVf_IOK                             ? SVt_PVIV
                                                                          : SVt_PVNV;
      return type | (numeric & ~SVTYPEMASK) | flags_of(*string_in(value));
    }
    case Tag::Glob: return SVt_PVGV | SVpgv_GP;
    case Tag::Regex: return SVt_REGEXP | string_flags;
    default: return value.is_reference() ? SVt_IV | SVf_ROK : SVt_PVMG;
  }
}

U32 at_least(svtype type, U32 flags) { return (flags & SVTYPEMASK) < type ? (flags & ~SVTYPEMASK) | type : flags; }

U32 flags_of(Scalar& scalar) {
  if (ForeignBuffer* foreign = ForeignBuffer::of(scalar))
    return SVt_PVNV | (flags_of(foreign->own_value()) & ~SVTYPEMASK) | (foreign->is_string ? string_flags : 0) |
           (foreign->encoding == Encoding::Utf8 ? SVf_UTF8 : 0);
  const Value& value = held(scalar);
  U32 flags = flags_of(value);
  if (const Annex* annex = annex_if_any(scalar)) {
    if (annex->awaits_target) flags |= SVf_ROK;
    if (annex->buffer && !string_in(value) && !value.is_number() && annex->buffer->is_utf8()) flags |= SVf_UTF8;
    if (annex->buffer && !value.is_reference())
      flags = at_least(value.is_int() ? SVt_PVIV : value.is_num() ? SVt_PVNV : SVt_PV, flags);
    if (annex->magic) flags = at_least(SVt_PVMG, flags);
  }
  if (scalar.has(Referent::IsLvalue)) return at_least(SVt_PVLV, flags);
  return scalar.blessed_into || scalar.has(Referent::Magical) ? at_least(SVt_PVMG, flags) : flags;
}

// The number that a scalar has once its flags are as `wanted`.
Value number_wanted(Scalar& scalar, const Value& value, U32 turned_on, U32 wanted) {
  const Value number = number_field(value);
  const Annex* annex = annex_if_any(scalar);
  const bool is_integer = turned_on & (SVf_IOK | SVf_NOK) ? turned_on & SVf_IOK : wanted & SVf_IOK;
  if (!(wanted & (SVf_IOK | SVf_NOK))) return {};
  if (!is_integer)
    return number.is_num() || value.is(Tag::Bool) ? number_to_double(number) : annex ? annex->number : 0.0;
  const IV integer = number.is_defined() && !number.is_num() ? number.as_int() : annex ? annex->integer : 0;
  return wanted & SVf_IVisUV ? Value(static_cast<UV>(integer)) : Value(integer);
}

void change_foreign_flags(ForeignBuffer& foreign, U32 on, U32 off) {
  foreign.is_string = on & SVf_POK || (foreign.is_string && !(off & SVf_POK));
  if (off & (SVf_IOK | SVf_NOK)) foreign.own_value().clear();
  if ((on | off) & SVf_UTF8) foreign.encoding = encoding_for(on);
}

void store_flags(SV* sv, UV old_flags, UV new_flags) {
  const auto on = static_cast<U32>(new_flags & ~old_flags), off = static_cast<U32>(old_flags & ~new_flags);
  if (off & SVf_READONLY) sv->unset(Referent::ReadOnly);
  if ((on | off) & (SVf_OK | SVf_UTF8 | SVf_IVisUV)) skein_change_flags(sv, on, off);
  if (on & SVf_READONLY) sv->set(Referent::ReadOnly);
}

// A dualvar's number is shared with its copies.
Value* own_number(Value& value) {
  if (value.is(Tag::Dual) && value.as<Dual>().number.is_defined()) {
    if (value.as<Dual>().refs > 1) value = dualvar(value.as<Dual>().number, value.as<Dual>().string);
    return &value.as<Dual>().number;
  }
  return value.is_number() ? &value : nullptr;
}

}  // namespace

// What is assigned to the buffer of a sub would only be freed with it.
void Activation::store_fields() {
  for (U32 age = SKEIN_FIELD_COPIES; age > 0; --age) {
    const U32 at = (fields.count - age) % SKEIN_FIELD_COPIES;
    const UV value = fields.current[at], old = std::exchange(fields.given[at], value);
    SV* sv = fields.owner[at];
    if (value == old) continue;
    if (fields.field[at] == SKEIN_FLAGS_FIELD) store_flags(sv, old, value);
    else if (fields.field[at] == SKEIN_COUNT_FIELD) sv->refs += static_cast<U32>(value - old);
    else if (!as_scalar(sv)) continue;
    else if (fields.field[at] == SKEIN_CAPACITY_FIELD) skein_set_capacity(sv, value);
    else skein_set_buffer(sv, reinterpret_cast<char*>(value));
    if (fields.field[at] == SKEIN_BUFFER_FIELD) fields.field[at] = SKEIN_FOREIGN_BUFFER_FIELD;
  }
}

// The magic flags are left to skein_magical, as they cost more.
XS_API U32 skein_flags(SV* sv) {
  const U32 common = (sv->blessed_into ? SVs_OBJECT : 0) | (sv->has(Referent::ReadOnly) ? SVf_READONLY : 0);
  switch (sv->kind) {
    case Kind::Scalar: return common | flags_of(*as_scalar(sv));
    case Kind::Array: return common | SVt_PVAV;
    case Kind::Hash: return common | SVt_PVHV;
    case Kind::Glob: return common | SVt_PVGV | SVpgv_GP;
    case Kind::Io: return common | SVt_PVIO;
    case Kind::ClassObject: return common | SVt_PVOBJ;
    default:
      return common | (sv->has(Referent::IsFormat) ? SVt_PVFM : SVt_PVCV) |
             (static_cast<Code*>(sv)->prototype ? string_flags : 0);
  }
}

// As it would be after SvIV.
XS_API bool skein_is_unsigned(SV* sv) {
  const Value value = as_scalar(sv) ? held(*as_scalar(sv)) : Value();
  const Value number = value.is_string() ? parse_number(value.as_string().view()).value : number_field(value);
  return number.is(Tag::UInt) || (number.is_num() && number.as_num() >= 0x1p63);
}

XS_API U32* skein_flags_cell(SV* sv) {
  return static_cast<U32*>(
      skein_copy_field(&Activation::current().fields, sv, SKEIN_FLAGS_FIELD, skein_flags(sv) | skein_magical(sv)));
}

// Perl's stack does not count what is on it, and the calls here do.
XS_API U32* skein_count_cell(SV* sv) {
  Activation& current = Activation::current();
  std::int64_t count = sv->refs;
  for (const Activation& activation : Activation::of_this_thread())
    count -= (activation.invocant.get() == sv) + std::ranges::count(activation.arguments, sv, &Value::counted);
  return static_cast<U32*>(
      skein_copy_field(&current.fields, sv, SKEIN_COUNT_FIELD, std::max<std::int64_t>(count, sv->refs > 0)));
}

XS_API void skein_change_flags(SV* sv, U32 on, U32 off) {
  if (sv->kind == Kind::Code && off & SVf_POK) static_cast<Code*>(sv)->prototype = nullptr;
  Scalar* scalar = as_scalar(sv);
  if (!scalar) return;
  if (!on && off & SVf_OK && !scalar->has(Referent::Extended) && scalar->value.is(Tag::Undef)) return;
  if (ForeignBuffer* foreign = ForeignBuffer::of(*scalar); foreign && !(on & (SVf_IOK | SVf_NOK | SVf_ROK)))
    return change_foreign_flags(*foreign, on, off);
  if (on & SVf_ROK) {
    if (!held(*scalar).is_reference()) Activation::current().settle_later(*scalar).awaits_target = true;
    if (SV* target = annex_if_any(*scalar) ? annex_of(*scalar).target : nullptr) skein_set_target(sv, target);
    return;
  }
  const U32 had = flags_of(held(*scalar)), wanted = (had | on) & ~off;
  constexpr U32 fields = SVf_IOK | SVf_NOK | SVf_POK | SVf_ROK | SVf_IVisUV | SVpgv_GP;
  if ((had ^ wanted) & fields) {
    Value& value = in_place(*scalar);
    Value number = number_wanted(*scalar, value, on & ~had, wanted);
    if (value.is_reference() && !scalar->has(Referent::Weak)) ++(annex_of(*scalar).target = &value.referent())->refs;
    scalar->unweaken();
    Ref<String> text = take_buffer(*scalar, value);
    if (text && !(wanted & SVf_POK)) annex_of(*scalar).buffer = std::exchange(text, nullptr);
    if (!text && wanted & SVf_POK) text = String::make("");
    value = !text                 ? std::move(number)
            : number.is_defined() ? dualvar(std::move(number), std::move(text))
                                  : Value(std::move(text));

  } else if (const Value& value = held(*scalar); value.is(Tag::NumericStr) && off & SVf_IOK && off & SVf_NOK) {
    in_place(*scalar) = Ref<String>(value.as_string());
  }
  if ((on | off) & SVf_UTF8) skein_set_utf8(sv, on & SVf_UTF8);
}

XS_API IV* skein_integer_cell(SV* sv) {
  Value& value = held(scalar_for(sv, "an integer"));
  if (Value* number = own_number(value); number && !number->is_num()) return reinterpret_cast<IV*>(number);
  Annex& annex = annex_of(*sv);
  if (const Value number = number_field(value); number.is_defined()) annex.integer = cast_iv(number_to_double(number));
  if (const Value number = number_field(value); number.is_int() || number.is(Tag::UInt))
    annex.integer = number.as_int();
  return &annex.integer;
}

XS_API NV* skein_number_cell(SV* sv) {
  Value& value = held(scalar_for(sv, "a number"));
  if (Value* number = own_number(value); number && number->is_num()) return reinterpret_cast<NV*>(number);
  Annex& annex = annex_of(*sv);
  if (const Value number = number_field(value); number.is_defined()) annex.number = number_to_double(number);
  return &annex.number;
}

XS_API SV** skein_target_cell(SV* sv) {
  Value& value = held(scalar_for(sv, "a reference"));
  return value.is_reference() ? reinterpret_cast<SV**>(&value) : &annex_of(*sv).target;
}

XS_API void skein_set_integer(SV* sv, IV integer) {
  Value& value = in_place(scalar_for(sv, "an integer"));
  const Value old = number_field(value);
  if (!old.is_defined() || old.is_num()) return void(annex_of(*sv).integer = integer);
  Value number = old.is(Tag::UInt) ? Value(static_cast<UV>(integer)) : Value(integer);
  value = value.is_number() ? std::move(number) : dualvar(std::move(number), to_string(value));
}

XS_API void skein_set_number(SV* sv, NV number) {
  Value& value = in_place(scalar_for(sv, "a number"));
  if (!number_field(value).is_num()) return void(annex_of(*sv).number = number);
  value = value.is_number() ? Value(number) : dualvar(number, to_string(value));
}

// It takes over a count on the new target, and leaves that on the old one to the caller.
XS_API void skein_set_target(SV* sv, SV* target) {
  Scalar& scalar = scalar_for(sv, "a reference");
  if (Annex* annex = annex_if_any(scalar)) {
    annex->awaits_target = false;
    annex->target = nullptr;
  }
  Value& value = in_place(scalar);
  if (value.is_reference() && !scalar.has(Referent::Weak)) ++value.referent().refs;
  scalar.unweaken();
  if (target || value.is_reference()) value = target ? reference_adopting(target) : Value();
}

}  // namespace skein::xs
