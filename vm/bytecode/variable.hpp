// A name that `my`, `state` or `our` has declared. The parser makes these, and compiled code keeps them, so that
// `eval STRING`, `lexical` and warnings can go from a name to a slot and back.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

class Variable : public Object {
 public:
  enum class Storage : std::uint8_t {
    Slot,     // In the frame.
    Capture,  // In the running Code: a `state` variable, or one of an enclosing sub.
    Package,  // `our`: in `glob`.
    Fixed,    // A module has supplied it: `code` for a sub, and otherwise `cell`, which is a reference.
    Field,    // In the invocant of a method of `owner`.
  };
  Variable(std::string declared_name, Storage where) : name(std::move(declared_name)), storage(where) {}

  char sigil() const { return name[0]; }

  const std::string name;  // With its sigil, in UTF-8.
  const Storage storage;
  bool is_used = false;     // Some code names it, or could.
  std::uint32_t index = 0;  // Of the slot, the capture or the field.

  // A sub reaches an outer variable through a Variable of its own. In that one, `declaration` is the outer variable,
  // and `source` is how the directly enclosing sub reaches it. Both are null in a declaration.
  Ref<Variable> declaration;
  Ref<Variable> source;
  bool is_named = true;    // False in a capture that is there only in case an `eval STRING` names it.
  Ref<Variable> previous;  // In a declaration: the one that was newest in scope before it.

  Ref<Glob> glob;
  Ref<Class> owner;
  Ref<Code> code;  // For a lexical sub: its prototype and, once it has been parsed, its routine.

  // While compiling: the variable itself, if a named sub or BEGIN has needed it before its frame exists.
  // The first frame adopts it.
  Value cell;
};

// What a slot holds for a new variable that is to be shared: a box, or a reference to an array or a hash.
Value new_cell(char sigil);

// What a Code holds for one of its captures: the cell, or a weak reference to the variable if it is not named.
Value captured(const Variable& capture, const Value& cell);
// The cell again. Undef if the variable has been freed.
Value cell_in(const Variable& capture, const Value& held);

}  // namespace skein
