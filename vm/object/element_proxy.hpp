// Stands in for an element that has no box of its own: it is tied, does not exist yet, or is a glob in a stash.
#pragma once

#include <optional>

#include "vm/object/containers.hpp"

namespace skein {

class ElementProxy : public Magic {
 public:
  ElementProxy(Referent& array_or_hash, Value index_or_key) : container(array_or_hash), key(std::move(index_or_key)) {}
  static Ref<Scalar> scalar(Referent& container, Value key) {
    return Scalar::make_magical(make<ElementProxy>(container, std::move(key)));
  }

  Value get() override {
    if (fetched_) return *fetched_;
    return container->kind == Kind::Hash ? fetch_from(static_cast<Hash&>(*container), key)
                                         : fetch_from(static_cast<Array&>(*container), key.as_int());
  }
  void set(const Value& value) override {
    fetched_.reset();
    if (container->kind == Kind::Hash) store(static_cast<Hash&>(*container), key, value);
    else store(static_cast<Array&>(*container), key.as_int(), value);
  }

  bool has_fetched_reference() const { return fetched_ && fetched_->is_reference(); }

  const Ref<Referent> container;
  const Value key;  // In an array, an Int.

 private:
  template <class Container, class Key>
  Value fetch_from(Container& from, const Key& at) {
    Value value = fetch(from, at);
    // As in perl, a tied element is fetched once, until it is next assigned to.
    if (auto* magic = magic_of(from); magic && magic->tie_slot()) fetched_ = value;
    return value;
  }

  std::optional<Value> fetched_;
};

}  // namespace skein
