// Arrays.
#include <algorithm>
#include "runtime/xs/api/elements.hpp"
#include "runtime/xs/api/pointer_array.hpp"
#include "vm/base/merge_sort.hpp"
#include "vm/object/errors.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// Brings its elements back from any vector, and says whether they can be used directly.
[[gnu::noinline]] bool becomes_plain(AV* array) {
  if (array->kind != Kind::Array) fail("Not an ARRAY in a call from compiled code");
  if (PointerArray* pointers = PointerArray::of(*array)) pointers->move_back();
  return !array->has(Referent::Magical);
}

bool is_plain(AV* array) {
  return (array->kind == Kind::Array && !array->has(Referent::Magical)) || becomes_plain(array);
}

void note_change(AV* array) {
  if (array->has(Referent::Watched)) parents_changed(*array);
}

bool counts_from_start(AV* array, ssize_t& index) { return index >= 0 || (index += av_len(array) + 1) >= 0; }

SV* taken_or_undef(Value slot) {
  SV* sv = take_from(std::move(slot));
  return sv ? sv : &immortal(Instance::Undef);
}

}  // namespace

XS_API AV* newAV() { return static_cast<AV*>(Array::make().leak_counted()); }

XS_API AV* av_new_alloc(ssize_t size, bool /*zeroes*/) {
  return static_cast<AV*>(Array::with_capacity(size).leak_counted());
}

XS_API AV* av_make(ssize_t size, SV** items) {
  Ref<Array> array = Array::with_capacity(size);
  for (SV* item : std::span(items, size))
    array->push(slot_adopting(item ? newSVsv_flags(item, SV_GMAGIC) : new_scalar()));
  return static_cast<AV*>(array.leak_counted());
}

XS_API struct skein_vector* skein_vector_of(AV* array) { return &PointerArray::vector_for(*array); }

XS_API ssize_t av_len(AV* array) {
  if (const PointerArray* pointers = PointerArray::of(*array)) return pointers->vector.fill;
  return static_cast<ssize_t>(is_plain(array) ? array->size() : in_perl([&] { return size_of(*array); })) - 1;
}

XS_API SV** av_fetch(AV* array, ssize_t index, I32 creates) {
  if (!counts_from_start(array, index)) return nullptr;
  if (PointerArray* pointers = PointerArray::of(*array)) {
    if (index <= pointers->vector.fill && pointers->vector.items[index]) return &pointers->vector.items[index];
  } else if (!is_plain(array)) {
    return mortal_cell(element(*array, index));
  } else if (std::cmp_less(index, array->size()) && !(*array)[index].is(Tag::Absent)) {
    return cell_of((*array)[index]);
  }
  return creates ? av_store(array, index, new_scalar()) : nullptr;
}

XS_API SV** av_store(AV* array, ssize_t index, SV* sv) {
  if (!counts_from_start(array, index)) return nullptr;
  if (array->has(Referent::ReadOnly) && index >= av_len(array)) fail_read_only();
  if (PointerArray* pointers = PointerArray::of(*array)) {
    SV** cell = pointers->place(index);
    sv_free(std::exchange(*cell, sv));
    return cell;
  }
  if (!is_plain(array)) {
    const Value value = value_of(sv, 0);
    in_perl([&] { store(*array, index, value); });
    return after_magical_store(*array, sv);
  }
  if (array->has(Referent::Watched)) machine().dependencies.classes_changed();
  Value& slot = array->slot(index);
  slot = slot_adopting(sv);
  SV** cell = sv ? cell_of(slot) : reinterpret_cast<SV**>(&slot);
  note_change(array);
  destroy_released();
  return cell;
}

XS_API void av_push(AV* array, SV* sv) {
  if (array->has(unwritable)) [[unlikely]] {
    if (array->has(Referent::ReadOnly)) fail_read_only();
    if (PointerArray::of(*array) || is_plain(array)) return void(av_store(array, av_len(array) + 1, sv));
    List values{value_of(sv, 0)};
    return in_perl([&] { push(*array, values); });
  }
  array->push(slot_adopting(sv));
}

XS_API SV* av_pop(AV* array) {
  if (array->has(Referent::ReadOnly)) fail_read_only();
  if (PointerArray* pointers = PointerArray::of(*array)) {
    SV* last =
        pointers->vector.fill < 0 ? nullptr : std::exchange(pointers->vector.items[pointers->vector.fill--], nullptr);
    return last ? last : &immortal(Instance::Undef);
  }
  if (!is_plain(array)) return new_scalar(in_perl([&] { return pop(*array); }));
  prepare_to_change(*array);
  return taken_or_undef(array->size() > 0 ? array->pop() : Value::absent());
}

XS_API SV* av_shift(AV* array) {
  if (!is_plain(array)) return new_scalar(in_perl([&] { return shift(*array); }));
  prepare_to_change(*array);
  return taken_or_undef(array->size() > 0 ? array->shift() : Value::absent());
}

XS_API void av_unshift(AV* array, ssize_t count) {
  if (count <= 0) return;
  if (is_plain(array)) {
    prepare_to_change(*array);
    return array->splice(0, 0, count);
  }
  List undefined;
  while (std::cmp_less(undefined.size(), count)) undefined.push({});
  in_perl([&] { unshift(*array, undefined); });
}

XS_API void av_extend(AV* array, ssize_t last) {
  if (PointerArray* pointers = PointerArray::of(*array)) pointers->extend(last);
  else if (!is_plain(array)) in_perl([&] { Ref<ArrayMagic>(magic_of(*array))->reserve(last + 1); });
  else if (last >= 0) array->reserve(last + 1);
}

XS_API void av_fill(AV* array, ssize_t last) {
  if (is_plain(array)) resize(*array, last + 1);
  else in_perl([&] { resize(*array, last + 1); });
  destroy_released();
}

XS_API void av_clear(AV* array) {
  if (!array) return;
  if (is_plain(array)) clear(*array);
  else in_perl([&] { clear(*array); });
  destroy_released();
}

XS_API void av_undef(AV* array) { av_clear(array); }

XS_API bool av_exists(AV* array, ssize_t index) {
  if (PointerArray::of(*array) || is_plain(array)) return av_fetch(array, index, false);
  return in_perl([&] { return exists(*array, index); });
}

XS_API SV* av_delete(AV* array, ssize_t index, I32 flags) {
  if (!is_plain(array)) return unless_discarded(in_perl([&] { return remove(*array, index); }), flags);
  if (!counts_from_start(array, index) || !av_exists(array, index)) return nullptr;
  Value slot = alias(box((*array)[index]));
  remove(*array, index);
  return unless_discarded(std::move(slot), flags);
}

XS_API void av_create_and_push(AV** array, SV* sv) { av_push(*array ? * array : * array = newAV(), sv); }

XS_API void sortsv(SV** items, size_t count, SVCOMPARE_t compare) {
  Activation& activation = Activation::current();
  std::vector<SV*> spare(count);
  merge_sort(items, spare.data(), count, [&](SV* left, SV* right) {
    I32 order = 0;
    activation.call_c([&] { order = compare(left, right); });
    return order > 0;
  });
}

}  // namespace skein::xs
