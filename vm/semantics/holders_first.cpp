// A depth-first search finishes with an object after all that it holds, so the reverse of that order is the one.
#include "vm/semantics/holders_first.hpp"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "vm/object/array.hpp"
#include "vm/object/class.hpp"
#include "vm/object/code.hpp"
#include "vm/object/hash.hpp"

namespace skein {
namespace {

// Globs and packages lead to everything, and so are not followed.
template <class Visit>
void for_each_held(Referent& holder, const Visit& visit) {
  const auto follow = [&](const Value& slot) {
    if (slot.is_reference() || slot.is_box()) visit(slot.referent());
  };
  if (holder.has(Referent::Weak | Referent::IsStash)) return;
  if (holder.kind == Kind::Scalar) follow(static_cast<Scalar&>(holder).value);
  if (holder.kind == Kind::Array) std::ranges::for_each(static_cast<Array&>(holder), follow);
  if (holder.kind == Kind::Code) std::ranges::for_each(static_cast<Code&>(holder).captures(), follow);
  if (holder.kind == Kind::ClassObject) std::ranges::for_each(static_cast<ClassObject&>(holder).fields(), follow);
  if (holder.kind == Kind::Hash)
    std::ranges::for_each(static_cast<Hash&>(holder).entries(), follow, &Hash::Entry::slot);
}

}  // namespace

List holders_first(List objects) {
  if (objects.size() < 2) return objects;
  struct Step {
    Referent* referent;
    bool is_finished;
  };
  std::unordered_set<const Referent*> wanted, seen;
  std::vector<Step> steps;
  for (const Value& object : objects) {
    wanted.insert(&object.referent());
    steps.push_back({&object.referent(), false});
  }
  List sorted;
  while (!steps.empty()) {
    const auto [referent, is_finished] = steps.back();
    steps.pop_back();
    if (is_finished) {
      sorted.push(Value::reference(*referent));
    } else if (referent->refs == 1 || seen.insert(referent).second) {
      if (referent->blessed_into && wanted.contains(referent)) steps.push_back({referent, true});
      for_each_held(*referent, [&](Referent& held) { steps.push_back({&held, false}); });
    }
  }
  std::ranges::reverse(sorted);
  return sorted;
}

}  // namespace skein
