// Operators and terms, by precedence.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class ExpressionParser : protected virtual Compilation {
 public:
  Node* parse_expression();
  Node* parse_list();
  Node* parse_operators(Level lowest);
  Node* parse_item() { return parse_operators(Level::Assignment); }
  Node* parse_parenthesized();
  Node* logical(NodeKind kind, Node* left, Node* right);
  Node* combine(std::string_view token, Overload which, Node* left, Node* right);
  Node* overloaded_constant(std::string_view kind, Value source, Node* literal, std::string_view use = {});
  bool starts_term();

 private:
  Node* parse_low_and();
  Node* parse_conditional(Node* condition);
  Node* parse_prefix();
  Node* parse_negation();
  Node* parse_term();
  Node* parse_number();
  Node* parse_angle_brackets();
  Node* parse_file_test();
  Node* modification(Overload which, NodeKind test, Node* target, Node* value);
};

}  // namespace skein
