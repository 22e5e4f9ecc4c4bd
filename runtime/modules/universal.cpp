// The methods that every class has: isa, can and DOES. VERSION is in version.cpp.
#include "runtime/modules/core_packages.hpp"
#include "vm/value/io.hpp"

namespace skein {
namespace {

bool is_empty(const Value& value) { return !value.is_defined() || (value.is_string() && !value.as_string().size()); }

Stash* class_of_handle(Glob& glob) { return glob.body->io ? glob.body->io->blessed_into : nullptr; }

// Where a method call on `invocant` would start to search. Null if the call would fail without searching.
Stash* class_for_methods(const Value& invocant) {
  if (Stash* object_class = invocant.blessed()) return object_class;
  if (invocant.is(Tag::Glob) || invocant.is(Tag::GlobRef)) return class_of_handle(invocant.as<Glob>());
  if (invocant.is_reference()) {
    const Value* target = invocant.is(Tag::ScalarRef) ? &invocant.as<Scalar>().value : nullptr;
    return target && target->is(Tag::Glob) ? class_of_handle(target->as<Glob>()) : nullptr;
  }
  const Ref<String> name = to_string(invocant);
  if (Stash* package = machine().find_stash(*name)) return package;
  Glob* handle = machine().find_glob(name->to_utf8(), current_site().package);
  if (Stash* handle_class = handle ? class_of_handle(*handle) : nullptr) return handle_class;
  return &machine().stash("UNIVERSAL");
}

bool derives_from(const Value& invocant, String& wanted) {
  if (invocant.is_reference() && reference_type(invocant.referent()) == wanted.view()) return true;
  if (invocant.is_reference() && !invocant.blessed()) return false;
  Stash* start = invocant.is_reference() ? invocant.blessed() : machine().find_stash(*to_string(invocant));
  return (start && start->isa(wanted)) || machine().stash("UNIVERSAL").isa(wanted);
}

// The name may say where to start: "Other::method", "SUPER::method" or "Other::SUPER::method".
Code* find_named_method(Stash& start, String& name) {
  const std::string_view text = name.view();
  const std::size_t last = text.find_last_of(":'");
  const bool has_colons = last != std::string_view::npos && last > 0 && text.substr(last - 1, 2) == "::";
  if (last == std::string_view::npos || (text[last] == ':' && !has_colons)) return start.find_method(name);

  const Ref<String> method = String::make(text.substr(last + 1), name.encoding());
  std::string_view qualifier = text.substr(0, has_colons ? last - 1 : last);
  if (qualifier == "SUPER") return current_site().package->find_super_method(*method);
  constexpr std::string_view super = "::SUPER";
  const bool is_super = qualifier.ends_with(super);
  if (is_super) qualifier.remove_suffix(super.size());
  Stash* package = machine().find_stash(*String::make(qualifier, name.encoding()));
  if (!package) return machine().stash("UNIVERSAL").find_method(*method);
  return is_super ? package->find_super_method(*method) : package->find_method(*method);
}

}  // namespace

void install_universal() {
  Package universal("UNIVERSAL");
  universal.define("isa", [](Call& call) {
    expect_arguments(call, 2, "reference, kind");
    call.give(is_empty(call[0]) ? Value() : Value(derives_from(call[0], *to_string(call[1]))));
  });
  universal.define("can", [](Call& call) {
    expect_arguments(call, 2, "object-ref, method");
    Stash* start = is_empty(call[0]) ? nullptr : class_for_methods(call[0]);
    Code* method = start ? find_named_method(*start, *to_string(call[1])) : nullptr;
    call.give(method ? Value::reference(*method) : Value());
  });
  universal.define("DOES", [](Call& call) {
    if (call.size() != 2) fail("Usage: invocant->DOES(kind)");
    const Value& invocant = call[0];
    if (invocant.is_reference() && !invocant.blessed()) fail("Can't call method \"DOES\" on unblessed reference");
    if (is_empty(invocant)) return call.give(false);
    const Ref<String> own_name = invocant.blessed() ? invocant.blessed()->name : to_string(invocant);
    call.give(equal(own_name->text(), Text(call[1])) || truth(call_method("isa", {invocant, call[1]})));
  });
}

}  // namespace skein
