// A scalar's string: reading, assigning, editing, comparing, and its encoding.
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/buffers.hpp"
#include "runtime/xs/foreign_buffer.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/operators.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

Ref<String> text_of(const Value& value, U32 flags = 0) {
  if (!value.is_defined() && is_silenced()) return String::make("");
  if (!value.blessed()) return to_string(value);
  const Value object = value;  // NOLINT(performance-unnecessary-copy-initialization): its method may change the slot.
  return flags & SV_SKIP_OVERLOAD ? address_string(object) : in_perl([&] { return to_string(object); });
}

Ref<String> text_of(SV* sv, U32 flags) { return sv ? text_of(value_of(sv, flags), flags) : String::make(""); }

// The text of what is not a string stays with it, and at the same address while it is the same.
char* keep_text(SV& sv, TextView text, STRLEN* size) {
  Ref<String>& kept = annex_of(sv).buffer;
  if (!kept || kept->encoding() != text.encoding || kept->view() != text.bytes) kept = String::make(text);
  if (size) *size = kept->size();
  return const_cast<char*>(kept->data());
}

// Makes a scalar a string that it does not share, with room for so many more bytes.
String& force_string(Scalar& scalar, U32 flags, std::size_t more = 0) {
  if (scalar.has(Referent::Magical) && flags & SV_GMAGIC && scalar.magic()->keeps_value()) held(scalar, flags);
  Value* value = &writable(scalar);
  if (!value->is(Tag::Str)) {
    const Ref<String> text = value->is_defined() ? text_of(*value) : String::make("");
    set_text(scalar, text->view(), text->encoding());
    value = &writable(scalar);
  }
  return own_buffer(scalar, *value, value->as_string().size() + more);
}

void append_bytes(Scalar& scalar, std::string_view bytes, U32 flags) {
  const String* old = string_in(scalar.value);
  const bool is_own = old && bytes.data() >= old->data() && bytes.data() <= old->data() + old->capacity();
  if (is_own) return append_bytes(scalar, std::string(bytes), flags);
  String& text = force_string(scalar, flags, bytes.size());
  copy_bytes(text.writable_data() + text.size(), bytes.data(), bytes.size());
  text.set_size(text.size() + bytes.size());
}

void append_text(SV* sv, TextView text, U32 flags) {
  Scalar& scalar = scalar_for(sv, "a string");
  const bool is_utf8 = force_string(scalar, flags).is_utf8();
  if (text.is_utf8() && !is_utf8) sv_utf8_upgrade_flags_grow(sv, 0, 0);
  if (is_utf8 && !text.is_utf8()) append_bytes(scalar, utf8::from_latin1(text.bytes), 0);
  else append_bytes(scalar, text.bytes, 0);
}

// Gives a string the same characters in another form. Its old bytes stay for a while, as C may point to them.
void recode(Scalar& scalar, Ref<String> recoded) {
  Value& value = scalar.magic() && !ForeignBuffer::of(scalar) ? held(scalar) : in_place(scalar);
  mortal(new_scalar(value));
  const bool is_dual = value.is(Tag::Dual) && value.as<Dual>().number.is_defined();
  value = is_dual ? dualvar(value.as<Dual>().number, std::move(recoded)) : Value(std::move(recoded));
}

// C is about to append to it.
Ref<String> empty_buffer(Encoding encoding) {
  constexpr std::size_t capacity = 35;
  Ref<String> buffer = String::with_capacity(capacity, encoding);
  std::memset(buffer->writable_data(), 0, capacity + 1);
  buffer->remember(String::Fact::Lent);
  return buffer;
}

char* null_for_undefined(STRLEN* size) {
  if (size) *size = 0;
  return nullptr;
}

// What is not a variable's own string is converted in a copy.
char* text_in(Encoding wanted, SV* sv, STRLEN* size, U32 flags) {
  const Value value = value_of(sv, flags);
  if (!value.is_defined() && flags & SV_UNDEF_RETURNS_NULL) return null_for_undefined(size);
  if (value.is_number() || !value.is_defined()) return sv_2pv_flags(sv, size, 0);
  if (const String* text = string_in(value); text && text->encoding() == wanted) return sv_2pv_flags(sv, size, 0);
  if (!string_in(value) || sv->has(Referent::ReadOnly) || !as_scalar(sv)) sv = mortal(new_scalar(text_of(value)));
  if (wanted == Encoding::Utf8) sv_utf8_upgrade_flags_grow(sv, 0, 0);
  else sv_utf8_downgrade_flags(sv, false, 0);
  Scalar& scalar = *as_scalar(sv);
  String& text = *string_in(scalar.magic() && !scalar.magic()->keeps_value() ? annex_of(scalar).staged : held(scalar));
  if (size) *size = text.size();
  return const_cast<char*>(text.data());
}

}  // namespace

XS_API char* sv_2pv_flags(SV* sv, STRLEN* size, U32 flags) {
  if (const ForeignBuffer* foreign = ForeignBuffer::of(*sv); foreign && foreign->is_string) {
    if (size) *size = foreign->size;
    return foreign->bytes;
  }
  Scalar* scalar = as_scalar(sv);
  if (!scalar) return keep_text(*sv, text_of(sv, flags)->text(), size);
  Value& value = held(*scalar, flags);
  if (String* text = string_in(value)) {
    if (size) *size = text->size();
    return lend(*scalar, value, *text);
  }
  if (std::array<char, number_text_size> digits; value.is_number())
    return keep_text(*sv, {format_number(value, digits.data())}, size);
  if (value.is_defined()) return keep_text(*sv, text_of(value, flags)->text(), size);
  if (flags & SV_UNDEF_RETURNS_NULL) return null_for_undefined(size);
  if (!is_silenced()) in_perl([] { warn_uninitialized({}); });
  if (size) *size = 0;
  return const_cast<char*>("");
}

XS_API char* sv_2pvbyte_flags(SV* sv, STRLEN* size, U32 flags) { return text_in(Encoding::Bytes, sv, size, flags); }
XS_API char* sv_2pvutf8_flags(SV* sv, STRLEN* size, U32 flags) { return text_in(Encoding::Utf8, sv, size, flags); }

XS_API char* sv_pvn_force_flags(SV* sv, STRLEN* size, U32 flags) {
  if (ForeignBuffer::of(*sv) && !sv->has(Referent::ReadOnly)) return sv_2pv_flags(sv, size, flags);
  Scalar& scalar = scalar_for(sv, "a string");
  String& text = force_string(scalar, flags);
  if (size) *size = text.size();
  return lend(scalar, held(scalar), text);
}

XS_API char* sv_pvbyten_force(SV* sv, STRLEN* size) {
  sv_pvn_force_flags(sv, nullptr, SV_GMAGIC);
  sv_utf8_downgrade_flags(sv, false, 0);
  return sv_pvn_force_flags(sv, size, 0);
}

XS_API char* sv_pvutf8n_force(SV* sv, STRLEN* size) {
  sv_pvn_force_flags(sv, nullptr, SV_GMAGIC);
  sv_utf8_upgrade_flags_grow(sv, 0, 0);
  return sv_pvn_force_flags(sv, size, 0);
}

XS_API void sv_force_normal_flags(SV* sv, U32 /*flags*/) {
  Scalar* scalar = as_scalar(sv);
  if (!scalar || ForeignBuffer::of(*scalar)) return;
  Value& value = writable(*scalar);
  if (value.is_reference()) sv_unref_flags(sv, 0);
  else if (string_in(value)) own_buffer(*scalar, value, 0);
}

XS_API SV* newSVpvn_flags(const char* bytes, STRLEN size, U32 flags) {
  SV* sv = !bytes ? new_scalar()
                  : new_scalar(size > 0 ? String::make({bytes, size}, encoding_for(flags))
                                        : empty_buffer(encoding_for(flags)));
  return flags & SVs_TEMP ? mortal(sv) : sv;
}
XS_API SV* newSVpvn(const char* bytes, STRLEN size) { return newSVpvn_flags(bytes, size, 0); }
XS_API SV* newSVpv(const char* text, STRLEN size) { return newSVpvn(text, size || !text ? size : std::strlen(text)); }
XS_API SV* newSVpvn_share(const char* bytes, I32 size, U32 /*hash*/) { return new_scalar(key_from(bytes, size)); }

XS_API SV* newSVhek(const HEK* key) {
  if (!key || key->skein_header == 0) return key ? newSVsv_flags(key->skein_key.sv, 0) : new_scalar();
  return new_scalar(reinterpret_cast<const String*>(key)->text());
}

// As in perl, the scalar's UTF-8 flag stays as it was.
XS_API void sv_setpvn(SV* sv, const char* bytes, STRLEN size) {
  Scalar* scalar = as_scalar(sv);
  if (!bytes || !scalar) return set_value(sv, bytes ? Value(std::string_view(bytes, size)) : Value());
  const Value& old = writable(*scalar, Change::Replace);
  const Annex* annex = old.is_defined() ? nullptr : annex_if_any(*scalar);
  const String* buffer = annex ? annex->buffer.get() : string_in(old);
  set_text(*scalar, {bytes, size}, buffer ? buffer->encoding() : Encoding::Bytes);
}
XS_API void sv_setpv(SV* sv, const char* text) { sv_setpvn(sv, text, text ? std::strlen(text) : 0); }

XS_API char* sv_setpv_bufsize(SV* sv, STRLEN size, STRLEN capacity) {
  sv_setpvn(sv, "", 0);
  char* bytes = sv_grow(sv, std::max(size, capacity) + 1);
  bytes[size] = '\0';
  skein_set_size(sv, size);
  return bytes;
}

XS_API void sv_copypv_flags(SV* to, SV* from, I32 flags) {
  const Ref<String> text = text_of(from, flags);
  set_text(scalar_for(to, "a string"), text->view(), text->encoding());
}

XS_API void sv_catpvn_flags(SV* sv, const char* bytes, STRLEN size, I32 flags) {
  if (flags & (SV_CATBYTES | SV_CATUTF8))
    append_text(sv, {{bytes, size}, flags & SV_CATUTF8 ? Encoding::Utf8 : Encoding::Bytes}, flags);
  else append_bytes(scalar_for(sv, "a string"), {bytes, size}, flags);
  if (flags & SV_SMAGIC) mg_set(sv);
}

XS_API void sv_catpv_flags(SV* sv, const char* text, I32 flags) {
  if (text) sv_catpvn_flags(sv, text, std::strlen(text), flags);
}

XS_API void sv_catsv_flags(SV* to, SV* from, I32 flags) {
  if (from) append_text(to, text_of(from, flags)->text(), flags);
  if (flags & SV_SMAGIC) mg_set(to);
}

XS_API void sv_chop(SV* sv, const char* rest) {
  if (!rest || !(skein_flags(sv) & SVf_POK)) return;
  const std::size_t count = rest - skein_buffer(sv);
  String& text = force_string(*as_scalar(sv), 0);
  if (count > text.size()) fail("panic: sv_chop beyond the end of the string");
  text.drop_front(count);
}

XS_API void sv_insert_flags(SV* sv, STRLEN offset, STRLEN removed, const char* bytes, STRLEN size, U32 flags) {
  const std::string inserted(bytes, size);
  Scalar& scalar = scalar_for(sv, "a string");
  const std::size_t old_size = force_string(scalar, flags).size(), padded = std::max(old_size, offset + removed);
  String& text = force_string(scalar, 0, padded - old_size + size);
  char* start = text.writable_data();
  std::memset(start + old_size, 0, padded - old_size);
  std::memmove(start + offset + size, start + offset + removed, padded - offset - removed);
  inserted.copy(start + offset, size);
  text.set_size(padded - removed + size);
}

XS_API STRLEN sv_len(SV* sv) { return text_of(sv, SV_GMAGIC)->size(); }
XS_API STRLEN sv_len_utf8(SV* sv) { return text_of(sv, SV_GMAGIC)->length(); }

XS_API STRLEN sv_pos_u2b_flags(SV* sv, STRLEN offset, STRLEN* length, U32 flags) {
  const Ref<String> text = text_of(sv, flags);
  const std::size_t start = text->byte_offset(offset);
  if (length) *length = text->byte_offset(offset + *length) - start;
  return start;
}

XS_API void sv_pos_u2b(SV* sv, I32* offset, I32* length) {
  STRLEN size = length ? *length : 0;
  *offset = static_cast<I32>(sv_pos_u2b_flags(sv, *offset, &size, SV_GMAGIC));
  if (length) *length = static_cast<I32>(size);
}

XS_API STRLEN sv_pos_b2u_flags(SV* sv, STRLEN offset, U32 flags) {
  return text_of(sv, flags)->character_offset(offset);
}
XS_API void sv_pos_b2u(SV* sv, I32* offset) { *offset = static_cast<I32>(sv_pos_b2u_flags(sv, *offset, SV_GMAGIC)); }

XS_API I32 sv_cmp_flags(SV* left, SV* right, U32 flags) {
  const Ref<String> first = text_of(left, flags);
  const int order = compare(first->text(), text_of(right, flags)->text());
  return (order > 0) - (order < 0);
}
XS_API I32 sv_eq_flags(SV* left, SV* right, U32 flags) { return sv_cmp_flags(left, right, flags) == 0; }

XS_API I32 sv_cmp_locale_flags(SV* left, SV* right, U32 flags) {
  const Ref<String> first = text_of(left, flags), second = text_of(right, flags);
  const int order = std::strcoll(first->to_utf8().c_str(), second->to_utf8().c_str());
  return order ? (order > 0) - (order < 0) : compare(first->text(), second->text());
}

XS_API bool sv_streq_flags(SV* left, SV* right, U32 flags) {
  const Value first = value_of(left, flags), second = value_of(right, flags);
  return in_perl([&] { return truth(binary(Overload::StringEqual, first, second)); });
}

XS_API STRLEN sv_utf8_upgrade_flags_grow(SV* sv, I32 flags, STRLEN more) {
  Scalar& scalar = scalar_for(sv, "a string");
  if (!string_in(held(scalar, flags))) {
    if (scalar.has(Referent::ReadOnly)) return held(scalar).is_defined() ? text_of(sv, 0)->size() : 0;
    force_string(scalar, 0);
  }
  String& text = *string_in(held(scalar));
  std::size_t size = text.size();
  if (!text.is_utf8() && text.is_ascii() && !scalar.magic()) {
    skein_set_utf8(sv, true);
  } else if (!text.is_utf8()) {
    const Ref<String> wide = upgraded(text);
    size = wide->size();
    recode(scalar, wide);
  }
  if (more > 0) sv_grow(sv, size + more + 1);
  return size;
}

XS_API bool sv_utf8_downgrade_flags(SV* sv, bool may_fail, U32 flags) {
  String* text = as_scalar(sv) ? string_in(held(*as_scalar(sv), flags)) : nullptr;
  if (!text || !text->is_utf8()) return true;
  if (text->is_ascii() && !sv->has(Referent::Magical)) skein_set_utf8(sv, false);
  else if (Ref<String> narrow = downgraded(*text)) recode(*as_scalar(sv), std::move(narrow));
  else if (may_fail) return false;
  else fail("Wide character in " + current_operation());
  return true;
}

XS_API void sv_utf8_encode(SV* sv) {
  writable(scalar_for(sv, "a string"));
  sv_utf8_upgrade_flags_grow(sv, SV_GMAGIC, 0);
  skein_set_utf8(sv, false);
}

XS_API bool sv_utf8_decode(SV* sv) {
  if (!sv_utf8_downgrade_flags(sv, true, 0)) return false;
  const String* text = as_scalar(sv) ? string_in(held(*as_scalar(sv))) : nullptr;
  if (!text || utf8::is_ascii(text->view())) return true;
  if (!utf8::is_valid(text->view())) return false;
  skein_set_utf8(sv, true);
  return true;
}

XS_API char* sv_recode_to_utf8(SV* sv, SV* encoding) {
  if (const Value text = value_of(sv); text.is_string() && !text.as_string().is_utf8()) {
    const Value decoder = value_of(encoding);
    set_value(sv, in_perl([&] { return call_method("decode", {decoder, text}); }));
    sv_utf8_upgrade_flags_grow(sv, 0, 0);
  }
  return skein_buffer(sv);
}

}  // namespace skein::xs
