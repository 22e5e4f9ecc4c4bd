// The methods that every class has: isa, can and DOES. VERSION is in version.cpp.
#include "runtime/modules/core/core_packages.hpp"
#include "vm/object/array.hpp"
#include "vm/object/io.hpp"
#include "vm/release/release.hpp"
#include "vm/semantics/methods.hpp"

namespace skein {
namespace {

bool is_empty(const Value& value) { return !value.is_defined() || (value.is_string() && !value.as_string().size()); }

// Where a method call on `invocant` would start to search. Null if the call would fail without searching.
Stash* class_for_methods(const Value& invocant) {
  if (Stash* object_class = invocant.blessed()) return object_class;
  if (const Glob* handle = handle_invocant(invocant)) return handle->body->io->blessed_into;
  if (invocant.is_reference()) return nullptr;
  Stash* package = machine().find_stash(*to_string(invocant));
  return package ? package : &machine().stash("UNIVERSAL");
}

bool derives_from(const Value& invocant, String& wanted) {
  if (invocant.is_reference() && reference_type(invocant.referent()) == wanted.view()) return true;
  if (invocant.is_reference() && !invocant.blessed()) return false;
  Stash* start = invocant.is_reference() ? invocant.blessed() : machine().find_stash(*to_string(invocant));
  return (start && start->isa(wanted)) || machine().stash("UNIVERSAL").isa(wanted);
}

Code* find_named_method(Stash& start, String& name) {
  const MethodQuery query(&start, name);
  return query.find(*query.method);
}

void import_nothing(Call& call) {
  if (call.size() < 2) return;
  const std::string package = to_utf8(call[0]);
  if (package == "UNIVERSAL") fail("UNIVERSAL does not export anything");
  if (package == "_charnames") return;  // charnames.pm calls it so.
  const bool is_older = is_in_force(Change::ImportIsUndefined);
  warn(is_older ? Warning::DeprecatedMissingImport : Warning::MissingImport,
       std::string("Attempt to call ") + (is_older ? "undefined " : "missing ") + call.code.name->to_utf8() +
           " method with arguments (\"" + to_utf8(call[1]) + (call.size() > 2 ? "\" ..." : "\"") + ") via package \"" +
           package + "\" (Perhaps you forgot to load the package?)");
}

// Handles are objects of this class, and inherit from these before any of them is loaded.
void declare_handle_classes() {
  for (const char* parent : {"IO::Handle", "IO::Seekable", "Exporter"})
    machine().glob("IO::File::ISA").array().push(machine().stash(parent).name);
}

}  // namespace

void install_universal() {
  declare_handle_classes();
  Package universal("UNIVERSAL");
  if (is_in_force(Change::ImportIsUniversal))
    for (const char* name : {"import", "unimport"}) universal.define_native(name, import_nothing);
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
