#include "vm/exec/dynamic_variables.hpp"

#include <algorithm>

#include "vm/exec/binding.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

// Asking a continuation may run Perl, so each is held meanwhile.
template <class Visit>
void walk_back(const Visit& is_last_wanted) {
  for (Ref<Continuation> link = thread_state().interpreter->continuation(); link; link = link->back())
    if (is_last_wanted(*link)) return;
}

Value find_dynamic_variable(const std::string& name) {
  Value found;
  walk_back([&](Continuation& link) {
    for (auto& [declared, reference] : link.dynamic_variables())
      if (declared == name && !found.is_defined()) found = std::move(reference);
    return found.is_defined();
  });
  if (!found.is_defined()) fail("Dynamic variable " + name + " is not declared in any caller");
  return found;
}

}  // namespace

Scope Continuation::dynamic_variables() {
  Scope scope = lexical();
  std::erase_if(scope, [](const auto& entry) { return !is_dynamic_name(entry.first); });
  return scope;
}

Scope visible_dynamic_variables() {
  Scope visible;
  walk_back([&](Continuation& link) {
    for (auto& entry : link.dynamic_variables())
      if (std::ranges::none_of(visible, [&](const auto& nearer) { return nearer.first == entry.first; }))
        visible.push_back(std::move(entry));
    return false;
  });
  return visible;
}

void install_dynamic_variables() {
  Package builtins = Package::builtins();
  builtins.define("$*", [](const Value& name) { return find_dynamic_variable(to_utf8(name)); });
  builtins.define("my *", [](Ref<String> name) { return Value::reference(*Glob::make(current_site().package, name)); });
}

}  // namespace skein
