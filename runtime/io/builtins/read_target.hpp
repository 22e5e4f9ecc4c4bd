// The scalar that `read`, `sysread` or `recv` puts its input into.
#pragma once

#include "vm/object/list.hpp"
#include "vm/object/scalar.hpp"

namespace skein {

class ReadTarget {
 public:
  // Does whatever may run Perl or fail, so that the input cannot be lost once it has been read.
  ReadTarget(const Value& reference, std::int64_t offset);

  // The scalar's text up to the offset, followed by `input`. It must be passed to `store` at once.
  Ref<String> joined_with(TextView input);
  void store(Ref<String> text) { scalar_->set(std::move(text)); }

 private:
  Ref<Scalar> scalar_;
  Ref<String> fetched_;  // Null if the scalar holds a plain string, which can then grow in place.
  std::size_t offset_ = 0;
};

// What a tied handle's READ gets: the buffer itself, the length, and the offset if there is one.
List tied_read_arguments(Values arguments);
// Fails if it is negative.
std::size_t to_length(const Value& length);

}  // namespace skein
