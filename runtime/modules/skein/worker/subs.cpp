#include "runtime/modules/skein/worker/subs.hpp"

#include "vm/bytecode/body.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein::worker {
namespace {

bool is_boxed(const Variable& variable) { return variable.sigil() == '$' || variable.sigil() == '&'; }

const Body* body_of(const Code& code) {
  return code.routine && code.routine->form == Routine::Form::Compiled ? static_cast<Body*>(code.routine.get())
                                                                       : nullptr;
}

Value or_undef(const Ref<String>& string) { return string ? Value(string) : Value(); }

// `state` variables start afresh, and are left out.
Value captures_of(Code& code, const Body& body) {
  const Ref<Hash> captures = Hash::make();
  for (std::size_t index = 0; index < code.captures().size(); ++index) {
    const Variable& variable = *body.captures[index];
    if (!variable.declaration) continue;
    Value& slot = code.captures()[index];
    if (variable.is_named && is_boxed(variable)) box(slot);
    else if (!slot.is_defined()) slot = new_cell(variable.sigil());
    if (const Value cell = cell_in(variable, slot); cell.is_defined())
      captures->slot(variable.name) = Value::reference(cell.referent());
  }
  return Value::reference(*captures);
}

// Unlike a Code& parameter, it may be only declared.
Code& code_argument(const Value& reference) {
  if (!reference.is(Tag::CodeRef)) fail("Not a CODE reference");
  return reference.as<Code>();
}

Value parts_of(Code& code) {
  const Ref<Hash> parts = Hash::make();
  parts->slot("prototype") = or_undef(code.prototype);
  parts->slot("is_lvalue") = code.is_lvalue;
  if (code.name && !code.is_lexical) parts->slot("name") = String::from_utf8(code.full_name());
  if (code.routine && code.routine->form == Routine::Form::Constant)
    parts->slot("constants") = Value::reference(*Array::make(call(code, {}, Want::List)));
  if (const Body* body = body_of(code)) {
    const Site& site = body->sites[0];
    parts->slot("text") = or_undef(body->source);
    parts->slot("captures") = captures_of(code, *body);
    parts->slot("package") = site.package->name;
    parts->slot("file") = site.file;
    parts->slot("line") = site.line;
    parts->slot("hints") = site.pragmas.hints;
    parts->slot("warnings") = or_undef(site.pragmas.warnings);
    if (site.pragmas.table) parts->slot("hint_table") = Value::reference(*site.pragmas.table);
  }
  return Value::reference(*parts);
}

// Evaluates `text` with the file, package and pragmas that `parts` records.
Value evaluate_as(Hash& parts, const String& text) {
  Site site;
  site.file = to_string(fetch(parts, "file"));
  site.package = &machine().stash(to_utf8(fetch(parts, "package")));
  site.pragmas.hints = static_cast<std::uint32_t>(to_uint(fetch(parts, "hints")));
  if (const Value bits = fetch(parts, "warnings"); bits.is_defined()) site.pragmas.warnings = to_string(bits);
  if (const Value table = fetch(parts, "hint_table"); table.is(Tag::HashRef)) site.pragmas.table = table.as<Hash>();
  SourceUnit unit;
  unit.origin = SourceUnit::Origin::Eval;
  unit.name = site.file;
  unit.text = text.view();
  unit.is_characters = text.is_utf8();
  unit.site = &site;
  return call_scalar(*machine().compiler.compile(std::move(unit)));
}

// Gives an undefined sub the routine of `model`, and its variables but for those that `parts` has.
void define_like(Code& shell, Code& model, Hash& parts) {
  if (shell.is_defined()) fail("That sub is defined already");
  const Value captures = fetch(parts, "captures");
  const Body* body = body_of(model);
  shell.routine = model.routine;
  shell.make_captures(model.captures().size());
  for (std::size_t index = 0; index < model.captures().size(); ++index) {
    const Variable& variable = *body->captures[index];
    const Value* own =
        captures.is(Tag::HashRef) && variable.declaration ? captures.as<Hash>().find(variable.name) : nullptr;
    const Value cell = own ? load(*own) : Value();
    const Tag wanted = is_boxed(variable) ? Tag::ScalarRef : variable.sigil() == '@' ? Tag::ArrayRef : Tag::HashRef;
    shell.captures()[index] = !cell.is(wanted)     ? model.captures()[index]
                              : is_boxed(variable) ? alias(cell.as<Scalar>())
                                                   : cell;
  }
  realm().dependencies.classes_changed();
}

// What the parser must know of a sub before that is defined.
void declare(Code& shell, Hash& parts) {
  if (const Value prototype = fetch(parts, "prototype"); prototype.is_defined()) shell.prototype = to_string(prototype);
  shell.is_lvalue = truth(fetch(parts, "is_lvalue"));
  const Value name = fetch(parts, "name"), package = fetch(parts, "package");
  const Glob* glob = name.is_defined() ? &machine().glob(to_utf8(name)) : nullptr;
  shell.package = glob ? glob->home : package.is_defined() ? &machine().stash(to_utf8(package)) : machine().main_stash;
  if (glob) shell.name = glob->name;
  if (const Value constants = fetch(parts, "constants"); constants.is(Tag::ArrayRef)) {
    List values;
    copy_elements(constants.as<Array>(), values);
    shell.routine =
        (values.size() == 1 ? Code::make_constant(values.pop()) : Code::make_constant_list(std::move(values)))->routine;
  }
}

// The sub, array, hash and scalar of that name, by sigil, without making any.
List variables_named(const Value& name) {
  List found;
  Glob* glob = machine().find_glob(to_utf8(name));
  if (!glob) return found;
  if (glob->code()) found.take(List{"&", Value::reference(*glob->code())});
  if (glob->body->array) found.take(List{"@", Value::reference(*glob->body->array)});
  if (glob->body->hash) found.take(List{"%", Value::reference(*glob->body->hash)});
  if (glob->body->scalar.is_defined()) found.take(List{"$", Value::reference(glob->scalar())});
  return found;
}

List names_in_package(const Value& name) {
  List names;
  if (Stash* package = machine().find_stash(to_utf8(name))) copy_elements(*package, HashPart::Keys, names);
  return names;
}

}  // namespace

void define_sub_transfer() {
  Package subs("Skein::Worker::Subs");
  subs.define("_parts_of", [](const Value& code) { return parts_of(code_argument(code)); });
  subs.define("_variables_named", [](const Value& name) { return variables_named(name); });
  subs.define("_names_in_package", [](const Value& name) { return names_in_package(name); });
  subs.define("_declare", [](const Value& shell, Hash& parts) { declare(code_argument(shell), parts); });
  subs.define("_evaluate_as", [](Hash& parts, const Ref<String>& text) { return evaluate_as(parts, *text); });
  subs.define("_define_like",
              [](const Value& shell, Code& model, Hash& parts) { define_like(code_argument(shell), model, parts); });
}

}  // namespace skein::worker
