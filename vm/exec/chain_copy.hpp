// A copy of a chain of continuations that has been set aside, so that it can be resumed more than once.
//
// Its `my` variables and `local` values are copied as assignment copies. A variable that anything else refers to, such
// as a reference or a closure, stays shared. Aliases within the chain (@_, a loop's variable) lead to the copy.
#pragma once

#include <boost/container/small_vector.hpp>
#include <variant>

#include "vm/exec/continuation.hpp"
#include "vm/exec/suspended_saves.hpp"
#include "vm/object/array.hpp"
#include "vm/object/hash.hpp"

namespace skein {

class ChainCopy {
 public:
  // From `original` back to `end`, or to the last link. Either `top` is set, or else `obstacle`.
  ChainCopy(Continuation& original, const SuspendedSaves& its_saves, const Continuation* end = nullptr);

  // For the `copy` of a link or a record, which duplicates what it holds, and then passes here each duplicate that is a
  // name for a variable. They must not move until the constructor returns.
  void own(Value& holder);  // A box, an array or a hash. Any other value is left.
  void own(Ref<Array>& holder);
  void own(Ref<Hash>& holder);
  void own_scalar(Value& slot) {
    if (slot.is_box()) own(slot);
  }

  Ref<Continuation> top;  // While it is being made, oldest first: the last link that has been copied.
  Continuation* last = nullptr;
  SuspendedSaves saves;
  std::string obstacle;

 private:
  struct Holder {
    Referent* variable;
    std::variant<Value*, Ref<Array>*, Ref<Hash>*> place;
  };
  using Holders = boost::container::small_vector<Holder, 8>;

  bool copy_links(Continuation& original, Saved* record, const Continuation* end);
  void note(Holder holder);
  void settle(Holders& undecided);
  void separate(std::span<const Holder> holders);
  Ref<Referent> copy_of(Referent& variable);

  Holders containers_, boxes_;  // Of variables that have other holders, which may or may not be in the chain.
};

// What an op that is under way keeps in a temporary, if that can be copied.
class Progress : public Object {
 public:
  virtual Ref<Progress> copy(ChainCopy& chain) const = 0;
};

}  // namespace skein
