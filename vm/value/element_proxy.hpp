// Stands in for an element that has no box of its own: it is tied, does not exist yet, or is a glob in a stash.
#pragma once

#include "vm/value/containers.hpp"

namespace skein {

class ElementProxy : public Magic {
 public:
  ElementProxy(Referent& array_or_hash, Value index_or_key) : container(array_or_hash), key(std::move(index_or_key)) {}
  static Ref<Scalar> scalar(Referent& container, Value key) {
    return Scalar::make_magical(make<ElementProxy>(container, std::move(key)));
  }

  Value get() override {
    if (container->kind == Kind::Hash) return fetch(static_cast<Hash&>(*container), key);
    return fetch(static_cast<Array&>(*container), key.as_int());
  }
  void set(const Value& value) override {
    if (container->kind == Kind::Hash) store(static_cast<Hash&>(*container), key, value);
    else store(static_cast<Array&>(*container), key.as_int(), value);
  }

  const Ref<Referent> container;
  const Value key;  // In an array, an Int.
};

}  // namespace skein
