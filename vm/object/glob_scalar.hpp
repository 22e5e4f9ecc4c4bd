// In Perl a glob is a kind of scalar: `for ($::{name})` aliases one, and `${\*name}` is one. Here it is not, so where
// a glob is wanted as a variable, a magical scalar stands for it.
#pragma once

#include "vm/object/glob.hpp"

namespace skein {

class GlobProxy final : public Magic {
 public:
  explicit GlobProxy(Glob& target) : glob(target) {}
  Value get() override { return glob->copy(); }
  void set(const Value& value) override { glob->assign(value); }

  const Ref<Glob> glob;
};

inline Ref<Scalar> glob_as_scalar(Glob& glob) { return Scalar::make_magical(make<GlobProxy>(glob)); }

// The glob that a slot stands for, or null.
inline Glob* glob_behind(const Value& slot) {
  const auto* proxy = peek(slot).is(Tag::Magic) ? dynamic_cast<GlobProxy*>(&peek(slot).as<Magic>()) : nullptr;
  return proxy ? proxy->glob.get() : nullptr;
}

}  // namespace skein
