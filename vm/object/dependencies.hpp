// The one record of what caches take to be unchanged: which sub a name leads to, who inherits from whom, and what each
// class overloads. A cache keeps a Stamp, and notes each name that it has looked up. Such changes are rare once a
// program has loaded, so any that could matter voids every stamp, and to test one is a single comparison.
#pragma once

#include "vm/object/hash.hpp"

namespace skein {

class Dependencies {
 public:
  class Stamp {
    friend class Dependencies;
    std::uint32_t generation_ = 0;  // A new one does not hold.
  };

  bool holds(Stamp stamp) const { return stamp.generation_ == generation_; }
  // Makes it hold. True if it did not, so that what it stood for has to be forgotten.
  bool renew(Stamp& stamp) const { return std::exchange(stamp.generation_, generation_) != generation_; }
  void depend_on_sub(String& name) { names().slot(name); }  // Or on there being none, in any package.

  // A name that nothing depends on voids nothing, so that `local *name = sub {...}` is cheap.
  void sub_changed(const String& name) {
    if (names().find(name)) classes_changed();
  }
  void classes_changed() { ++generation_; }
  std::uint32_t generation() const { return generation_; }

 private:
  friend struct FieldOffsets;
  Hash& names() {
    if (renew(names_stamp_)) names_ = Hash::make();
    return *names_;
  }

  std::uint32_t generation_ = 1;
  Ref<Hash> names_;
  Stamp names_stamp_;
};

}  // namespace skein
