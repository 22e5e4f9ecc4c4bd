// A scalar's string in a buffer that nothing else shares: from malloc, NUL-terminated, and at one address until it is
// asked to grow. C code can write into it and then say how much there is. Strings are otherwise shared on copy.
#pragma once

#include <memory>

#include "vm/object/scalar.hpp"

namespace skein {

class ExclusiveBuffer final : public Magic {
 public:
  // The scalar's, which now holds its value as a string. It pins the scalar, and may run Perl or fail.
  static ExclusiveBuffer& of(Scalar& scalar);

  Value get() override;
  void set(const Value& value) override;

  char* data() const { return bytes_.get(); }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }  // Less the NUL.
  char* reserve(std::size_t capacity);
  void set_size(std::size_t size);  // At most the capacity.

  Encoding encoding = Encoding::Bytes;

 private:
  struct Free {
    void operator()(char* bytes) const;
  };
  void fill(const String& text);

  std::unique_ptr<char, Free> bytes_;
  std::size_t size_ = 0, capacity_ = 0;
  bool holds_value_ = false;  // False once something other than a string has been assigned.
};

}  // namespace skein
