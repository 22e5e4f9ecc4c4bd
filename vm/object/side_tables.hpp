// What only a few referents have is kept beside them, found by address when a flag says that it is there.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <unordered_map>
#include <vector>

#include "vm/object/hash.hpp"

namespace skein {

// Told when a referent is freed. It must not run Perl.
class FreeHook : public Object {
 public:
  virtual void freed(Referent& referent) = 0;
};
void on_free(Referent& referent, Ref<FreeHook> hook);

// What C code keeps with a referent, such as its own magic. It goes when the referent does. runtime/xs implements it.
class Extension : public Object {
 public:
  // Whether C has to be told first. That may run Perl, so the referent is queued as for a DESTROY, which comes before.
  virtual bool needs_finalizing() const = 0;
  virtual void finalize() = 0;
  // Takes over a block that a hash with LentSlots has outgrown.
  virtual void keep_block(void* block, std::size_t size) = 0;

  Referent* owner = nullptr;  // Null once that has been freed.
};
Extension& extension_of(const Referent& extended);

struct SideTables {
  // Of a referent with HasWeakRefs. A weak scalar's `pos` is its index here, so that leaving is O(1).
  struct Watchers {
    boost::container::small_vector<Scalar*, 2> weak_references;
    std::vector<Ref<FreeHook>> hooks;
  };
  boost::unordered_flat_map<const Referent*, Watchers> watchers;
  std::unordered_map<const Referent*, Ref<Object>> container_magic;
  boost::unordered_flat_map<const Referent*, Ref<Extension>> extensions;

  std::vector<Stash*> stashes;  // All there have been; the machine deletes them.
  Ref<Hash> stashes_by_name;    // A cache, emptied whenever a package is moved or deleted.
  Ref<Hash> interned;
  std::size_t interned_to_prune_at = 4096;
};

// Undefines the weak references to a referent that is being freed.
void notify_watchers(Referent& referent);
// Takes a weak scalar off its target's list, and leaves it undefined.
void drop_weak_reference(Scalar& scalar);

}  // namespace skein
