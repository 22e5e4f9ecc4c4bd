#include "vm/object/list.hpp"

#include "vm/base/heap.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/object/array.hpp"
#include "vm/object/errors.hpp"

namespace skein {

List::List(std::initializer_list<Value> values) {
  reserve_more(values.size());
  for (const Value& value : values) push(value);
}

void List::grow(std::size_t extra) {
  if (extra > max_elements - size_) fail("Out of memory during list extend");
  const std::size_t capacity =
      std::min(std::max({size_ + extra, size_ * std::size_t{2}, std::size_t{4}}), max_elements);
  const std::size_t bytes = capacity * sizeof(Value);
  data_ =
      static_cast<Value*>(data_ ? heap().reallocate(data_, capacity_ * sizeof(Value), bytes) : heap().allocate(bytes));
  capacity_ = static_cast<std::uint32_t>(capacity);
}

// An array that large is freed a piece at a time.
bool List::hands_over_tail(std::size_t size) {
  if (heap().rivals != Heap::Rivals::Threads || heap().is_tearing_down() || size > undivided_work) return false;
  ++heap().destroy_depth;  // The heap must not refuse this.
  const Ref<Array> tail = Array::from_tail(*this, size);
  --heap().destroy_depth;
  return true;
}

void List::free() {
  truncate(0);
  if (data_) heap().free(data_, capacity_ * sizeof(Value));
}

}  // namespace skein
