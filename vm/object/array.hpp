// Perl arrays: one block of slots with room at both ends, so that push, pop, shift and unshift are all O(1).
// The methods here work on that block alone. Code that may meet a tied or read-only array uses containers.hpp.
#pragma once

#include "vm/object/list.hpp"
#include "vm/object/scalar.hpp"

namespace skein {

class Array : public Referent {
 public:
  static Ref<Array> make() { return Ref<Array>::adopt(new (heap().allocate_referent(Kind::Array)) Array); }
  static Ref<Array> make(Values moved);
  // Of the items from `mark` on, which leave the list. It takes over a long list's storage.
  static Ref<Array> from_tail(List& list, std::size_t mark);
  static Ref<Array> with_capacity(std::size_t capacity);
  ~Array();

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  // Slots: they may be boxed or Absent, and they move when the array changes.
  Value& operator[](std::size_t index) const { return data_[index]; }
  Value* begin() const { return data_; }
  Value* end() const { return data_ + size_; }

  [[gnu::always_inline]] void push(Value value) {
    if (size_ == capacity_) [[unlikely]]
      grow(size_ + std::size_t{1});
    new (data_ + size_++) Value(std::move(value));
  }
  // Both give the slot itself, and need an element.
  Value pop() { return std::move(data_[--size_]); }
  Value shift() {
    --size_;
    --capacity_;
    ++front_;
    return std::move(*data_++);
  }

  void append(Values moved);
  // Replaces `removed` elements from `index` on with `inserted` Absent ones, moving the shorter side.
  void splice(std::size_t index, std::size_t removed, std::size_t inserted);
  void resize(std::size_t size);  // New elements are Absent.
  void reserve(std::size_t size);
  void clear();
  void release_storage();
  void swap_contents(Array& other);
  // The slot at `index`, extending the array if need be. It may be Absent.
  Value& slot(std::size_t index) {
    if (index >= size_) resize(index + 1);
    return data_[index];
  }

  std::uint32_t each_position = 0;

 private:
  friend struct FieldOffsets;
  Array() : Referent(Kind::Array) {}
  void grow(std::size_t needed);
  void relocate(std::size_t front, std::size_t capacity);

  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;  // Slots from data_ on.
  std::uint32_t front_ = 0;     // Unused slots before data_.
  Value* data_ = nullptr;
};

}  // namespace skein
