// The rare part of finding where a position is kept.
#include "vm/matching/position.hpp"

#include "vm/object/element_proxy.hpp"

namespace skein::regex {

Scalar& element_behind(Scalar& variable) {
  const auto* proxy = dynamic_cast<const ElementProxy*>(variable.magic());
  if (!proxy || proxy->container->has(Referent::Magical | Referent::IsStash)) return variable;
  if (proxy->container->kind == Kind::Hash) {
    auto& hash = static_cast<Hash&>(*proxy->container);
    return exists(hash, proxy->key) ? *element(hash, proxy->key) : variable;
  }
  auto& array = static_cast<Array&>(*proxy->container);
  return exists(array, proxy->key.as_int()) ? *element(array, proxy->key.as_int()) : variable;
}

}  // namespace skein::regex
