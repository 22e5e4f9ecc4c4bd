// The functions of `builtin`, which `use builtin` makes into lexical subs.
#include <cmath>

#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/core/scalar_util.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/object/containers.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

void import_functions(Values names) {
  if (!thread_variables().compiling) fail("builtin::import can only be called at compile time");
  for (const Value& value : names) {
    const std::string name = to_utf8(value);
    const Glob* glob = name == "import" ? nullptr : machine().stash("builtin").find_glob(name);
    if (!glob || !glob->code()) fail("'" + name + "' is not recognised as a builtin function");
    machine().compiler.declare_lexical_sub(name, *glob->code());
  }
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
  warn(Warning::ExperimentalBuiltin, "Built-in function '" + call.code.full_name() + "' is experimental");
  call.results = skein::call(call.data().as<Code>(), call.arguments, call.want);
}

// Puts a sub that warns in the place of each function. The parser, which warns just once, calls the function itself.
void mark_experimental(Package& builtin) {
  List globs;
  copy_elements(builtin.stash(), HashPart::Values, globs);
  for (const Value& glob : globs) {
    const Ref<Code> function = glob.as<Glob>().code();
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
  mark_experimental(builtin);
  builtin.constant("true", true);
  builtin.constant("false", false);
  builtin.define("import", [](Values arguments) { import_functions(after_invocant(arguments)); });
}

void boot_builtin() { machine().glob("builtin::VERSION").scalar().set("0.006"); }

}  // namespace skein
