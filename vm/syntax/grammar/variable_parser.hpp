// Variables, subscripts and arrows, with the kinds of variable that Skein adds.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class VariableParser : protected virtual Compilation {
 public:
  // parse_variable.cpp
  Node* parse_variable(Quoting quoting);
  std::optional<std::string> parse_variable_name(Quoting quoting);
  Node* parse_reference_operand(Quoting quoting);
  Node* named_variable(char sigil, const std::string& name);
  Node* parse_postfix(Node* term, Quoting quoting);
  Node* parse_subscript(char sigil, Node* container);

  // parse_additions.cpp
  std::optional<std::string> parse_dynamic_name(Naming naming);
  Node* declare_dynamic_variable(std::string_view declarator, const std::string& name);
  Node* parse_lexical_glob(std::string_view declarator);

 private:
  // parse_variable.cpp
  Node* parse_arrow(Node* term);
  Node* parse_postfix_dereference(Node* term);
  char subscript_ahead(Quoting quoting);
  std::string read_control_name();
  Node* parse_braced_element(char sigil);

  // parse_additions.cpp
  Node* dynamic_variable(char sigil, const std::string& name);
  Node* lexical_glob(const std::string& name);  // Null if none of that name is in scope.
  Node* call_of_builtin_native(std::string_view native, const std::string& argument);
};

}  // namespace skein
