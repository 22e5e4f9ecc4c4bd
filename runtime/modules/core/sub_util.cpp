// Sub::Util, and its forerunner Sub::Name.
#include "runtime/modules/core/scalar_util.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

Code& code_argument(const Value& value) {
  if (value.is(Tag::CodeRef)) return value.as<Code>();
  if (value.is_reference() || !value.is_defined()) fail("Not a subroutine reference");
  const Glob* glob =
      value.is(Tag::Glob) ? &value.as<Glob>() : machine().find_glob(to_utf8(value), current_site().package);
  if (!glob || !glob->code()) fail("Undefined subroutine " + to_utf8(value));
  return *glob->code();
}

void rename(Code& code, std::string name) {
  for (std::size_t quote = name.find('\''); quote != std::string::npos; quote = name.find('\'', quote))
    name.replace(quote, 1, "::");
  const std::size_t separator = name.rfind("::");
  const bool is_qualified = separator != std::string::npos;
  code.package = is_qualified ? &machine().stash(name.substr(0, separator)) : current_site().package;
  code.name = String::from_utf8(is_qualified ? name.substr(separator + 2) : name);
  code.is_lexical = false;
}

Value named(const String& name, const Value& sub) {
  Code& code = code_argument(sub);
  rename(code, name.to_utf8());
  return Value::reference(code);
}

}  // namespace

void boot_sub_name() {
  Package("Sub::Name").define("subname", [](const Ref<String>& name, const Value& sub) { return named(*name, sub); });
}

void define_sub_util() {
  Package util("Sub::Util");
  util.define("subname", [](const Value& code) {
    if (!code.is(Tag::CodeRef)) fail("Not a subroutine reference");
    return String::from_utf8(code.as<Code>().full_name());
  });
  util.define("set_subname", [](const Ref<String>& name, const Value& sub) { return named(*name, sub); });
  util.define("set_prototype", [](const Value& prototype, const Value& code) {
    if (!code.is_reference()) fail("set_prototype: not a reference");
    if (!code.is(Tag::CodeRef)) fail("set_prototype: not a subroutine reference");
    code.as<Code>().prototype = prototype.is_defined() ? to_string(prototype) : nullptr;
    return code;
  });
}

}  // namespace skein
