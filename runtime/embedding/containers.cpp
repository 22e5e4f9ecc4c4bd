// The public Scalar, Array and Hash: each method is one operation of vm/object/containers.hpp.
#include "vm/object/containers.hpp"

#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "vm/object/convert.hpp"

namespace skein::api {
namespace {

using detail::to_perl;

template <class Target, class Operation>
void change(const Variable& variable, const Operation& operation) {
  const detail::Held* held = detail::Access::held(variable.reference());
  if (!held) throw Error("This handle has been moved from");
  held->core->perform([&] { operation(held->value.as<Target>()); });
}

template <class Target, class Operation>
Value read(const Variable& variable, const Operation& operation) {
  Value answer;
  change<Target>(variable, [&](Target& target) { answer = detail::to_host(skein::Value(operation(target))); });
  return answer;
}

using PerlScalar = skein::Scalar;
using PerlArray = skein::Array;
using PerlHash = skein::Hash;

// Whatever may run Perl has been done by now, so a string that nobody shares can grow in place.
void append_to(PerlScalar& scalar, const String& tail) {
  const bool is_plain = !scalar.has(PerlScalar::guarded) && scalar.value.is_string();
  const skein::Value old = is_plain ? skein::Value() : scalar.get();
  StringBuilder text(is_plain ? scalar.value.take_string() : old.is_defined() ? to_string(old) : String::make(""));
  text.append(tail.text());
  scalar.set(text.finish());
}

std::int64_t checked_size(std::size_t size) {
  if (size > max_elements) throw Error("Out of memory during array extend");
  return static_cast<std::int64_t>(size);
}

}  // namespace

Value Scalar::get() const {
  return read<PerlScalar>(*this, [](PerlScalar& scalar) { return scalar.get(); });
}

void Scalar::set(const Value& value) const {
  change<PerlScalar>(*this, [&](PerlScalar& scalar) { scalar.set(to_perl(value)); });
}

void Scalar::append(const Value& text) const {
  change<PerlScalar>(*this, [&](PerlScalar& scalar) { append_to(scalar, *to_string(to_perl(text))); });
}

void Scalar::append_format(std::string_view format, const List& arguments) const {
  change<PerlScalar>(*this, [&](PerlScalar& scalar) { append_to(scalar, *detail::formatted(format, arguments)); });
}

void Scalar::weaken() const {
  change<PerlScalar>(*this, [](PerlScalar& scalar) { scalar.weaken(); });
}

std::size_t Array::size() const {
  return read<PerlArray>(*this, [](PerlArray& array) { return size_of(array); }).to_unsigned();
}

Value Array::fetch(std::int64_t index) const {
  return read<PerlArray>(*this, [&](PerlArray& array) { return skein::fetch(array, index); });
}

void Array::store(std::int64_t index, const Value& value) const {
  change<PerlArray>(*this, [&](PerlArray& array) { skein::store(array, index, to_perl(value)); });
}

Scalar Array::element(std::int64_t index) const {
  const auto refer = [&](PerlArray& array) { return skein::Value::reference(*skein::element(array, index)); };
  return read<PerlArray>(*this, refer).scalar();
}

bool Array::exists(std::int64_t index) const {
  return read<PerlArray>(*this, [&](PerlArray& array) { return skein::exists(array, index); }).is_true();
}

Value Array::remove(std::int64_t index) const {
  return read<PerlArray>(*this, [&](PerlArray& array) { return skein::remove(array, index); });
}

void Array::push(const List& values) const {
  change<PerlArray>(*this, [&](PerlArray& array) { skein::push(array, to_perl(values)); });
}

void Array::unshift(const List& values) const {
  change<PerlArray>(*this, [&](PerlArray& array) { skein::unshift(array, to_perl(values)); });
}

Value Array::pop() const {
  return read<PerlArray>(*this, [](PerlArray& array) { return skein::pop(array); });
}

Value Array::shift() const {
  return read<PerlArray>(*this, [](PerlArray& array) { return skein::shift(array); });
}

void Array::reserve(std::size_t size) const {
  change<PerlArray>(*this, [&](PerlArray& array) {
    if (ArrayMagic* magic = magic_of(array)) magic->reserve(checked_size(size));
    else array.reserve(checked_size(size));
  });
}

void Array::resize(std::size_t size) const {
  change<PerlArray>(*this, [&](PerlArray& array) { skein::resize(array, checked_size(size)); });
}

void Array::clear() const {
  change<PerlArray>(*this, [](PerlArray& array) { skein::clear(array); });
}

std::size_t Hash::size() const {
  return read<PerlHash>(*this, [](PerlHash& hash) { return size_of(hash); }).to_unsigned();
}

Value Hash::fetch(const Value& key) const {
  return read<PerlHash>(*this, [&](PerlHash& hash) { return skein::fetch(hash, to_perl(key)); });
}

void Hash::store(const Value& key, const Value& value) const {
  change<PerlHash>(*this, [&](PerlHash& hash) { skein::store(hash, to_perl(key), to_perl(value)); });
}

Scalar Hash::element(const Value& key) const {
  const auto refer = [&](PerlHash& hash) { return skein::Value::reference(*skein::element(hash, to_perl(key))); };
  return read<PerlHash>(*this, refer).scalar();
}

bool Hash::exists(const Value& key) const {
  return read<PerlHash>(*this, [&](PerlHash& hash) { return skein::exists(hash, to_perl(key)); }).is_true();
}

Value Hash::remove(const Value& key) const {
  return read<PerlHash>(*this, [&](PerlHash& hash) { return skein::remove(hash, to_perl(key)); });
}

void Hash::clear() const {
  change<PerlHash>(*this, [](PerlHash& hash) { skein::clear(hash); });
}

Cursor<std::pair<Value, Value>> Hash::begin() const {
  List flat = reference().pairs();
  std::vector<std::pair<Value, Value>> entries;
  for (std::size_t at = 0; at < flat.size(); at += 2)
    entries.emplace_back(std::move(flat[at]), std::move(flat[at + 1]));
  return Cursor(std::move(entries));
}

}  // namespace skein::api
