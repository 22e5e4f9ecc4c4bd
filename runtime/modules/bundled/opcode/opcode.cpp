// The compiled half of Opcode. An opset is a string with a bit for each of perl's operators.
#include <map>

#include "runtime/modules/bundled/opcode/compartment.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/compiler/operation_mask.hpp"
#include "vm/compiler/perl_operations.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

using Opset = std::string;

Opset empty_opset() { return Opset((perl_operations().size() + 7) / 8, '\0'); }
bool has(const Opset& set, std::size_t position) { return set[position / 8] >> position % 8 & 1; }

void set_bit(Opset& set, std::size_t position, bool is_on) {
  const int bit = 1 << position % 8;
  set[position / 8] = static_cast<char>(is_on ? set[position / 8] | bit : set[position / 8] & ~bit);
}

Opset inverted(const Opset& set) {
  Opset others = empty_opset();
  for (std::size_t position = 0; position < perl_operations().size(); ++position)
    set_bit(others, position, !has(set, position));
  return others;
}

struct Tags : Object {
  std::map<std::string, Opset> sets{{":none", empty_opset()}, {":all", inverted(empty_opset())}};
};

// Empty if it is an opset.
std::string fault_in(const Value& value) {
  if (!value.is_defined()) return "undefined";
  if (!value.is_string()) return "wrong type";
  return value.as_string().size() == empty_opset().size() ? "" : "wrong size";
}

Opset opset_argument(const Value& value) {
  if (const std::string fault = fault_in(value); !fault.empty()) fail("Invalid opset: " + fault);
  return Opset(value.as_string().view());
}

Opset named_set(const std::string& name) {
  const auto& tags = machine().state<Tags>().sets;
  if (const auto tag = tags.find(name); tag != tags.end()) return tag->second;
  if (const std::optional<std::size_t> position = operation_named(name)) {
    Opset single = empty_opset();
    set_bit(single, *position, true);
    return single;
  }
  const char* kind = name.starts_with(':')                               ? "tag"
                     : std::isalpha(static_cast<unsigned char>(name[0])) ? "name"
                                                                         : "prefix";
  fail(std::string("Unknown operator ") + kind + " \"" + name + '"');
}

// Each item is an opset, a name or a tag; the last two may follow a `!`, which takes them out again.
Opset opset_of(Values items) {
  Opset set = empty_opset();
  for (const Value& item : items) {
    const bool is_set = fault_in(item).empty();
    const std::string name = is_set ? "" : to_utf8(item);
    const bool is_negated = name.starts_with('!');
    const Opset part = is_set ? opset_argument(item) : named_set(name.substr(is_negated));
    for (std::size_t position = 0; position < perl_operations().size(); ++position)
      if (has(part, position)) set_bit(set, position, !is_negated);
  }
  return set;
}

void list_members(const Opset& set, std::string_view PerlOperation::* field, List& out) {
  for (std::size_t position = 0; position < perl_operations().size(); ++position)
    if (has(set, position)) out.push(perl_operations()[position].*field);
}

void define_set_functions(Package& module) {
  module.define("opset", ";@", [](Values items) { return opset_of(items); });
  module.define("empty_opset", "", [] { return empty_opset(); });
  module.define("full_opset", "", [] { return inverted(empty_opset()); });
  module.define("invert_opset", "$", [](const Value& set) { return inverted(opset_argument(set)); });
  module.define("verify_opset", "$;$", [](const Value& set, std::optional<bool> is_fatal) {
    if (is_fatal.value_or(false)) opset_argument(set);
    return fault_in(set).empty() ? 1 : 0;
  });
  module.define("opset_to_ops", "$;$", [](const Value& set, std::optional<Value> /*strict*/) {
    List names;
    list_members(opset_argument(set), &PerlOperation::name, names);
    return names;
  });
  module.define("opdesc", "@", [](Values items) {
    List descriptions;
    for (Value& item : items) list_members(opset_of({&item, 1}), &PerlOperation::description, descriptions);
    return descriptions;
  });
  module.define("opcodes", "", [](Call& call) {
    if (call.wants_list()) fail("opcodes in list context not yet implemented");
    call.give(perl_operations().size());
  });
  module.define("define_optag", "$$", [](const Value& tag, const Value& set) {
    if (!machine().state<Tags>().sets.emplace(to_utf8(tag), opset_argument(set)).second)
      fail("Opcode tag \"" + to_utf8(tag) + "\" already defined");
    return true;
  });
}

}  // namespace

void boot_opcode() {
  Package module("Opcode");
  define_set_functions(module);
  module.define("opmask", "", [] { return operation_mask().empty() ? empty_opset() : operation_mask(); });
  module.define("opmask_add", "$", [](const Value& set) { add_to_operation_mask(opset_argument(set)); });
  module.define("_safe_pkg_prep", [](const Value& root) { prepare_root(machine().stash(to_utf8(root))); });
  module.define("_safe_call_sv", [](Call& call, const Value& root, const Value& mask, Code& code) {
    return call_in_compartment(machine().stash(to_utf8(root)), opset_argument(mask), code, call.want);
  });
}

}  // namespace skein
