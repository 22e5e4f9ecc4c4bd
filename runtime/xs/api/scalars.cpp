// Making, copying and freeing scalars, and their numbers.
#include <cmath>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/buffers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/operators.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// As in perl, a string remembers that it has been used as a number.
Value number_in(SV* sv, I32 flags) {
  const Value value = value_of(sv, flags);
  if (value.is_number()) return value;
  if (value.is(Tag::Str) && !sv->has(Referent::ReadOnly) && as_scalar(sv) && as_scalar(sv)->value.is(Tag::Str))
    as_scalar(sv)->value.mark_used_as_number();
  if (!value.is_defined() && is_silenced()) return 0;
  if (value.is_string() && is_silenced()) return parse_number(value.as_string().view()).value;
  if (value.is_reference() && flags & SV_SKIP_OVERLOAD) return visible_address(value.referent());
  return value.blessed() ? in_perl([&] { return to_number(value); }) : to_number(value);
}

IV wrapped_integer(const Value& number) {
  const bool is_large = number.is(Tag::UInt) || (number.is_num() && number.as_num() >= 0x1p63);
  return is_large ? static_cast<IV>(number_to_uint(number)) : number_to_int(number);
}

void take_step(SV* sv, Overload operation) {
  if (!sv) return;
  Value value = value_of(sv);
  if (value.blessed()) in_perl([&] { step(operation, value); });
  else step(operation, value);
  set_value(sv, std::move(value));
}

}  // namespace

XS_API SV* newSV(STRLEN capacity) {
  SV* sv = new_scalar();
  if (capacity > 0) annex_of(*sv).buffer = aligned_buffer(capacity);
  return sv;
}

XS_API SV* newSV_type(int type) {
  switch (type) {
    case SVt_PVAV: return newAV();
    case SVt_PVHV: return newHV();
    case SVt_PVCV: return static_cast<SV*>(Code::make().leak_counted());
    case SVt_PVIO: return newIO();
    default: return new_scalar();
  }
}

XS_API SV* newSViv(IV number) { return new_scalar(number); }
XS_API SV* newSVuv(UV number) { return new_scalar(number); }
XS_API SV* newSVnv(NV number) { return new_scalar(number); }
XS_API SV* sv_newmortal() { return mortal(new_scalar()); }
XS_API SV* sv_2mortal(SV* sv) { return sv ? mortal(sv) : nullptr; }

XS_API SV* newSVsv_flags(SV* original, I32 flags) {
  if (!original) return nullptr;
  Value value = value_of(original, flags);
  if (!value.is_string()) return new_scalar(std::move(value));
  SV* copy = new_scalar(value.as_string().text());
  if (value.is(Tag::NumericStr)) as_scalar(copy)->value.mark_used_as_number();
  return copy;
}

XS_API SV* sv_mortalcopy_flags(SV* original, U32 flags) {
  return original ? mortal(newSVsv_flags(original, static_cast<I32>(flags))) : sv_newmortal();
}

XS_API void sv_free(SV* sv) {
  if (!sv) return;
  if (sv->refs == 0) return warn_by_default(Warning::Internal, "Attempt to free unreferenced scalar");
  release(sv);
  destroy_released();
}

XS_API void sv_upgrade(SV* sv, svtype type) {
  if (type <= SVt_PVLV || (skein_flags(sv) & SVTYPEMASK) == type) return;
  fail("Skein cannot upgrade a scalar to an array, a hash, a sub or a handle: make it with newSV_type");
}

// The copy of a string has bytes of its own, since C may go on to write into them.
XS_API void sv_setsv_flags(SV* to, SV* from, I32 flags) {
  if (to == from) return;
  if (Value value = value_of(from, flags); value.is_string() && as_scalar(to)) {
    set_text(*as_scalar(to), value.as_string().view(), value.as_string().encoding());
    if (value.is(Tag::NumericStr)) held(*as_scalar(to)).mark_used_as_number();
  } else {
    set_value(to, std::move(value));
  }
  if (flags & SV_SMAGIC) mg_set(to);
  destroy_released();
}

XS_API void sv_setiv(SV* sv, IV number) { set_value(sv, number); }
XS_API void sv_setuv(SV* sv, UV number) { set_value(sv, number); }
XS_API void sv_setnv(SV* sv, NV number) { set_value(sv, number); }
XS_API void sv_inc(SV* sv) { take_step(sv, Overload::Increment); }
XS_API void sv_dec(SV* sv) { take_step(sv, Overload::Decrement); }

XS_API void sv_replace(SV* sv, SV* replacement) {
  sv_setsv_flags(sv, replacement, 0);
  sv_free(replacement);
}

XS_API IV sv_2iv_flags(SV* sv, I32 flags) { return wrapped_integer(number_in(sv, flags)); }
XS_API UV sv_2uv_flags(SV* sv, I32 flags) { return number_to_uint(number_in(sv, flags)); }
XS_API NV sv_2nv_flags(SV* sv, I32 flags) { return number_to_double(number_in(sv, flags)); }
XS_API IV cast_iv(NV number) noexcept { return wrapped_integer(number); }
XS_API UV cast_uv(NV number) noexcept { return number_to_uint(number); }

XS_API bool sv_2bool_flags(SV* sv, I32 flags) {
  if (!sv || !as_scalar(sv)) return sv && sv->kind == Kind::Glob;
  const Value value = held(*as_scalar(sv), flags);
  return value.blessed() ? in_perl([&] { return truth(value); }) : truth(value);
}

XS_API U32 skein_prefer_integer(SV* sv, I32 flags) {
  Scalar* scalar = as_scalar(sv);
  if (!scalar) return 0;
  Value& value = held(*scalar, flags);
  if (value.is(Tag::Str)) value.mark_used_as_number();
  if (value.is_num() && std::abs(value.as_num()) < 0x1p53 && value.as_num() == std::trunc(value.as_num()))
    value = number_to_int(value);
  return skein_flags(sv) & SVf_IOK;
}

XS_API bool skein_is_boolean(SV* sv) { return as_scalar(sv) && held(*as_scalar(sv)).is(Tag::Bool); }
XS_API I32 looks_like_number(SV* sv) { return as_scalar(sv) && skein::looks_like_number(held(*as_scalar(sv))); }

XS_API bool sv_numeq_flags(SV* left, SV* right, U32 flags) {
  const Value first = value_of(left, flags), second = value_of(right, flags);
  return in_perl([&] { return truth(binary(Overload::Equal, first, second)); });
}

XS_API void sv_dump(SV* sv) {
  const Value reference = sv ? Value::reference(*sv) : Value();
  in_perl([&] {
    require_module("Devel::Peek");
    call_scalar(*machine().glob("Devel::Peek::Dump").code(), {reference});
  });
}

}  // namespace skein::xs
