// Subs, with their signatures and attributes.
#pragma once

#include "vm/object/class.hpp"
#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

struct SubKind {
  bool is_method = false;  // Of a `class`.
  bool is_async = false;
};

class SubParser : protected virtual Compilation {
 public:
  // parse_sub.cpp
  struct SubHeader;
  Ref<Code> compile_sub(SubTree::Role role, const std::function<Nodes()>& parse_body);
  Node* closure(const std::function<Nodes()>& parse_body);
  Node* closure(Code& code);
  Node* parse_anonymous_sub(SubKind kind);
  Node* parse_named_sub(std::string_view declarator, SubKind kind = {});
  void note_end_of_anonymous_sub();
  std::vector<std::string> parse_attributes();
  Node* attribute_call(Node* reference, const std::vector<std::string>& attributes, Stash& owner);
  void run_special_block(std::string_view name, Code& code);
  void define_sub(Glob& glob, Code& code);

  // parse_signature.cpp
  std::optional<DefaultFor> parse_default_operator();

 private:
  // parse_sub.cpp
  SubHeader parse_sub_header(const std::string& name, SubKind kind);
  Ref<Code> parse_sub_body(SubTree::Role role, const SubHeader& header);
  void parse_lexical_sub(std::string_view declarator, const std::string& name, Variable* variable,
                         const SubHeader& header);
  void apply_attributes(Code& code, const SubHeader& header);
  void redefine_import(Variable& imported, const SubHeader& header);

  // parse_signature.cpp
  struct Signature;
  Nodes parse_signature();
  void parse_positional_parameter(Signature& signature);
  void parse_named_parameter(Signature& signature);
  void begin_named_parameters(Signature& signature);
  bool starts_default();
  bool parse_default(Signature& signature, Node* variable, DefaultFor replaces, Node* is_given);
  Node* hidden_variable(const char* sigil);
  std::string parse_parameter_name();
};

}  // namespace skein
