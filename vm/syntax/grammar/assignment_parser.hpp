// Declarations, and what can be assigned to or aliased.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class AssignmentParser : protected virtual Compilation {
 public:
  // parse_assignment.cpp
  Node* assignment(Node* target, Node* value);
  Node* reference_to(Node* operand);
  void check_modifiable(Node& target, std::string_view by);
  Stash* parse_declared_class();
  Node* parse_declaration(std::string_view declarator);
  Node* parse_declared_variable(std::string_view declarator);
  Node* declare(std::string_view declarator, const std::string& name);
  Node* parse_local();

  // parse_alias.cpp
  Node* alias_assignment(Node* targets, Node* value);

 private:
  // parse_assignment.cpp
  Node* parse_declared_list(std::string_view declarator);
  void allow_declared_reference();
  void check_parenthesized(std::string_view declarator, const Node& declared);

  // parse_alias.cpp
  Node* alias_one(Node* target, Node* value, std::string_view by);
  void alias_from_queue(Node* target, Variable& queue, Nodes& steps);
};

}  // namespace skein
