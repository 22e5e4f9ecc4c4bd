// What only a few referents have is kept beside them, found by address when a flag says that it is there.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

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

  Referent* owner = nullptr;  // Null once that has been freed.
  bool has_new_magic = true;  // Set whenever a container is tied or untied.
};
Extension& extension_of(const Referent& extended);

struct SideTables {
  // Of a referent with HasWeakRefs. A weak scalar's `pos` is its index here, so that leaving is O(1).
  struct Watchers {
    boost::container::small_vector<Scalar*, 2> weak_references;
    std::vector<Ref<FreeHook>> hooks;
  };
  boost::unordered_flat_map<const Referent*, Watchers> watchers;
  boost::unordered_flat_map<const Referent*, Ref<Object>> container_magic;
  // To release it may free other containers, so that is left to the caller.
  Ref<Object> take_magic(const Referent& container) {
    const auto found = container_magic.find(&container);
    if (found == container_magic.end()) return nullptr;
    Ref<Object> magic = std::move(found->second);
    container_magic.erase(found);
    return magic;
  }
  boost::unordered_flat_map<const Referent*, Ref<Extension>> extensions;
  // A cache in front of that. An entry is null, or some referent's that has not been freed.
  Extension*& recent_extension(const Referent& extended) {
    return recent_extensions[reinterpret_cast<std::uintptr_t>(&extended) / alignof(Referent) %
                             recent_extensions.size()];
  }
  std::array<Extension*, 256> recent_extensions{};
  // Takes over a block that a hash with LentSlots has outgrown.
  void (*keep_block)(Hash& hash, void* block, std::size_t size) = nullptr;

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
