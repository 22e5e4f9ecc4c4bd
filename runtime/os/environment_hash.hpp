// The magic of %ENV, which turns whatever is stored into a string of bytes. Its elements are real variables, so they
// can be aliased, have a `pos`, and be swapped at a thread switch.
#pragma once

#include "vm/exec/renewable_magic.hpp"
#include "vm/object/translated_hash.hpp"

namespace skein {

class EnvironmentHash final : public TranslatedHash, public RenewableMagic {
 public:
  // What a child process is given for an element of `storage`. Nothing if it has never been assigned to.
  static std::optional<Value> exported(const Value& element);

  Value fetch(const Value& key) override;
  Value translate(const Value& key, Use use) override;
  Ref<Saved> localize(const Value& key) override;
  Ref<HashMagic> renewed() const override { return make<EnvironmentHash>(); }
};

}  // namespace skein
