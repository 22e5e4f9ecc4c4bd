#include "vm/object/array.hpp"

#include <cstring>
#include <memory>

#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"

namespace skein {
namespace {

// A Value can be moved by copying its bytes, as nothing points into an array.
void move_slots(Value* to, Value* from, std::size_t count) {
  if (count) std::memmove(static_cast<void*>(to), from, count * sizeof(Value));
}

void fill_absent(Value* first, std::size_t count) {
  for (Value& slot : Values(first, count)) new (&slot) Value(Value::absent());
}

}  // namespace

Ref<Array> Array::with_capacity(std::size_t capacity) {
  Ref<Array> array = make();
  if (capacity == 0) return array;
  array->data_ = static_cast<Value*>(heap().allocate(capacity * sizeof(Value)));
  array->capacity_ = static_cast<std::uint32_t>(capacity);
  return array;
}

[[gnu::flatten]] Ref<Array> Array::make(Values moved) {
  Ref<Array> array = with_capacity(moved.size());
  array->size_ = array->capacity_;
  std::uninitialized_move(moved.begin(), moved.end(), array->data_);
  return array;
}

Ref<Array> Array::from_tail(List& list, std::size_t mark) {
  if (list.size() <= long_list || mark > undivided_work) {
    Ref<Array> array = make(list.from(mark));
    list.size_ = static_cast<std::uint32_t>(mark);
    return array;
  }
  Ref<Array> array = make();
  List head;
  head.take({list.begin(), mark});
  array->front_ = static_cast<std::uint32_t>(mark);
  array->data_ = std::exchange(list.data_, nullptr) + mark;
  array->size_ = std::exchange(list.size_, 0) - array->front_;
  array->capacity_ = std::exchange(list.capacity_, 0) - array->front_;
  list.swap(head);
  return array;
}

void Array::swap_contents(Array& other) {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  std::swap(front_, other.front_);
}

Array::~Array() {
  if (!data_) return;
  std::destroy_n(data_, size_);
  heap().free(data_ - front_, (std::size_t{front_} + capacity_) * sizeof(Value));
}

void Array::clear() {
  constexpr std::size_t few_references = 64;
  if (size_ > few_references && heap().rivals == Heap::Rivals::Threads && (size_ > long_list || data_->is_reference()))
    make()->swap_contents(*this);  // That one can be freed a piece at a time.
  std::destroy_n(data_, std::exchange(size_, 0));
  data_ -= front_;
  capacity_ += std::exchange(front_, 0);
  realm().reset_each(*this);
}

void Array::release_storage() {
  if (!data_) return;
  clear();
  if (data_) heap().free(std::exchange(data_, nullptr), std::exchange(capacity_, 0) * sizeof(Value));
}

void Array::relocate(std::size_t front, std::size_t capacity) {
  if (front + capacity > 2 * max_elements - 1) fail("Out of memory during array extend");
  const std::size_t old_bytes = (std::size_t{front_} + capacity_) * sizeof(Value);
  const std::size_t bytes = (front + capacity) * sizeof(Value);
  if (data_ && front == 0 && front_ == 0) {
    data_ = static_cast<Value*>(heap().reallocate(data_, old_bytes, bytes));
  } else {
    Value* moved = static_cast<Value*>(heap().allocate(bytes)) + front;
    move_slots(moved, data_, size_);
    if (data_) heap().free(data_ - front_, old_bytes);
    data_ = moved;
  }
  front_ = static_cast<std::uint32_t>(front);
  capacity_ = static_cast<std::uint32_t>(capacity);
}

void Array::grow(std::size_t needed) {
  if (needed > max_elements) fail("Out of memory during array extend");
  // A queue slides back over the room that its shifts have left, once that pays for the move.
  if (front_ >= size_ && needed <= std::size_t{front_} + capacity_) {
    move_slots(data_ - front_, data_, size_);
    data_ -= front_;
    capacity_ += std::exchange(front_, 0);
    return;
  }
  relocate(0, size_ == 0 ? std::max<std::size_t>(needed, 2) : std::max(needed, size_ + std::size_t{size_} / 2 + 2));
}

void Array::reserve(std::size_t size) {
  if (size > capacity_) grow(size);
}

void Array::append(Values moved) {
  reserve(size_ + moved.size());
  std::uninitialized_move(moved.begin(), moved.end(), end());
  size_ += moved.size();
}

void Array::resize(std::size_t size) {
  reserve(size);
  if (size > size_) fill_absent(end(), size - size_);
  else std::destroy(data_ + size, end());
  size_ = static_cast<std::uint32_t>(size);
}

void Array::splice(std::size_t index, std::size_t removed, std::size_t inserted) {
  const std::size_t after = size_ - index - removed;
  const bool moves_front = index < after;
  if (inserted > removed) {
    const std::size_t extra = inserted - removed;
    if (extra > max_elements - size_) fail("Out of memory during array extend");
    if (!moves_front) reserve(size_ + extra);
    else if (extra > front_) relocate(extra + size_ / 2, capacity_);
  }
  std::destroy_n(data_ + index, removed);
  const std::ptrdiff_t growth = static_cast<std::ptrdiff_t>(inserted) - static_cast<std::ptrdiff_t>(removed);
  if (moves_front) {
    move_slots(data_ - growth, data_, index);
    data_ -= growth;
    front_ -= growth;
    capacity_ += growth;
  } else {
    move_slots(data_ + index + inserted, data_ + index + removed, after);
  }
  size_ += growth;
  fill_absent(data_ + index, inserted);
}

}  // namespace skein
