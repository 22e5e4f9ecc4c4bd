#include "runtime/xs/api/buffers.hpp"

#include <cstring>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/foreign_buffer.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

constexpr std::size_t shortest_shared = 1250;

String* buffer_of(Scalar& scalar, const Value& value) {
  if (String* text = string_in(value)) return text;
  if (value.is(Tag::Bool) || value.is(Tag::Regex)) {
    sv_2pv_flags(&scalar, nullptr, 0);
    return annex_of(scalar).buffer.get();
  }
  const Annex* annex = annex_if_any(scalar);
  return annex ? annex->buffer.get() : nullptr;
}

String& replace_buffer(Scalar& scalar, Value& value, Ref<String> buffer) {
  String& placed = *buffer;
  const bool was_numeric = value.is(Tag::NumericStr);
  if (value.is(Tag::Dual)) value = dualvar(value.as<Dual>().number, std::move(buffer));
  else if (value.is_string()) value = std::move(buffer);
  else annex_of(scalar).buffer = std::move(buffer);
  if (was_numeric) value.mark_used_as_number();
  return placed;
}

bool is_shared(const Value& value, const String& buffer) {
  return buffer.is_shared() || (value.is(Tag::Dual) && value.as<Dual>().refs > 1);
}

// Of an AUTOLOAD it is the name that was called, and of any other sub its prototype.
String* buffer_of(Code& code) {
  if (!code.name || code.name->view() != "AUTOLOAD" || !code.package) return code.prototype.get();
  const std::string name = to_utf8(code.package->glob("AUTOLOAD").body->scalar);
  return (annex_of(code).buffer = String::from_utf8(name.substr(name.rfind(':') + 1))).get();
}

// Null if there is none.
String* lent_buffer(SV* sv) {
  if (sv->kind == Kind::Code) return buffer_of(*static_cast<Code*>(sv));
  Scalar& scalar = scalar_for(sv, "a string");
  Value& value = held(scalar);
  String* buffer = buffer_of(scalar, value);
  if (!buffer) return nullptr;
  lend(scalar, value, *buffer);
  return string_in(value) ? string_in(value) : annex_of(scalar).buffer.get();
}

}  // namespace

Ref<String> aligned_buffer(std::size_t capacity) {
  constexpr std::size_t longest_zeroed = 4096;  // Then what C appends is followed by a NUL already.
  constexpr std::size_t padding = 4;            // After a String's header.
  Ref<String> buffer = String::with_capacity(std::min<std::size_t>(capacity, SIZE_MAX - padding) + padding);
  buffer->set_size(padding);
  buffer->drop_front(padding);
  const std::size_t zeroed = buffer->capacity() <= longest_zeroed ? buffer->capacity() + 1 : 0;
  ::explicit_bzero(buffer->writable_data(), zeroed);
  return buffer;
}

Value& in_place(Scalar& scalar) {
  const bool is_staged = scalar.magic() && !scalar.magic()->keeps_value() && !scalar.has(Referent::ReadOnly);
  return is_staged ? writable(scalar) : held(scalar);
}

Ref<String> take_buffer(Scalar& scalar, Value& value) {
  Ref<String> buffer = buffer_of(scalar, value);
  if (string_in(value)) value.clear();
  else if (buffer) annex_of(scalar).buffer = nullptr;
  return buffer;
}

// What C has written beyond the end moves too.
String& own_buffer(Scalar& scalar, Value& value, std::size_t capacity) {
  String* old = buffer_of(scalar, value);
  if (old && !is_shared(value, *old) && capacity <= old->capacity()) return *old;
  const std::size_t kept = !old                                                        ? 0
                           : is_shared(value, *old) && !old->knows(String::Fact::Lent) ? old->size()
                                                                                       : old->capacity();
  const std::size_t roomy = std::min(kept + kept / 2, String::max_size / 2);
  Ref<String> fresh = aligned_buffer(capacity > kept ? std::max(capacity, roomy) : kept);
  if (old) {
    std::memcpy(fresh->writable_data(), old->data(), kept + 1);
    fresh->set_size_unterminated(old->size());
    fresh->set_encoding(old->encoding());
  }
  return replace_buffer(scalar, value, std::move(fresh));
}

char* lend(Scalar& scalar, Value& value, String& buffer) {
  String* lent = &buffer;
  if (buffer.is_shared()) {
    if (buffer.knows(String::Fact::Lent) || buffer.size() >= shortest_shared || scalar.has(Referent::ReadOnly))
      return const_cast<char*>(buffer.data());
    lent = &replace_buffer(scalar, value, String::make(buffer.text()));
  }
  char* bytes = lent->writable_data();
  lent->remember(String::Fact::Lent);
  return bytes;
}

void set_text(Scalar& scalar, std::string_view bytes, Encoding encoding) {
  Value& value = writable(scalar, Change::Replace);
  const Ref<String> old = value.is(Tag::Bool) || value.is(Tag::Regex) ? nullptr : take_buffer(scalar, value);
  if (!old || old->is_shared() || bytes.size() > old->capacity()) return void(value = String::make(bytes, encoding));
  const bool was_lent = old->knows(String::Fact::Lent);
  std::memmove(old->writable_data(), bytes.data(), bytes.size());
  old->set_size(bytes.size());
  old->set_encoding(encoding);
  if (was_lent) old->remember(String::Fact::Lent);
  value = old;
}

XS_API char* skein_buffer(SV* sv) {
  if (const ForeignBuffer* foreign = ForeignBuffer::of(*sv)) return foreign->bytes;
  const String* buffer = lent_buffer(sv);
  return buffer ? const_cast<char*>(buffer->data()) : nullptr;
}

XS_API skein_size_word* skein_size_cell(SV* sv) {
  if (ForeignBuffer* foreign = ForeignBuffer::of(*sv)) return &foreign->size;
  String* buffer = lent_buffer(sv);
  return static_cast<skein_size_word*>(buffer ? buffer->size_word() : &(instance().scratch.no_size = 0));
}

XS_API char** skein_buffer_cell(SV* sv) {
  const U8 field = ForeignBuffer::of(*sv) ? SKEIN_FOREIGN_BUFFER_FIELD : SKEIN_BUFFER_FIELD;
  return static_cast<char**>(
      skein_copy_field(&Activation::current().fields, sv, field, reinterpret_cast<UV>(skein_buffer(sv))));
}

XS_API STRLEN* skein_capacity_cell(SV* sv) {
  return static_cast<STRLEN*>(
      skein_copy_field(&Activation::current().fields, sv, SKEIN_CAPACITY_FIELD, skein_capacity(sv)));
}

XS_API char* skein_buffer_end(SV* sv) { return skein_buffer(sv) + *skein_size_cell(sv); }

// C writes up to this size without asking, so a buffer that is shared has no room to spare.
XS_API STRLEN skein_capacity(SV* sv) {
  if (const ForeignBuffer* foreign = ForeignBuffer::of(*sv)) return foreign->capacity;
  const String* buffer = lent_buffer(sv);
  return !buffer ? 0 : (buffer->is_shared() ? buffer->size() : buffer->capacity()) + 1;
}

XS_API char* sv_grow(SV* sv, STRLEN capacity) {
  if (const ForeignBuffer* foreign = ForeignBuffer::of(*sv); foreign && capacity <= foreign->capacity)
    return foreign->bytes;
  Scalar& scalar = scalar_for(sv, "a string");
  Value& value = in_place(scalar);
  if (value.is_reference()) writable(scalar).clear();
  return lend(scalar, value, own_buffer(scalar, value, capacity));
}

XS_API void skein_resize_buffer(SV* sv, STRLEN capacity) {
  Scalar& scalar = scalar_for(sv, "a string");
  Value& value = in_place(scalar);
  const String* old = buffer_of(scalar, value);
  if (!old || capacity > old->size() + 1) sv_grow(sv, capacity);
  else if (old->is_too_large_for(old->size())) replace_buffer(scalar, value, String::make(old->text()));
}

XS_API void skein_set_size(SV* sv, STRLEN size) {
  if (ForeignBuffer* foreign = ForeignBuffer::of(*sv)) return void(foreign->size = size);
  Scalar& scalar = scalar_for(sv, "a string");
  Value& value = in_place(scalar);
  if (!buffer_of(scalar, value)) return void(annex_of(scalar).foreign_size = size);
  String& buffer = own_buffer(scalar, value, size);
  buffer.set_size_unterminated(size);
  buffer.remember(String::Fact::Lent);
  if (buffer.data()[size] != '\0') Activation::current().end_string_later(scalar);
}

XS_API void skein_set_utf8(SV* sv, bool is_utf8) {
  const Encoding encoding = is_utf8 ? Encoding::Utf8 : Encoding::Bytes;
  if (ForeignBuffer* foreign = ForeignBuffer::of(*sv)) return void(foreign->encoding = encoding);
  Scalar* scalar = as_scalar(sv);
  const String* old = scalar ? buffer_of(*scalar, held(*scalar)) : nullptr;
  if (!scalar || (old ? old->encoding() == encoding : !is_utf8 || held(*scalar).is_defined())) return;
  const bool was_lent = old && old->knows(String::Fact::Lent);
  Value& value = in_place(*scalar);
  if (old && is_shared(value, *old)) Activation::current().mortal(new_scalar(Ref<String>(*const_cast<String*>(old))));
  String& buffer = own_buffer(*scalar, value, 0);
  buffer.set_encoding(encoding);
  if (was_lent) buffer.remember(String::Fact::Lent);
}

// The old buffer is now the module's, which may free it, give it to another scalar, or put it back.
XS_API void skein_set_buffer(SV* sv, const char* bytes) {
  Scalar& scalar = scalar_for(sv, "a string");
  Instance& state = instance();
  Ref<ForeignBuffer> foreign = ForeignBuffer::of(scalar);
  if (!foreign) {
    Value& value = in_place(scalar);
    const bool is_string = string_in(value);
    Value number = value.is(Tag::Dual) ? value.as<Dual>().number : value.is_number() ? value : Value();
    const Ref<String> old = take_buffer(scalar, value);
    if (old && std::exchange(state.freed_buffer, nullptr) != old->data()) state.taken_buffers[old->data()] = old;
    value = std::move(number);
    if (!bytes) return;
    foreign = make<ForeignBuffer>(scalar);
    foreign->size = old ? old->size() : annex_of(scalar).foreign_size;
    foreign->capacity = old ? 0 : std::exchange(annex_of(scalar).foreign_capacity, 0);
    foreign->encoding = old ? old->encoding() : Encoding::Bytes;
    foreign->is_string = is_string;
    scalar.attach(foreign);
  }
  foreign->bytes = const_cast<char*>(bytes);
  const auto taken = state.taken_buffers.extract(bytes);
  if (bytes && !taken) return;
  foreign->bytes = nullptr;
  foreign->set(taken && foreign->is_string ? Value(std::move(taken.mapped())) : Value(foreign->own_value()));
  if (taken && taken.mapped()) annex_of(scalar).buffer = std::move(taken.mapped());
}

XS_API void skein_set_capacity(SV* sv, STRLEN capacity) {
  if (ForeignBuffer* foreign = ForeignBuffer::of(*sv)) foreign->capacity = capacity;
  else if (!lent_buffer(sv)) annex_of(*sv).foreign_capacity = capacity;
}

XS_API void skein_free_buffer(SV* sv) {
  if (skein_capacity(sv) > 0) safesysfree(*skein_buffer_cell(sv));
}

XS_API void sv_usepvn_flags(SV* sv, char* bytes, STRLEN size, U32 flags) {
  sv_setpvn(sv, bytes, size);
  safesysfree(bytes);
  if (flags & SV_SMAGIC) mg_set(sv);
}

}  // namespace skein::xs
