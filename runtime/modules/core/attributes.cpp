// The compiled half of `attributes`, which knows the attributes that perl itself defines.
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/core/scalar_util.hpp"
#include "runtime/modules/registry.hpp"

namespace skein {
namespace {

// The Perl half warns of what is passed on to it with a built-in name, and gives the rest to the package's handler.
enum class Outcome : std::uint8_t { Applied, PassedOn };

void set_prototype(Code& code, std::string_view text) {
  const Ref<String> prototype = String::from_utf8(text);
  const std::string name = code.name ? code.name->to_utf8() : "__ANON__";
  if (text.find_first_not_of("$@%*;[]&\\_+ \t\n") != std::string_view::npos)
    warn(Warning::Illegalproto, "Illegal character in prototype for " + name + " : " + std::string(text));
  if (code.is_defined() || code.prototype) warn_if_prototypes_differ(code, prototype.get(), code.full_name());
  code.prototype = prototype;
}

Outcome apply_to_sub(Code& code, std::string_view attribute) {
  constexpr std::string_view prototype = "prototype(";
  if (attribute.starts_with(prototype)) {
    if (!attribute.ends_with(')')) fail("Unterminated attribute parameter in attribute list");
    set_prototype(code, attribute.substr(prototype.size(), attribute.size() - prototype.size() - 1));
    return Outcome::Applied;
  }
  const bool is_set = !attribute.starts_with('-');
  const std::string_view name = attribute.substr(is_set ? 0 : 1);
  if (name == "method") {
    code.is_method = is_set;
    return Outcome::Applied;
  }
  if (name == "lvalue") {
    const bool is_compiled = code.is_defined() && code.routine->form == Routine::Form::Compiled;
    return std::exchange(code.is_lvalue, is_set) != is_set && is_compiled ? Outcome::PassedOn : Outcome::Applied;
  }
  return attribute == "-const" ? Outcome::Applied : Outcome::PassedOn;
}

Outcome apply_to_variable(std::string_view attribute) {
  if (attribute == "-shared") fail("A variable may not be unshared");
  return attribute == "shared" ? Outcome::Applied : Outcome::PassedOn;  // As in a perl without threads.
}

const Value& reference_argument(const Call& call) {
  expect_arguments(call, 1, call[0].is_reference() ? 1 : 0, "$reference");
  return call[0];
}

}  // namespace

void boot_attributes() {
  Package attributes("attributes");
  attributes.define("_modify_attrs", [](Call& call) {
    expect_arguments(call, 1, call[0].is_reference() ? binding::unlimited : 0, "@attributes");
    for (const Value& attribute : call.arguments.subspan(1)) {
      const std::string text = to_utf8(attribute);
      const Outcome outcome =
          call[0].is(Tag::CodeRef) ? apply_to_sub(call[0].as<Code>(), text) : apply_to_variable(text);
      if (outcome == Outcome::PassedOn) call.results.push(attribute);
    }
  });
  attributes.define("_fetch_attrs", "$", [](Call& call) {
    if (!reference_argument(call).is(Tag::CodeRef)) return;
    if (call[0].as<Code>().is_lvalue) call.results.push("lvalue");
    if (call[0].as<Code>().is_method) call.results.push("method");
  });
  attributes.define("_guess_stash", "$", [](Call& call) {
    const Value& reference = reference_argument(call);
    const Stash* package = reference.blessed();
    if (!package && reference.is(Tag::CodeRef)) package = reference.as<Code>().package;
    if (!package && reference.is(Tag::GlobRef)) package = reference.as<Glob>().home;
    return package ? Value(package->name) : Value();
  });
  attributes.define("reftype", "$", [](Call& call) {
    expect_arguments(call, 1, "$reference");
    return reference_type_name(call[0]);
  });
}

}  // namespace skein
