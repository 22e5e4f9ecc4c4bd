#include "vm/semantics/exclusive_buffer.hpp"

#include <cstdlib>

#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {

void ExclusiveBuffer::Free::operator()(char* bytes) const { std::free(bytes); }

ExclusiveBuffer& ExclusiveBuffer::of(Scalar& scalar) {
  if (scalar.has(Referent::ReadOnly)) fail_read_only();
  if (auto* known = scalar.find_magic<ExclusiveBuffer>(); known && known == scalar.magic() && known->holds_value_)
    return *known;
  const Value value = scalar.get();
  const Ref<String> text = value.is_defined() ? to_string(value) : String::make("");
  if (!scalar.find_magic<ExclusiveBuffer>()) scalar.attach(make<ExclusiveBuffer>());
  pin(scalar);
  auto& buffer = *scalar.find_magic<ExclusiveBuffer>();
  buffer.fill(*text);
  buffer.own_value().clear();
  return buffer;
}

Value ExclusiveBuffer::get() { return holds_value_ ? Value(TextView{{data(), size_}, encoding}) : Magic::get(); }

void ExclusiveBuffer::set(const Value& value) {
  holds_value_ = false;
  if (value.is(Tag::Str)) fill(value.as_string());
  Magic::set(holds_value_ && !next() ? Value() : value);
}

void ExclusiveBuffer::fill(const String& text) {
  text.view().copy(reserve(text.size()), text.size());
  set_size(text.size());
  encoding = text.encoding();
  holds_value_ = true;
}

char* ExclusiveBuffer::reserve(std::size_t capacity) {
  if (bytes_ && capacity <= capacity_) return data();
  void* grown = capacity <= String::max_size ? std::realloc(data(), capacity + 1) : nullptr;
  if (!grown) fail("Out of memory!\n");
  std::ignore = bytes_.release();
  bytes_.reset(static_cast<char*>(grown));
  capacity_ = capacity;
  return data();
}

void ExclusiveBuffer::set_size(std::size_t size) {
  size_ = size;
  data()[size] = '\0';
}

}  // namespace skein
