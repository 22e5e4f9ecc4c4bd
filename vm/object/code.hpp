// Subroutines. A Routine is what runs; a Code is what \&name points to: a Routine, a name, and captured variables.
#pragma once

#include "vm/object/list.hpp"

namespace skein {

class Routine : public Object {
 public:
  enum class Form : std::uint8_t {
    Compiled,  // A Body: vm/bytecode/body.hpp.
    Native,    // vm/exec/native.hpp.
    Constant,  // A ConstantRoutine.
  };
  explicit Routine(Form routine_form) : form(routine_form) {}

  const Form form;
  bool is_method = false;  // Of a `class`. That is not the attribute :method, which a Code has.
};

// Returns the same values every time; the parser puts them in place of a call.
struct ConstantRoutine : Routine {
  explicit ConstantRoutine(List constants) : Routine(Form::Constant), values(std::move(constants)) {}

  List values;
  bool is_list = false;  // In scalar context it gives its count.
};

class Code : public Referent {
 public:
  static Ref<Code> make(Ref<Routine> routine = nullptr);
  static Ref<Code> make_constant(Value value);
  static Ref<Code> make_constant_list(List values);
  ~Code();

  bool is_defined() const { return static_cast<bool>(routine); }
  std::string full_name() const;  // "main::foo" or "main::__ANON__", in UTF-8.

  // Slots for the variables that a compiled routine closes over, and for its `state` variables.
  Values captures() const { return {captures_, capture_count_}; }
  void make_captures(std::size_t count);
  // Moves the routine and captures of `other` here: a definition filling in its declaration, or `undef &name`.
  void swap_definition(Code& other);

  Ref<Routine> routine;      // Null while the sub is only declared.
  Stash* package = nullptr;  // The package part of its name.
  Ref<String> name;          // Null if it is anonymous.
  Ref<String> prototype;     // Null if it has none.
  bool is_lvalue = false;
  bool is_method = false;
  bool is_lexical = false;  // `my sub`: its name has no package.

 private:
  friend struct FieldOffsets;
  Code() : Referent(Kind::Code) {}

  std::uint32_t capture_count_ = 0;
  Value* captures_ = nullptr;
};

// The warnings for giving `name` another sub. `replacement` is null if it is not yet compiled.
void warn_redefined(const Code& old, const Code* replacement, std::string_view name);
void warn_if_prototypes_differ(const Code& old, const String* prototype, std::string_view name);

}  // namespace skein
