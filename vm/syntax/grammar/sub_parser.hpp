// Subs, with their signatures and attributes.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class SubParser : protected virtual Compilation {
 public:
  // parse_sub.cpp
  struct SubHeader;
  Ref<Code> compile_sub(SubTree::Role role, const std::function<Nodes()>& parse_body);
  Node* closure(const std::function<Nodes()>& parse_body);
  Node* closure(Code& code);
  Node* parse_anonymous_sub();
  Node* parse_named_sub(std::string_view declarator);
  void note_end_of_anonymous_sub();
  std::vector<std::string> parse_attributes();
  Node* attribute_call(Node* reference, const std::vector<std::string>& attributes, Stash& owner);
  void run_special_block(std::string_view name, Code& code);

 private:
  // parse_sub.cpp
  SubHeader parse_sub_header(const std::string& name);
  Ref<Code> parse_sub_body(SubTree::Role role, const SubHeader& header);
  void parse_lexical_sub(std::string_view declarator, const std::string& name, Variable* variable,
                         const SubHeader& header);
  void apply_attributes(Code& code, const SubHeader& header);
  void define_sub(Glob& glob, Code& code);

  // parse_signature.cpp
  Nodes parse_signature();
  std::string parse_parameter_name();
};

}  // namespace skein
