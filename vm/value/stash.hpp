// A package: a hash from names to globs, and what method calls have learnt about it as a class.
// Whatever is cached is good for one Machine::method_generation, which any change to a sub or an @ISA advances.
#pragma once

#include <memory>
#include <vector>

#include "vm/value/glob.hpp"
#include "vm/value/hash.hpp"

namespace skein {

struct OverloadTable;

enum class MethodOrder : std::uint8_t { DepthFirst, C3 };

class Stash : public Hash {
 public:
  explicit Stash(Ref<String> package_name);
  ~Stash();

  // An entry that is not a glob (`constant` stores plain references) becomes one here.
  Glob* find_glob(String& key);
  Glob* find_glob(std::string_view utf8_name);
  Glob& glob(String& key);
  Glob& glob(std::string_view utf8_name);

  // The names of this class and its ancestors, in the order that methods are searched. Fails on a cycle.
  const std::vector<Ref<String>>& linear_isa();
  std::vector<Ref<String>> linearize(MethodOrder wanted, int depth = 0);
  bool isa(String& class_name);

  // Searches the ancestors and UNIVERSAL, but not AUTOLOAD. Null if there is no such method.
  Code* find_method(String& method);
  Code* find_method(std::string_view utf8_name);
  Code* find_super_method(String& method);
  // DESTROY, or the AUTOLOAD that stands in for it; null if objects of this class need no destruction.
  Code* destructor();
  bool is_known_to_lack_destructor() const;  // Searches nothing, so it cannot fail.
  // Null if the class overloads nothing. See exec/overload.hpp.
  const OverloadTable* overloads();

  const Ref<String> name;
  MethodOrder order = MethodOrder::DepthFirst;  // After changing it, call Machine::methods_changed.

 private:
  void refresh();
  Code* search(String& method, std::size_t skipped_classes);

  std::uint32_t generation_ = 0;
  std::vector<Ref<String>> linear_isa_;  // Empty until asked for.
  Ref<Hash> methods_;                    // A code reference, or undef for a known miss.
  Code* destructor_ = nullptr;
  Ref<OverloadTable> overloads_;
  bool knows_destructor_ = false;
  bool knows_overloads_ = false;
};

}  // namespace skein
