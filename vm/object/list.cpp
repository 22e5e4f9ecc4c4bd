#include "vm/object/list.hpp"

#include "vm/base/heap.hpp"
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

void List::free() {
  truncate(0);
  heap().free(data_, capacity_ * sizeof(Value));
}

}  // namespace skein
