// What arrays.cpp and hashes.cpp share.
#pragma once

#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "vm/builtins/tied_variables.hpp"

namespace skein::xs {

// For an element that has no slot, such as one of a tied container. It lasts as a mortal does.
inline SV** mortal_cell(Ref<Scalar> element) {
  return reinterpret_cast<SV**>(&as_scalar(mortal(new_scalar(Value::reference(*element))))->value);
}

// As in perl, a tied container gives null for a store, and leaves the count to the caller.
inline SV** after_magical_store(Referent& container, SV* stored) {
  if (tied_object_slot(container) || !stored) return nullptr;
  return reinterpret_cast<SV**>(&as_scalar(mortal(new_scalar(reference_adopting(stored))))->value);
}

inline SV* unless_discarded(Value slot, I32 flags) {
  SV* sv = flags & G_DISCARD ? nullptr : take_from(std::exchange(slot, {}));
  slot.clear();
  destroy_released();
  return sv ? mortal(sv) : nullptr;
}

}  // namespace skein::xs
