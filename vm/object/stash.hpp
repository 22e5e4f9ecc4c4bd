// A package: a hash from names to globs, and what method calls have learnt about it as a class.
// Whatever is cached is good while its stamp holds: see dependencies.hpp.
//
// Its globs in other packages and its objects count it. Compiled code and names point to it without, so when the count
// reaches zero it is emptied, and the shell stays until its Machine goes.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "vm/object/dependencies.hpp"
#include "vm/object/glob.hpp"
#include "vm/object/hash.hpp"

namespace skein {

struct OverloadTable;

enum class MethodOrder : std::uint8_t { DepthFirst, C3 };

// A class and its ancestors, in the order that methods are searched.
struct Ancestor {
  Ref<String> name;
  Stash* package;  // Null if an @ISA names a package that does not exist.
};
using Lineage = std::vector<Ancestor>;

class Stash : public Hash {
 public:
  explicit Stash(Ref<String> package_name);
  ~Stash();

  void discard_contents();

  // An entry that is not a glob (`constant` stores plain references) becomes one here.
  Glob* find_glob(String& key);
  Glob* find_glob(std::string_view utf8_name);
  Glob& glob(String& key);
  Glob& glob(std::string_view utf8_name);
  // Call it when an entry is added, replaced or removed other than through its glob.
  void entry_changed(const String& key);

  // `undef %Name::` leaves a package called __ANON__ until it is next looked up by name.
  void forget_name();
  void take_name(Ref<String> new_name);
  bool is_nameless() const { return is_nameless_; }
  // A name that leads to it now: its own, unless it has been moved. Null if it has been deleted.
  Ref<String> effective_name();

  // These fail on a cycle. The result lasts until Perl next runs.
  const Lineage& lineage(MethodOrder wanted, int depth = 0);
  const Lineage& lineage() { return lineage(order); }
  std::vector<Ref<String>> linear_isa();
  bool isa(String& class_name);

  // Searches the ancestors and UNIVERSAL, but not AUTOLOAD. Null if there is no such method.
  Code* find_method(String& method);
  Code* find_method(std::string_view utf8_name);
  Code* find_super_method(String& method);
  // DESTROY, or the AUTOLOAD that stands in for it; null if objects of this class need no destruction.
  Code* destructor();
  bool is_known_to_lack_destructor() const;  // Searches nothing, so it cannot fail.
  // Null if the class overloads nothing. See overload.hpp.
  const OverloadTable* overloads();
  bool is_known_to_lack_overloads(const Dependencies& dependencies) const {
    return dependencies.holds(stamp_) && knows_overloads_ && !overloads_;
  }
  // Sets OverloadsDeref on the objects that were blessed before the class had such a method.
  void update_objects();

  Ref<String> name;                             // What `ref` and __PACKAGE__ give. Never null.
  MethodOrder order = MethodOrder::DepthFirst;  // After changing it, call Dependencies::classes_changed.
  std::uint32_t revision = 1;                   // Counts the changes to its own subs and @ISA.
  Ref<Class> definition;                        // Null unless `class` has declared it.
  bool has_plain_objects = false;               // Some may lack OverloadsDeref.

 private:
  friend struct FieldOffsets;
  void refresh();
  Code* search(String& method, std::size_t skipped_classes);

  Dependencies::Stamp stamp_;
  std::array<Lineage, 2> lineages_;  // By MethodOrder. Empty until asked for.
  Ref<Hash> methods_;                // The address of a Code, or zero for a known miss. The globs own them.
  Code* destructor_ = nullptr;
  Ref<OverloadTable> overloads_;
  bool knows_destructor_ = false;
  bool knows_overloads_ = false;
  bool is_nameless_ = false;
};

// Call it after changing a glob's sub.
void note_sub_change(const Glob& glob);

// A package has been moved or deleted.
void packages_changed();

// Makes `parents` the @ISA of `heir`, as far as the caches are concerned.
void watch_parents(Array& parents, Stash& heir);
// Call it after changing an array that is Watched. Fails if that has made a hierarchy circular or inconsistent.
void parents_changed(Array& parents);
void forget_parents(const Array& parents);  // It is being freed.

}  // namespace skein
