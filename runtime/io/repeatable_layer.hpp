// A layer that can stand for several like it, so that a program may call `binmode` any number of times.
#pragma once

#include <cstddef>

namespace skein {

class RepeatableLayer {
 public:
  virtual ~RepeatableLayer() = default;
  // Whether a second one would pass on whatever it was given unchanged.
  virtual bool is_idempotent() const { return true; }

  std::size_t repeats = 0;  // How many more there appear to be.
};

}  // namespace skein
