// `class`, `field`, `method` and ADJUST.
#pragma once

#include "vm/object/class.hpp"
#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class ClassParser : protected virtual Compilation {
 public:
  // Each comes after its keyword.
  Node* parse_class();
  void parse_field();
  void parse_adjust();
  Node* parse_current_class();  // __CLASS__

  Class& class_for(
      std::string_view keyword);  // That of the current package. It warns that the keyword is experimental.
  // Makes the sub that is being compiled a method, whose statements after taking its invocant are those of
  // `parse_body`.
  Nodes method_body(const std::function<Nodes()>& parse_body);
  // Those that were declared directly in the innermost block.
  void complete_classes();

 private:
  struct Attribute;
  std::vector<Attribute> parse_attributes();
  void inherit(Class& heir, std::string_view specification);
  void take_parameter(Class& owner, const Variable& field, const std::string& name);
  void define_accessor(Variable& field, const Attribute& attribute);
  void parse_initializer(Class& owner, Variable& field);
  Nodes with_invocant(const std::function<Nodes()>& parse_body);
  Ref<Code> compile_method(const std::function<Nodes()>& parse_body);

  std::vector<std::pair<Ref<Class>, const BlockScope*>> incomplete_;
};

}  // namespace skein
