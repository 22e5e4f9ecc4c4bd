// tie, tied and untie, and their forerunners dbmopen and dbmclose.
#include <fcntl.h>

#include "vm/builtins/operators_builtins.hpp"
#include "vm/builtins/tied_variables.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/matching/match_variables.hpp"

namespace skein {
namespace {

Referent& variable_in(const Call& call) {
  const Value& reference = peek(call[0]);
  if (!reference.is_reference() || reference.is(Tag::CodeRef) || reference.tag() >= Tag::IoRef)
    fail("Can't modify non-lvalue subroutine call in " + call.code.name->to_utf8());
  return reference.referent();
}

std::string constructor_name(const Referent& variable) {
  switch (variable.kind) {
    case Kind::Array: return "TIEARRAY";
    case Kind::Hash: return "TIEHASH";
    case Kind::Glob: return "TIEHANDLE";
    default: return "TIESCALAR";
  }
}

// Unlike a method call's invocant, the class is never taken for the name of a handle.
Ref<Code> find_constructor(const Value& invocant, const std::string& method) {
  if (invocant.blessed()) return resolve_method(invocant, *String::make(method));
  Ref<String> name = invocant.is(Tag::Glob) ? invocant.as<Glob>().name : to_string(invocant);
  if (name->size() == 0) name = String::make("main");
  if (machine().find_stash(*name)) return resolve_method(name, *String::make(method));
  const std::string quoted = '"' + name->to_utf8() + '"';
  const bool could_be_module = !invocant.is_reference() && !invocant.is(Tag::Glob);
  fail("Can't locate object method \"" + method + "\" via package " + quoted +
       (could_be_module ? " (perhaps you forgot to load " + quoted + "?)" : ""));
}

// The class is the first argument. Gives what its constructor gave; unless that is an object, nothing is tied.
Value construct_and_tie(Referent& variable, Values arguments) {
  Value object = call_scalar(*find_constructor(load(arguments[0]), constructor_name(variable)), arguments);
  untie_variable(variable);
  if (object.blessed()) tie_variable(variable, object);
  return object;
}

// Calls UNTIE or, in a class that has none, warns if the object is going to outlive the tie.
void announce_untie(Referent& variable) {
  const Value object = tied_object(variable);
  if (!object.blessed() || is_inside_tie_method(variable)) return;
  constexpr std::uint32_t known_references = 2;  // The tie's, and `object`.
  const std::uint32_t others = is_self_tie(variable, object) ? 0 : object.referent().refs - known_references;
  if (Code* method = object.blessed()->find_method("UNTIE")) {
    call(*method, List{object, others}, Want::Void);
  } else if (others > 0) {
    warn(Warning::Untie, "untie attempted while " + std::to_string(others) + " inner references still exist");
  }
}

void untie(Call& call) {
  Referent& variable = variable_in(call);
  announce_untie(variable);
  untie_variable(variable);
  call.give(true);
}

// An undefined mode says not to create the file. One that cannot be written is opened for reading.
Value open_database(Referent& hash, const Value& file, const Value& mode) {
  constexpr const char* module = "AnyDBM_File";
  if (!machine().stash(module).find_method("TIEHASH")) require_module(module);
  const auto open = [&](int flags) {
    return construct_and_tie(hash, List{module, file, flags, mode.is_defined() ? mode : Value(false)});
  };
  Value database = open(mode.is_defined() ? O_RDWR | O_CREAT : O_RDWR);
  return database.blessed() ? database : open(O_RDONLY);
}

}  // namespace

void install_tie_builtins() {
  Package builtins = Package::builtins();
  builtins.define("tie", [](Call& call, Aliases /*arguments*/) {
    Value object = construct_and_tie(variable_in(call), call.arguments.subspan(1));
    if (call.want != Want::Void) call.give(std::move(object));
  });
  builtins.define_native("tied", [](Call& call) {
    Value object = tied_object(variable_in(call));
    call.give(object.is_defined() ? std::move(object) : regex::named_capture_tie_of(variable_in(call)));
  });
  builtins.define_native("\\tied", [](Call& call) {
    Value* slot = tied_object_slot(variable_in(call));
    call.give(slot ? Value::reference(box(*slot))
                   : Value::reference(*Scalar::make(regex::named_capture_tie_of(variable_in(call)))));
  });
  builtins.define_native("untie", untie);
  builtins.define_native("dbmopen", [](Call& call) { call.give(open_database(variable_in(call), call[1], call[2])); });
  builtins.define_native("dbmclose", untie);
}

}  // namespace skein
