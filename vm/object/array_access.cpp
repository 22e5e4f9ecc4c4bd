// The array half of containers.hpp.
#include "vm/base/failure.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/stash.hpp"

namespace skein {
namespace {

// Counts a negative index from the end. False if that is before the start.
bool normalize(Array& array, std::int64_t& index) {
  if (index >= 0) return true;
  if (const Ref<ArrayMagic> magic = magic_of(array); magic && magic->takes_negative_indices()) return true;
  index += static_cast<std::int64_t>(size_of(array));
  return index >= 0;
}

std::int64_t creatable(Array& array, std::int64_t index) {
  std::int64_t position = index;
  if (!normalize(array, position))
    fail("Modification of non-creatable array value attempted, subscript " + std::to_string(index));
  return position;
}

// The box of an element that is within its array but does not exist, until it is written to. It moves as others do.
class Hole final : public Magic {
 public:
  explicit Hole(Scalar& owner) : owner_(owner) {}
  void set(const Value& value) override {
    Magic::set(value);
    owner_.detach(*this);
  }

 private:
  Scalar& owner_;
};

Value* existing(Array& array, std::int64_t index) {
  return static_cast<std::size_t>(index) < array.size() && !array[index].is(Tag::Absent) ? &array[index] : nullptr;
}

bool is_hole(const Value& slot) { return peek(slot).is(Tag::Magic) && dynamic_cast<Hole*>(&peek(slot).as<Magic>()); }

Value& writable_slot(Array& array, std::int64_t index) {
  if (!existing(array, index) || array.has(Referent::Watched)) prepare_to_change(array);
  return array.slot(index);
}

void finish_adding(Array& array) {
  if (array.has(Referent::Watched)) [[unlikely]]
    parents_changed(array);
}

// False if a safepoint has begun to unwind. The values get there all the same: they may be input that was just read.
bool appends_undisturbed(Array& array, Values moved) {
  std::size_t done = 0;
  array.reserve(array.size() + moved.size());
  const bool is_undisturbed = completes([&] {
    in_pieces<4>(moved.size(), [&](std::size_t start, std::size_t end) {
      array.append(moved.subspan(start, end - start));
      done = end;
    });
  });
  array.append(moved.subspan(done));
  return is_undisturbed;
}

Ref<Scalar> magical_element(Array& array, std::int64_t index) {
  Scalar* real = magic_of(array)->real_element(index);
  return real ? Ref<Scalar>(real) : ElementProxy::scalar(array, index);
}

Value perform_for_one(ArrayMagic& magic, std::string_view method) {
  List results = magic.perform(method, {}, false);
  return results.empty() ? Value() : results.pop();
}

}  // namespace

std::size_t size_of(Array& array) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->size();
  return array.size();
}

Value fetch(Array& array, std::int64_t index) {
  if (!normalize(array, index)) return {};
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->fetch(index);
  const Value* slot = existing(array, index);
  return slot ? load(*slot) : Value();
}

void store(Array& array, std::int64_t index, Value value) {
  index = creatable(array, index);
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->store(index, value);
  assign(writable_slot(array, index), std::move(value));
  finish_adding(array);
}

bool exists(Array& array, std::int64_t index) {
  if (!normalize(array, index)) return false;
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->exists(index);
  const Value* slot = existing(array, index);
  return slot && !is_hole(*slot);
}

Value remove(Array& array, std::int64_t index) {
  if (!normalize(array, index)) return {};
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->remove(index);
  prepare_to_change(array);
  if (static_cast<std::size_t>(index) >= array.size()) return {};
  const Value old = std::exchange(array[index], Value::absent());
  if (static_cast<std::size_t>(index) + 1 == array.size())
    while (array.size() > 0 && (array.end()[-1].is(Tag::Absent) || is_hole(array.end()[-1]))) array.pop();
  return load(old);
}

Ref<Scalar> element(Array& array, std::int64_t index) {
  index = creatable(array, index);
  if (array.has(Referent::Magical)) return magical_element(array, index);
  Value& slot = writable_slot(array, index);
  if (is_hole(slot)) slot.as<Scalar>().set(Value());
  return box(slot);
}

Ref<Scalar> deferred_element(Array& array, std::int64_t index) {
  if (std::int64_t position = index; normalize(array, position)) index = position;
  if (array.has(Referent::Magical)) return magical_element(array, index);
  if (static_cast<std::size_t>(index) >= array.size()) return ElementProxy::scalar(array, index);
  if (Value* slot = existing(array, index)) return box(*slot);
  if (array.has(Referent::ReadOnly | Referent::Watched)) return ElementProxy::scalar(array, index);
  Scalar& hole = box(array[index]);
  hole.attach(make<Hole>(hole));
  return hole;
}

void push(Array& array, Values moved) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) {
    magic->perform("PUSH", moved, false);
    return;
  }
  if (!moved.empty()) prepare_to_change(array);
  if (moved.size() > long_list && !array.flags) [[unlikely]] {
    if (!appends_undisturbed(array, moved)) throw Unwinding{};
    return;
  }
  array.append(moved);
  finish_adding(array);
}

void unshift(Array& array, Values moved) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) {
    magic->perform("UNSHIFT", moved, false);
    return;
  }
  prepare_to_change(array);
  array.splice(0, 0, moved.size());
  std::move(moved.begin(), moved.end(), array.begin());
  finish_adding(array);
}

Value pop(Array& array) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) return perform_for_one(*magic, "POP");
  prepare_to_change(array);
  return array.size() ? load(array.pop()) : Value();
}

Value shift(Array& array) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) return perform_for_one(*magic, "SHIFT");
  prepare_to_change(array);
  return array.size() ? load(array.shift()) : Value();
}

void resize(Array& array, std::int64_t size) {
  size = std::max<std::int64_t>(size, 0);
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->resize(size);
  prepare_to_change(array);
  array.resize(size);
}

void clear(Array& array) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) return magic->clear();
  prepare_to_change(array);
  array.clear();
}

void replace_contents(Array& array, Values moved) {
  if (moved.size() > long_list && heap().rivals == Heap::Rivals::Threads && !array.has(Referent::Magical))
      [[unlikely]] {
    const Ref<Array> whole = Array::with_capacity(moved.size());
    const bool is_undisturbed = appends_undisturbed(*whole, moved);
    clear(array);
    array.swap_contents(*whole);
    finish_adding(array);
    if (!is_undisturbed) throw Unwinding{};
    return;
  }
  clear(array);
  const Ref<ArrayMagic> magic = magic_of(array);
  if (!magic) {
    array.append(moved);
    return finish_adding(array);
  }
  if (!moved.empty()) magic->reserve(static_cast<std::int64_t>(moved.size()));
  std::int64_t index = 0;
  for (const Value& value : moved) magic->store(index++, value);
}

void copy_elements(Array& array, List& out) {
  if (const Ref<ArrayMagic> magic = magic_of(array)) {
    for (std::int64_t index = 0, size = magic->size(); index < size; ++index) out.push(magic->fetch(index));
    return;
  }
  out.reserve_more(array.size());
  const auto copy = [&](std::size_t start, std::size_t end) __attribute__((always_inline)) {
    for (std::size_t index = start; index < end && index < array.size(); ++index) out.push(load(array[index]));
  };
  constexpr std::size_t few = 64;
  array.size() <= few ? copy(0, SIZE_MAX) : in_pieces(array.size(), copy);
}

void alias_elements(Array& array, List& out) {
  const auto size = static_cast<std::int64_t>(size_of(array));
  out.reserve_more(size);
  Pace pace;
  for (std::int64_t index = 0; index < size; ++index, pace.step()) {
    const bool is_there = !array.has(Referent::Magical) && static_cast<std::size_t>(index) < array.size() &&
                          !array[index].is(Tag::Absent);
    out.push(is_there ? alias(box(array[index])) : Value::owning(Tag::Box, deferred_element(array, index)));
  }
}

}  // namespace skein
