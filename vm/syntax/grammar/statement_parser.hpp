// Statements and blocks, `package`, `use` and formats.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class StatementParser : protected virtual Compilation {
 public:
  // parse_statement.cpp
  OpenBlock open_block(Scopes::Matches matches = Scopes::Matches::Own);
  Node* close_block(OpenBlock& block, Nodes statements);
  Node* parse_block(Scopes::Matches matches = Scopes::Matches::Own);
  Nodes parse_statements();
  Node* parse_deferred(const std::string& keyword);
  bool brace_starts_hash();

  // parse_package.cpp
  Node* parse_require();
  Stash& parse_package_name();
  Node* parse_package_body(Stash& package);

 private:
  // parse_statement.cpp
  Node* parse_statement();
  Node* parse_compound(std::string_view word, const Value& label);
  Node* parse_simple_statement();
  Node* parse_modifier(Node* body);
  Node* parse_condition();
  Node* parse_branch(NodeKind kind);
  Node* parse_if(NodeKind kind);
  Node* parse_while(bool is_until, const Value& label);
  Node* parse_for(const Value& label);
  Node* parse_foreach_variables();
  Node* parse_try();
  Node* parse_class_declaration(std::string_view word);
  Node* parse_continue();
  Node* loop_condition(Node* condition);
  Node* when_condition(Node* condition);
  void finish_at_data_marker(std::string_view marker);

  // parse_package.cpp
  Node* parse_package();
  void parse_use(bool is_no);
  Value parse_version();
  Value parse_package_version();

  // parse_format.cpp
  void parse_format();
  Nodes parse_format_line(std::string_view picture);
};

}  // namespace skein
