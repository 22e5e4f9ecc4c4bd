// A growable run of Values on the instance's heap: a frame's scratch area, or the results of a call.
#pragma once

#include <new>

#include "vm/object/value.hpp"

namespace skein {

// More values than this take too long to move or to free without a safepoint.
constexpr std::size_t long_list = 32768;

class List {
 public:
  List() = default;
  List(std::initializer_list<Value> values);
  List(List&& other) noexcept { swap(other); }
  List& operator=(List other) noexcept {
    swap(other);
    return *this;
  }
  ~List() {
    if (data_) free();
  }

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  Value* begin() const { return data_; }
  Value* end() const { return data_ + size_; }
  Value& operator[](std::size_t index) const { return data_[index]; }
  Value& back() const { return data_[size_ - 1]; }
  Values from(std::size_t index) const { return {data_ + index, size_ - index}; }
  operator Values() const { return from(0); }

  [[gnu::always_inline]] void push(Value value) {
    if (size_ == capacity_) [[unlikely]]
      grow(1);
    new (data_ + size_++) Value(std::move(value));
  }
  Value pop() { return std::move(data_[--size_]); }
  void reserve_more(std::size_t count) {
    if (count > capacity_ - size_) grow(count);
  }
  // Moves `values`, which must not be part of this list, to its end.
  void take(Values values) {
    reserve_more(values.size());
    for (Value& value : values) new (data_ + size_++) Value(std::move(value));
  }
  // The same with a whole list, which is left empty.
  void take_all(List& other) {
    if (other.size_ > long_list && size_ == 0) [[unlikely]]
      return swap(other);
    take(other);
    other.size_ = 0;
  }
  void truncate(std::size_t size) {
    if (size_ <= size) return;
    if (size_ > long_list && hands_over_tail(size)) [[unlikely]]
      return;
    do data_[--size_].~Value();
    while (size_ > size);
  }
  void swap(List& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  friend struct FieldOffsets;
  friend class Array;
  bool hands_over_tail(std::size_t size);
  void grow(std::size_t extra);
  void free();

  Value* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

// The most elements that a list, array or hash can hold. Asking for more fails with a Perl error.
constexpr std::size_t max_elements = std::size_t{1} << 31;

}  // namespace skein
