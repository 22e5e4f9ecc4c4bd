// Finding the sub that a method call runs, when the call site's cache does not know.
#include "vm/exec/call.hpp"
#include "vm/exec/dereference.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/value/convert.hpp"
#include "vm/value/io.hpp"

namespace skein {
namespace {

[[noreturn]] void fail_call(const String& method, std::string_view why) {
  fail("Can't call method \"" + method.to_utf8() + "\" " + std::string(why));
}

// Null for a class name that has no package.
Stash* class_of(const Value& invocant, const String& method) {
  if (Stash* package = invocant.blessed()) return package;
  if (!invocant.is_defined()) fail_call(method, "on an undefined value");
  const Value& target = invocant.is(Tag::ScalarRef) ? invocant.as<Scalar>().value : invocant;
  if (target.is(Tag::Glob) || invocant.is(Tag::GlobRef)) {
    if (const Ref<Io>& io = target.as<Glob>().body->io) return io->blessed_into;
    fail_call(method, invocant.is_reference() ? "on unblessed reference" : "without a package or object reference");
  }
  if (invocant.is_reference()) fail_call(method, "on unblessed reference");
  const Ref<String> name = to_string(invocant);
  if (name->size() == 0) fail_call(method, "without a package or object reference");
  if (Stash* package = machine().find_stash(*name)) return package;
  const Glob* handle = machine().find_glob(name->to_utf8(), current_site().package);
  return handle && handle->body->io ? handle->body->io->blessed_into : nullptr;
}

}  // namespace

Ref<Code> resolve_method(const Value& invocant, String& name) {
  Stash* package = class_of(invocant, name);
  if (Code* found = package ? package->find_method(name) : nullptr; found && found->is_defined()) return found;

  // The name may say where to look: Other::name, SUPER::name or Other::SUPER::name.
  std::string own = name.to_utf8(), class_name = package ? package->name->to_utf8() : to_utf8(invocant);
  bool is_super = false;
  if (const std::size_t separator = own.rfind("::"); separator != std::string::npos) {
    class_name = own.substr(0, separator);
    own.erase(0, separator + 2);
    is_super = class_name == "SUPER" || class_name.ends_with("::SUPER");
    package = class_name == "SUPER" ? current_site().package
                                    : machine().find_stash(class_name.substr(0, separator - (is_super ? 7 : 0)));
    if (class_name == "SUPER") class_name = package->name->to_utf8() + "::SUPER";
  }
  Stash& searched = package ? *package : machine().stash("UNIVERSAL");
  const auto find = [&](String& method) {
    return is_super ? searched.find_super_method(method) : searched.find_method(method);
  };
  const Ref<String> method = String::from_utf8(own);
  Code* found = find(*method);
  if (found && found->is_defined()) return found;
  if (found && found->package && found->name) {  // Only declared: it is its own package's to autoload.
    if (Code* loader = autoload(found->package->find_method("AUTOLOAD"), found->package->name->to_utf8(), *found->name))
      return loader;
    return to_code(Value::reference(*found));
  }
  if (own == "import" || own == "unimport") return Code::make(make<Native>([](Call&) {}, Native::Arguments::Copied));
  if (Code* loader = autoload(find(*String::make("AUTOLOAD")), class_name, *method)) return loader;
  if (class_name == "IO::File" && !machine().glob("INC").hash().find("IO/File.pm")) {
    require_module("IO::File");
    return resolve_method(invocant, name);
  }
  if (is_super && package) class_name = package->name->to_utf8();
  fail("Can't locate object method \"" + own + "\" via package \"" + class_name + "\"" +
       (package ? "" : " (perhaps you forgot to load \"" + class_name + "\"?)"));
}

}  // namespace skein
