// Finding the sub that a method call runs, when the call site's cache does not know.
#include "vm/semantics/methods.hpp"

#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/io.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein {
namespace {

// Why something that is neither an object nor a handle has no methods. Null if it may be the name of a class.
const char* lack_of_class(const Value& invocant) {
  if (!invocant.is_defined()) return "on an undefined value";
  if (invocant.is_reference()) return "on unblessed reference";
  return to_string(invocant)->size() == 0 || invocant.is(Tag::Glob) ? "without a package or object reference" : nullptr;
}

// Null unless it is an object or a handle.
Stash* class_of(const Value& invocant) {
  if (Stash* package = invocant.blessed()) return package;
  const Glob* handle = handle_invocant(invocant);
  return !handle ? nullptr : handle->blessed_into ? handle->blessed_into : handle->body->io->blessed_into;
}

// A method that is only declared is its own package's to autoload.
Ref<Code> stand_in_for(Code& declared) {
  const Ref<Code> held = declared;
  if (const Ref<String> name = declared.name; declared.package && name)
    if (Code* loader = autoload(declared.package->find_method("AUTOLOAD"), declared.package->name->to_utf8(), *name))
      return loader;
  return to_code(Value::reference(declared));
}

}  // namespace

Glob* handle_invocant(const Value& invocant) {
  const Value& target = invocant.is(Tag::ScalarRef) ? invocant.as<Scalar>().value : invocant;
  Glob* glob = target.is(Tag::Glob) || invocant.is(Tag::GlobRef) ? &target.as<Glob>() : nullptr;
  if (invocant.is_string() && invocant.as_string().size() > 0) {
    // Looking at an entry that is not a glob would make it one.
    const std::string name = invocant.as_string().to_utf8();
    const Value* entry = current_site().package->find(invocant.as_string());
    if (!entry || peek(*entry).is(Tag::Glob)) glob = machine().find_glob(name, current_site().package);
  }
  return glob && glob->body->io ? glob : nullptr;
}

MethodQuery::MethodQuery(Stash* start, String& spelled) : package(start), method(spelled) {
  if (spelled.view().find_first_of(":'") == std::string_view::npos) return;
  const std::string name = spelled.to_utf8();
  std::size_t qualifier_end = std::string::npos, own_start = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] != '\'' && name.compare(at, 2, "::") != 0) continue;
    qualifier_end = at;
    at += name[at] == ':';
    own_start = at + 1;
  }
  if (qualifier_end == std::string::npos) return;
  method = String::from_utf8(name.substr(own_start));
  qualifier = name.substr(0, qualifier_end);
  constexpr std::string_view super = "::SUPER";
  if (qualifier == "SUPER") {
    package = current_site().package;
    qualifier = package->name->to_utf8() + std::string(super);
  } else {
    const std::size_t suffix = qualifier.ends_with(super) ? super.size() : 0;
    package = machine().find_stash(std::string_view(qualifier).substr(0, qualifier.size() - suffix));
  }
  is_super = package && qualifier.ends_with(super);
}

Code* MethodQuery::find(String& wanted) const {
  if (!package) return machine().stash("UNIVERSAL").find_method(wanted);
  return is_super ? package->find_super_method(wanted) : package->find_method(wanted);
}

FoundMethod look_for_method(const Value& invocant, String& name) {
  Stash* own_class = class_of(invocant);
  if (const char* lack = own_class ? nullptr : lack_of_class(invocant))
    return {nullptr, "Can't call method \"" + name.to_utf8() + "\" " + lack};
  const MethodQuery query(own_class ? own_class : machine().find_stash(*to_string(invocant)), name);
  if (Code* found = query.find(*query.method)) return {found->is_defined() ? Ref<Code>(found) : stand_in_for(*found)};
  const std::string method = query.method->to_utf8();
  if (method == "import" || method == "unimport")
    return {Code::make(make<Native>([](Call&) {}, Native::Arguments::Copied))};

  if (query.package && query.package->is_nameless())
    return {nullptr, "Can't use anonymous symbol table for method lookup"};
  const std::string class_name = query.package             ? query.package->name->to_utf8()
                                 : query.qualifier.empty() ? to_utf8(invocant)
                                                           : query.qualifier;
  if (Code* loader =
          autoload(query.find(*String::make("AUTOLOAD")), query.is_super ? query.qualifier : class_name, *query.method))
    return {loader};
  if (class_name == "IO::File" && !machine().glob("INC").hash().find("IO/File.pm")) {
    require_module("IO::File");
    if (Code* found = query.find(*query.method)) return {to_code(Value::reference(*found))};
  }
  return {nullptr, "Can't locate object method \"" + method + "\" via package \"" + class_name + "\"" +
                       (query.package ? "" : " (perhaps you forgot to load \"" + class_name + "\"?)")};
}

Ref<Code> resolve_method(const Value& invocant, String& name) {
  FoundMethod found = look_for_method(invocant, name);
  if (!found.code) fail(found.complaint);
  return std::move(found.code);
}

}  // namespace skein
