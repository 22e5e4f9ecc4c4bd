// Classes are built as they are parsed. An initialiser, an ADJUST block and an accessor are each compiled as a method.
#include "vm/exec/machine.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/construction.hpp"
#include "vm/syntax/confinement.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/class_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"

namespace skein {

struct ClassParser::Attribute {
  std::string name;
  std::optional<std::string> value;  // Never empty.
};

namespace {

using Default = Class::Field::Default;

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_space));
  text = trimmed(text.substr(word.size()));
  return word;
}

// Its subclasses have copied what it had.
Class& extensible(Class& owner) {
  if (owner.is_complete || owner.has_subclasses)
    fail("Cannot add a field or an ADJUST block to the class \"" + owner.package->name->to_utf8() + "\", which " +
         (owner.is_complete ? "is complete" : "has a subclass"));
  return owner;
}

// What `new` can supply with no call.
Default kind_of_default(const Node& value, char sigil) {
  if (sigil != '$') return Default::Computed;
  if (value.is(NodeKind::Constant) || (value.is(NodeKind::Undefine) && value.size() == 0)) return Default::Constant;
  if (value.size() > 0) return Default::Computed;
  return value.is(NodeKind::AnonArray)  ? Default::EmptyArray
         : value.is(NodeKind::AnonHash) ? Default::EmptyHash
                                        : Default::Computed;
}

}  // namespace

Class& ClassParser::class_for(std::string_view keyword) {
  here();
  if (!site_.package->definition) fail("Cannot '" + std::string(keyword) + "' outside of a 'class'");
  warn_by_default(Warning::ExperimentalClass, std::string(keyword) + " is experimental");
  return *site_.package->definition;
}

std::vector<ClassParser::Attribute> ClassParser::parse_attributes() {
  std::vector<Attribute> attributes;
  for (const std::string& text : subs_->parse_attributes()) {
    const std::size_t open = text.find('(');
    attributes.push_back({text.substr(0, open), std::nullopt});
    if (open == std::string::npos) continue;
    const std::string_view value = trimmed(std::string_view(text).substr(open + 1, text.size() - open - 2));
    if (!value.empty()) attributes.back().value = value;
  }
  here();
  return attributes;
}

Node* ClassParser::parse_class() {
  here();
  warn_by_default(Warning::ExperimentalClass, "class is experimental");
  journal().refuse("a class");
  Stash& package = statements_->parse_package_name();
  const std::string name = package.name->to_utf8();
  if (package.definition) fail("Cannot reopen existing class \"" + name + "\"");
  Array& parents = package.glob("ISA").array();
  if (size_of(parents) > 0) fail("Cannot create class " + name + " as it already has a non-empty @ISA");
  const Ref<Class> declared = package.definition = skein::make<Class>(package);
  install_sub(package.glob("new"), *constructor_for(*declared));
  const std::vector<Attribute> attributes = parse_attributes();
  if (!in_->sees("{")) complete_classes();
  for (const Attribute& attribute : attributes) {
    if (attribute.name != "isa") fail("Unrecognized class attribute " + attribute.name);
    if (!attribute.value) fail("Class attribute isa requires a value");
    inherit(*declared, *attribute.value);
  }
  parents.set(Referent::ReadOnly);
  const bool has_block = in_->sees("{");
  if (!has_block) incomplete_.emplace_back(declared, &scopes_.block());
  Node* body = statements_->parse_package_body(package);
  if (has_block) declared->is_complete = error_count_ == 0;
  return body;
}

void ClassParser::complete_classes() {
  for (; !incomplete_.empty() && incomplete_.back().second == &scopes_.block(); incomplete_.pop_back())
    incomplete_.back().first->is_complete = error_count_ == 0;
}

// :isa(NAME VERSION)
void ClassParser::inherit(Class& heir, std::string_view specification) {
  if (heir.parent) fail("Class already has a superclass, cannot add another");
  const Ref<String> name = in_->make_string(take_word(specification));
  const std::string_view version = take_word(specification);
  if (!specification.empty())
    fail("Unexpected characters while parsing class :isa attribute: " + std::string(specification));
  const Stash* base = machine().find_stash(*name);
  if (!base || !base->definition) {
    subs_->run_special_block("BEGIN", *subs_->compile_sub(SubTree::Role::Named, [&] {
      return Nodes{statement(make(NodeKind::Require, {constant(module_file(name->to_utf8()))}), here())};
    }));
    if (error_count_) return;
    base = machine().find_stash(*name);
  }
  if (!base || !base->definition || base == heir.package)
    fail("Class :isa attribute requires a class but \"" + name->to_utf8() + "\" is not one");
  if (!version.empty()) call_method("VERSION", {name, version});

  Class& parent = *(heir.parent = base->definition);
  parent.has_subclasses = true;
  heir.fields = parent.fields;
  for (const Hash::Entry& entry : parent.parameters->entries()) heir.parameters->slot(*entry.key) = entry.slot;
  for (const Value& block : parent.adjusters) heir.adjusters.push(block);
  push(heir.package->glob("ISA").array(), List{base->name});
}

void ClassParser::parse_field() {
  Class& owner = extensible(class_for("field"));
  if (scopes_.sub().invocant) fail("Field declarations are not allowed within methods");
  const char sigil = in_->peek();
  if (!is_one_of(sigil, "$@%")) syntax_error();
  in_->advance();
  const std::optional<std::string> name = variables_->parse_variable_name(Quoting::Code);
  if (!name) syntax_error();
  Variable& field = *assignments_->declare("field", sigil + *name)->variable;
  field.owner = owner;
  field.index = static_cast<std::uint32_t>(owner.fields.size());
  owner.fields.emplace_back();

  for (const Attribute& attribute : parse_attributes()) {
    if (attribute.name == "param")
      take_parameter(owner, field, attribute.value ? in_->make_string(*attribute.value)->to_utf8() : *name);
    else if (attribute.name == "reader" || attribute.name == "writer") define_accessor(field, attribute);
    else fail("Unrecognized field attribute " + attribute.name);
  }
  if (const std::optional<DefaultFor> replaces = subs_->parse_default_operator()) {
    owner.fields[field.index].replaces = *replaces;
    parse_initializer(owner, field);
  }
  if (!in_->sees("}") && !in_->at_end()) expect(";");
}

void ClassParser::take_parameter(Class& owner, const Variable& field, const std::string& name) {
  if (field.sigil() != '$') fail("Only scalar fields can take a :param attribute");
  Ref<String>& parameter = owner.fields[field.index].parameter;
  if (parameter) fail("Field already has a parameter name, cannot add another");
  parameter = machine().intern(*String::from_utf8(name));
  if (owner.parameters->find(*parameter))
    fail("Cannot assign :param(" + name + ") to field " + field.name + " because that name is already in use");
  owner.parameters->slot(*parameter) = field.index;
}

// method NAME () { $field }, or method set_NAME ($value) { $field = $value; $self }
void ClassParser::define_accessor(Variable& field, const Attribute& attribute) {
  const bool is_writer = attribute.name == "writer";
  if (is_writer && field.sigil() != '$') fail("Cannot apply a :writer attribute to a non-scalar field");
  const std::string name = attribute.value ? in_->make_string(*attribute.value)->to_utf8()
                                           : (is_writer ? "set_" : "") + field.name.substr(1);
  const auto is_in_name = [](char byte) { return is_word(byte) || byte & 0x80; };
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_in_name))
    fail("\"" + name + "\" is not a valid name for a generated method");
  const Ref<Code> code = compile_method([&] {
    Node* check = make(NodeKind::Signature);
    check->value = Value::reference(*Array::make(List{int{is_writer}, int{is_writer}, 0}));
    Node* variable = lexical(scopes_.use(field));
    if (!is_writer) return Nodes{statement(check, site_), statement(variable, site_)};
    Node* argument = make(NodeKind::Element, {global('@', "_"), constant(0)});
    argument->sigil = '$';
    return Nodes{statement(check, site_), statement(make(NodeKind::Assign, {variable, argument}), site_),
                 statement(lexical(*scopes_.sub().invocant), site_)};
  });
  if (!code->is_defined()) return;
  Glob& glob = site_.package->glob(name);
  code->name = glob.name;
  subs_->define_sub(glob, *code);
}

void ClassParser::parse_initializer(Class& owner, Variable& field) {
  Default kind = Default::Computed;
  Value fixed;
  const Ref<Code> code = compile_method([&] {
    const Site site = here();
    Node* value = expressions_->parse_expression();
    kind = kind_of_default(*value, field.sigil());
    fixed = value->value;
    value = confine(scopes_.sub(), value, "field initialiser expression", Confined::AtCompileTime);
    const NodeKind assignment = field.sigil() == '$' ? NodeKind::Assign : NodeKind::ListAssign;
    return Nodes{statement(make(assignment, {lexical(scopes_.use(field)), value}), site)};
  });
  owner.fields[field.index].start = kind;
  owner.fields[field.index].source = kind == Default::Computed ? Value::reference(*code) : fixed;
}

void ClassParser::parse_adjust() {
  Class& owner = extensible(class_for("ADJUST"));
  const Ref<Code> code = subs_->compile_sub(SubTree::Role::Named, [&] {
    scopes_.note_named_sub();
    return method_body([&] { return Nodes{statements_->parse_block()}; });
  });
  if (code->is_defined()) bind_captures_now(*code);
  owner.adjusters.push(Value::reference(*code));
}

Node* ClassParser::parse_current_class() {
  if (!scopes_.sub().invocant) fail("Cannot use __CLASS__ outside of a method or field initializer expression");
  class_for("__CLASS__");
  return builtin("ref", {lexical(*scopes_.sub().invocant)});
}

// The invocant is in a variable that has no name, so that the fields last whatever is done to $self.
NodeList ClassParser::with_invocant(const std::function<Nodes()>& parse_body) {
  const Site site = here();
  SubTree& method = scopes_.sub();
  method.owner = site_.package->definition.get();
  method.invocant = &scopes_.declare("$", Variable::Storage::Slot);
  Node* holder = lexical(*method.invocant);
  holder->flags |= Node::Declares;
  Node* first = builtin("shift", {assignments_->reference_to(global('@', "_"))});
  Node* binding = make(NodeKind::BindFields, {lexical(*method.invocant)});
  binding->value = Value::object(site_.package->definition);
  Nodes statements{statement(make(NodeKind::Assign, {holder, first}), site), statement(binding, site)};
  const Nodes body = parse_body();
  statements.insert(statements.end(), body.begin(), body.end());
  if (body.empty()) statements.push_back(statement(make(NodeKind::List), site));
  return statements;
}

NodeList ClassParser::method_body(const std::function<Nodes()>& parse_body) {
  return with_invocant([&] {
    const Site site = here();
    Node* self = assignments_->declare("my", "$self");
    scopes_.introduce();
    Nodes statements = parse_body();
    if (self->variable->is_used)
      statements.insert(statements.begin(),
                        statement(make(NodeKind::Assign, {self, lexical(*scopes_.sub().invocant)}), site));
    return statements;
  });
}

// One that has no $self.
Ref<Code> ClassParser::compile_method(const std::function<Nodes()>& parse_body) {
  Ref<Code> code = subs_->compile_sub(SubTree::Role::Named, [&] {
    scopes_.note_named_sub();
    return with_invocant(parse_body);
  });
  if (code->is_defined()) bind_captures_now(*code);
  return code;
}

}  // namespace skein
