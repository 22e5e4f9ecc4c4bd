// Defines a module's constants, and an AUTOLOAD that explains those that it does not have.
#include "runtime/modules/constants.hpp"

#include "vm/object/stash.hpp"

namespace skein {
namespace {

// The sub's data is the list of missing names, with a space before and after each.
[[noreturn]] void refuse(const Call& call, const std::string& name, const Site& site) {
  const std::string module = call.code.package->name->to_utf8();
  const std::string place = " at " + site.file->to_utf8() + " line " + std::to_string(site.line) + "\n";
  if (call.data().as_string().view().find(" " + name + " ") == std::string_view::npos)
    fail(name + " is not a valid " + module + " macro" + place);
  fail("Your vendor has not defined " + module + " macro " + name + ", used" + place);
}

void refuse_autoloaded(Call& call) {
  const std::string name = to_utf8(call.code.package->glob("AUTOLOAD").body->scalar);
  refuse(call, name.substr(name.rfind(':') + 1), current_site());
}

// Called by the module's own AUTOLOAD, whose caller is the one to blame.
void refuse_named(Call& call) {
  const Site* user = caller_at(0).site;
  refuse(call, to_utf8(call[0]), user ? *user : current_site());
}

// A bare reference in the stash stands for a constant sub, and becomes one only if it is used.
void define_lazily(Package& package, const SystemConstant& constant) {
  Value& entry = package.stash().slot(constant.name);
  if (entry.is_defined()) package.constant(constant.name, constant.value);
  else entry = Value::reference(*Scalar::make_read_only(constant.value));
}

}  // namespace

void define_system_constants(Package& package, std::span<const SystemConstant> constants, std::string_view missing) {
  for (const SystemConstant& constant : constants) define_lazily(package, constant);
  const Value names = " " + std::string(missing) + " ";
  if (const Code* own = package.stash().glob("AUTOLOAD").code(); own && own->is_defined())
    package.define_native("constant", refuse_named, Native::Arguments::Copied, names);
  else package.define_native("AUTOLOAD", refuse_autoloaded, Native::Arguments::Copied, names);
  while (!missing.empty()) {
    const std::string_view name = missing.substr(0, missing.find(' '));
    missing.remove_prefix(std::min(name.size() + 1, missing.size()));
    const Ref<Code> declaration = Code::make();
    declaration->package = &package.stash();
    declaration->name = String::make(name);
    declaration->prototype = String::make("");
    package.stash().glob(name).set_code(declaration);
  }
}

}  // namespace skein
