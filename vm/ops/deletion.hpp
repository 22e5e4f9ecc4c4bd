// `delete` and `delete local`, for an element by itself and for each of a slice's.
#pragma once

#include "vm/exec/saved.hpp"
#include "vm/object/containers.hpp"
#include "vm/ops/handler.hpp"

namespace skein::op {

// Removes the element and gives its value. If the op localizes, the element is put back when the scope is left.
template <class Container, class Key>
Value deleted_element(const Op* op, Frame& frame, Container& container, const Key& key) {
  if (!op->has(Op::Localizes)) return remove(container, key);
  Value old = fetch(container, key);
  skein::local_element(frame, container, key, Localizing::ToDelete);
  remove(container, key);
  return old;
}

}  // namespace skein::op
