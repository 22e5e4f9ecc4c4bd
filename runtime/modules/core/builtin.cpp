// The functions of `builtin`, which `use builtin` makes into lexical subs.
#include <cmath>

#include <charconv>
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/core/scalar_util.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/object/containers.hpp"
#include "vm/release/release.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

Code* function_named(std::string_view name) {
  const Glob* glob = name == "import" ? nullptr : machine().stash("builtin").find_glob(name);
  return glob ? glob->code() : nullptr;
}

void import_function(const std::string& name) {
  Code* function = function_named(name);
  if (!function) fail("'" + name + "' is not recognised as a builtin function");
  machine().compiler.declare_lexical("&" + name, Value::reference(*function));
}

// ":5.40"
void import_bundle(const std::string& name) {
  constexpr unsigned first_minor = 39;
  unsigned minor = 0;
  const char* end = name.data() + name.size();
  if (!name.starts_with(":5.") || std::from_chars(name.data() + 3, end, minor).ptr != end)
    fail("Invalid version bundle \"" + name + "\"");
  if (minor < first_minor || minor > newest_minor)
    fail("Builtin version bundle \"" + name + "\" is not supported by Perl " + library_version.text().substr(1));
#define BUILTIN_FUNCTION(function, stable_since) \
  if (!is_experimental_builtin(#function, minor)) import_function(#function);
#include "vm/release/releases.def"
}

void import_functions(Values names) {
  if (!thread_variables().compiling) fail("builtin::import can only be called at compile time");
  for (const Value& value : names) {
    const std::string name = to_utf8(value);
    name.starts_with(':') ? import_bundle(name) : import_function(name);
  }
}

void export_lexically(Values pairs) {
  if (!thread_variables().compiling) fail("export_lexically can only be called at compile time");
  if (pairs.size() % 2) fail("Odd number of elements in export_lexically");
  for (std::size_t index = 0; index < pairs.size(); index += 2) {
    std::string name = to_utf8(pairs[index]);
    if (name.find_first_of("$@%&") != 0) name.insert(0, "&");
    const Value& reference = pairs[index + 1];
    if (!reference.is_reference()) fail("Expected a reference in export_lexically");
    const auto [tag, type] = name[0] == '$'   ? std::pair(Tag::ScalarRef, "a SCALAR")
                             : name[0] == '@' ? std::pair(Tag::ArrayRef, "an ARRAY")
                             : name[0] == '%' ? std::pair(Tag::HashRef, "a HASH")
                                              : std::pair(Tag::CodeRef, "a CODE");
    if (!reference.is(tag)) fail(std::string("Expected ") + type + " reference in export_lexically");
    machine().compiler.declare_lexical(name, reference);
  }
}

Value load_module(const Value& name) {
  if (!name.is_defined() || name.is_reference()) fail("Usage: builtin::load_module(defined string)");
  require_module(to_utf8(name));
  return name;
}

bool is_space_at(TextView text, std::size_t at) { return unicode::is_space(next_character(text, at)); }

TextView trimmed(TextView text) {
  while (!text.bytes.empty() && is_space_at(text, 0))
    text.bytes.remove_prefix(text.is_utf8() ? std::min(utf8::sequence_size(text.bytes[0]), text.bytes.size()) : 1);
  while (!text.bytes.empty()) {
    std::size_t last = text.bytes.size() - 1;
    while (text.is_utf8() && last > 0 && utf8::is_continuation(text.bytes[last])) --last;
    if (!is_space_at(text, last)) break;
    text.bytes = text.bytes.substr(0, last);
  }
  return text;
}

void indexed(Call& call) {
  if (call.want == Want::Void) return warn(Warning::Void, "Useless use of builtin::indexed in void context");
  if (call.want == Want::Scalar) {
    warn(Warning::Scalar, "Useless use of builtin::indexed in scalar context");
    return call.give(2 * call.size());
  }
  call.results.reserve_more(2 * call.size());
  for (std::size_t index = 0; index < call.size(); ++index) {
    call.results.push(index);
    call.results.push(call[index]);
  }
}

void warn_and_call(Call& call) {
  if (is_experimental_builtin(call.code.name->view(), current_site().pragmas.version))
    warn(Warning::ExperimentalBuiltin, "Built-in function '" + call.code.full_name() + "' is experimental");
  call.results = skein::call(call.data().as<Code>(), call.arguments, call.want);
}

// Puts a sub that warns in the place of each experimental function. The parser, which warns just once, calls the
// function itself.
void mark_experimental(Package& builtin) {
  List globs;
  copy_elements(builtin.stash(), HashPart::Values, globs);
  for (const Value& glob : globs) {
    const Ref<Code> function = glob.as<Glob>().code();
    if (!is_experimental_builtin(function->name->view())) continue;
    Code& wrapper = builtin.define_native(function->name->view(), warn_and_call, Native::Arguments::Aliased,
                                          Value::reference(*function));
    wrapper.prototype = function->prototype;
  }
}

}  // namespace

void install_builtin() {
  Package builtin("builtin");

  builtin.define("is_bool", "$", [](const Value& value) { return value.is(Tag::Bool); });
  builtin.define("weaken", "$", [](Scalar& variable) { weaken_variable(variable); });
  builtin.define("unweaken", "$", [](Scalar& variable) { unweaken_variable(variable); });
  builtin.define("is_weak", "$", [](Scalar& variable) { return variable.has(Referent::Weak); });
  builtin.define("blessed", "$", [](const Value& value) { return blessed_name(value); });
  builtin.define("refaddr", "$", [](const Value& value) { return reference_address(value); });
  builtin.define("reftype", "$", [](const Value& value) { return reference_type_name(value); });
  builtin.define("created_as_string", "$", [](const Value& value) { return value.is_string() || value.is(Tag::Dual); });
  builtin.define("created_as_number", "$", [](const Value& value) { return value.is_number(); });
  builtin.define("ceil", "$", [](double number) { return std::ceil(number); });
  builtin.define("floor", "$", [](double number) { return std::floor(number); });
  builtin.define("trim", "$", [](TextView text) { return Value(trimmed(text)); });
  builtin.define_native("indexed", indexed).prototype = String::make("@");
  builtin.define("stringify", "$", [](const Value& value) { return Value(to_string(value)); });
  builtin.define("is_tainted", "$", [](const Value& /*value*/) { return false; });  // There is no taint mode.
  builtin.define("load_module", "$", [](const Value& name) { return load_module(name); });
  builtin.define("export_lexically", [](Values pairs) { export_lexically(pairs); });
  mark_experimental(builtin);
  builtin.constant("inf", HUGE_VAL);
  builtin.constant("nan", std::nan(""));
  builtin.constant("true", true);
  builtin.constant("false", false);
  builtin.define("import", [](Values arguments) { import_functions(after_invocant(arguments)); });
}

void boot_builtin() { machine().glob("builtin::VERSION").scalar().set(library_release().builtin); }

}  // namespace skein
