#include "runtime/xs/api/pointer_array.hpp"

#include <cstdlib>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "vm/object/errors.hpp"

namespace skein::xs {
namespace {

Value element_value(SV* element) {
  if (!element || as_scalar(element)) return element ? as_scalar(element)->get() : Value();
  return element->kind == Kind::Glob ? static_cast<Glob*>(element)->copy() : Value::reference(*element);
}

}  // namespace

PointerArray::~PointerArray() {
  for (ssize_t index = 0; holds_elements_ && index <= vector.fill && !heap().is_tearing_down(); ++index)
    if (vector.items[index]) release(vector.items[index]);
  std::free(vector.items);
}

skein_vector& PointerArray::vector_for(Array& array) {
  PointerArray* pointers = of(array);
  if (!pointers) return take_elements(array);
  pointers->uses_ = 0;
  return pointers->vector;
}

// An @ISA or a tied array keeps its elements, and C sees them as they are now.
[[gnu::noinline]] skein_vector& PointerArray::take_elements(Array& array) {
  Ref<PointerArray>& pointers = annex_of(array).part<ArrayPart>().pointers;
  if (!pointers) pointers = make<PointerArray>(array);
  pointers->uses_ = 0;
  skein_vector& vector = pointers->vector;
  if (pointers->holds_elements_) return vector;  // It has been tied since.
  pointers->extend(static_cast<ssize_t>(std::max<std::size_t>(array.capacity(), 1)) - 1);
  vector.fill = static_cast<ssize_t>(array.size()) - 1;
  std::fill(vector.items, vector.items + vector.max + 1, nullptr);
  pointers->holds_elements_ = !array.has(Referent::Magical | Referent::Watched);
  for (std::size_t index = 0; index < array.size(); ++index)
    if (!array[index].is(Tag::Absent))
      vector.items[index] = pointers->holds_elements_ ? take_from(std::move(array[index])) : *cell_of(array[index]);
  if (!pointers->holds_elements_) return vector;
  array.release_storage();
  set_magic(array, pointers);
  return vector;
}

void PointerArray::move_back() {
  if (!holds_elements_) return;
  array_.reserve(vector.fill + 1);
  holds_elements_ = false;
  for (ssize_t index = 0; index <= vector.fill; ++index) array_.push(slot_adopting(vector.items[index]));
  if (magic_of(array_) == this) set_magic(array_, nullptr);
}

void PointerArray::extend(ssize_t last) {
  if (last <= vector.max) return;
  last = std::max(last, 2 * vector.max);
  void* grown = std::cmp_less(last, max_elements) ? std::realloc(vector.items, (last + 1) * sizeof(SV*)) : nullptr;
  if (!grown) fail("Out of memory during array extend");
  vector.items = static_cast<SV**>(grown);
  std::fill(vector.items + vector.max + 1, vector.items + last + 1, nullptr);
  vector.max = last;
}

SV** PointerArray::place(ssize_t index) {
  extend(index);
  while (vector.fill < index) vector.items[++vector.fill] = nullptr;
  return &vector.items[index];
}

// C that is waiting for a callback may still write through the vector.
bool PointerArray::stays() {
  constexpr std::int64_t few = 16;
  if (holds_elements_ && ++uses_ > 3 * vector.fill + few && Activation::of_this_thread().empty()) move_back();
  return holds_elements_;
}

std::int64_t PointerArray::size() { return stays() ? vector.fill + 1 : static_cast<std::int64_t>(array_.size()); }

Value PointerArray::fetch(std::int64_t index) {
  if (stays()) return index <= vector.fill ? element_value(vector.items[index]) : Value();
  return std::cmp_less(index, array_.size()) ? load(array_[index]) : Value();
}

bool PointerArray::exists(std::int64_t index) {
  if (stays()) return index <= vector.fill && vector.items[index];
  return std::cmp_less(index, array_.size()) && !array_[index].is(Tag::Absent);
}

Scalar* PointerArray::real_element(std::int64_t index) {
  SV* element = holds_elements_ && index >= 0 && index <= vector.fill ? vector.items[index] : nullptr;
  return element ? as_scalar(element) : nullptr;
}

void PointerArray::store(std::int64_t index, const Value& value) {
  if (Scalar* element = real_element(index)) return element->set(value);
  move_back();
  skein::store(array_, index, value);
}

void PointerArray::resize(std::int64_t size) {
  move_back();
  skein::resize(array_, size);
}

Value PointerArray::remove(std::int64_t index) {
  move_back();
  return skein::remove(array_, index);
}

List PointerArray::perform(std::string_view method, Values arguments, bool wants_list) {
  move_back();
  if (method == "POP" || method == "SHIFT") return {method == "POP" ? pop(array_) : shift(array_)};
  if (method != "SPLICE") {
    method == "PUSH" ? push(array_, arguments) : unshift(array_, arguments);
    return {array_.size()};
  }
  List all{Value::reference(array_)};
  all.take(arguments);
  return call_builtin("splice", all, wants_list ? Want::List : Want::Scalar);
}

}  // namespace skein::xs
