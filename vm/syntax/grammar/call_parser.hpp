// Words that are not keywords: calls, prototypes, methods and barewords.
#pragma once

#include "vm/exec/machine.hpp"
#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class CallParser : protected virtual Compilation {
 public:
  Node* parse_word();
  Nodes parse_arguments();  // In parentheses if there are any, else to the end of the list.
  Nodes parse_unary_argument();
  Node* bareword(const std::string& name);
  Node* method_call(Node* invocant, Node* method, Nodes arguments);
  Code* override_of(std::string_view name);

 private:
  Node* parse_named_call(const std::string& name, Node* callee, Code* known);
  Node* parse_indirect_call(const std::string& method, const Code* known);
  void apply_prototype(const std::string& name, std::string_view prototype, Nodes& arguments);

  Stash* const global_overrides_ = &machine().stash("CORE::GLOBAL");
};

}  // namespace skein
