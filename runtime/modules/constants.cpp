// Defines a module's constants, and an AUTOLOAD that explains those that it does not have.
#include "runtime/modules/constants.hpp"

#include "vm/value/stash.hpp"

namespace skein {
namespace {

// The sub's data is the list of missing names, with a space before and after each.
void refuse_constant(Call& call) {
  Stash& package = *call.code.package;
  const std::string module = package.name->to_utf8();
  std::string name = to_utf8(package.glob("AUTOLOAD").body->scalar);
  name.erase(0, name.rfind(':') + 1);
  const Site& site = current_site();
  const std::string place = " at " + site.file->to_utf8() + " line " + std::to_string(site.line) + "\n";
  if (call.data().as_string().view().find(" " + name + " ") == std::string_view::npos)
    fail(name + " is not a valid " + module + " macro" + place);
  fail("Your vendor has not defined " + module + " macro " + name + ", used" + place);
}

}  // namespace

void define_system_constants(Package& package, std::span<const SystemConstant> constants, std::string_view missing) {
  for (const SystemConstant& constant : constants) package.constant(constant.name, constant.value);
  package.define_native("AUTOLOAD", refuse_constant, Native::Arguments::Copied, " " + std::string(missing) + " ");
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
