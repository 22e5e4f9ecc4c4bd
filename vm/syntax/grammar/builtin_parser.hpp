// Keywords that start a term: the named operators of builtins.def, and those with a syntax of their own.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class BuiltinParser : protected virtual Compilation {
 public:
  bool is_keyword(std::string_view word) const;
  bool lacks_feature_for(std::string_view word) const;
  Node* parse_keyword(std::string_view word);
  Node* checked_builtin(const Builtin& entry, Nodes arguments);
  Node* handle_argument(Node* argument);

 private:
  void check_unary_operand(std::string_view name);
  void check_after_parentheses(std::string_view name);
  Node* parse_builtin(const Builtin& entry);
  std::optional<std::string> parse_scalar_name();
  Node* parse_indirect_object(std::string_view name);
  Node* builtin_argument(const Builtin& entry, char code, Node* argument);
  Node* parse_map(NodeKind kind);
  Node* parse_any_or_all(std::string_view word);
  Node* parse_sort();
  Node* parse_split();
  Node* parse_inspection(std::string_view word);
  Node* parse_jump(std::string_view word);
  Node* parse_do();
  Node* parse_eval(std::string_view word);
};

}  // namespace skein
