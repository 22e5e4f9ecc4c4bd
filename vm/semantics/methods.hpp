// The steps of a method call's search, for the call op and for UNIVERSAL::can. call.hpp has the whole of it.
#pragma once

#include "vm/object/stash.hpp"

namespace skein {

// The glob of the handle that a plain invocant is, refers to or names; or null. A handle hides a class of its name.
Glob* handle_invocant(const Value& invocant);

// What resolve_method gives, or else would fail with.
struct FoundMethod {
  Ref<Code> code;
  std::string complaint{};
};
FoundMethod look_for_method(const Value& invocant, String& name);

// A method's name may say where to search: Other::name, SUPER::name or Other::SUPER::name.
struct MethodQuery {
  // `start` is the invocant's class, or null if that has no package.
  MethodQuery(Stash* start, String& spelled);
  Code* find(String& wanted) const;

  Stash* package;  // Null if it does not exist, and only UNIVERSAL is searched.
  Ref<String> method;
  std::string qualifier;  // Empty if the name has none.
  bool is_super = false;
};

}  // namespace skein
