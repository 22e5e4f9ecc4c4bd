// The magic of a special hash that stays special under `local %name`.
#pragma once

#include "vm/object/containers.hpp"

namespace skein {

class RenewableMagic {
 public:
  virtual ~RenewableMagic() = default;
  virtual Ref<HashMagic> renewed() const = 0;  // For the new hash, which is empty.
};

}  // namespace skein
