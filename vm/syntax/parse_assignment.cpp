// What can be assigned to, and the declarations: `my`, `our`, `state` and `local`.
#include <algorithm>

#include "vm/exec/call.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/syntax/parser.hpp"
#include "vm/value/convert.hpp"

namespace skein {
namespace {

bool takes_list(const Node& target) {
  if (target.is(NodeKind::Conditional)) return takes_list(target[1]) && takes_list(target[2]);
  return target.has(Node::Parenthesized) || target.is(NodeKind::List) || target.is(NodeKind::Slice) ||
         target.is_container();
}

bool has_reference(const Node& target) {
  if (!target.is(NodeKind::List)) return target.is(NodeKind::Reference);
  return std::any_of(target.children.begin(), target.children.end(),
                     [](const Node* item) { return has_reference(*item); });
}

}  // namespace

Node* Parser::assignment(Node* target, Node* value) {
  // `my $x :attribute` is the call that applies the attribute, and then the variable.
  if (target->is(NodeKind::List) && target->has(Node::Declares) && target->has(Node::Optional)) {
    target->children.back() = assignment(target->children.back(), value);
    return target;
  }
  if (has_reference(*target)) return alias_assignment(target, value);
  const bool is_list = takes_list(*target);
  if (!is_list && target->is(NodeKind::Undefine)) error_near("Can't modify undef operator in scalar assignment");
  check_modifiable(*target, is_list ? "list assignment" : "scalar assignment");
  // As perl does, split no further than there are variables to take the fields.
  if (is_list && value->is(NodeKind::Split) && (*value)[2].is(NodeKind::Nothing)) {
    const Nodes targets = target->is(NodeKind::List) ? target->children : Nodes{target};
    if (!targets.empty() &&
        std::all_of(targets.begin(), targets.end(), [](const Node* item) { return yields_one(*item); }))
      value->children[2] = constant(targets.size() + 1);
  }
  Node* node = make(is_list ? NodeKind::ListAssign : NodeKind::Assign, {target, value});
  const bool is_state = target->is(NodeKind::Lexical) && target->has(Node::Declares) &&
                        target->variable->storage == Variable::Storage::Capture;
  if (target->has(Node::Once) && target->has(Node::Parenthesized))
    error_near("Initialization of state variables in list currently forbidden");
  return is_state ? make(NodeKind::Initialize, {lexical(scopes_.hidden_state()), node, lexical(*target->variable)})
                  : node;
}

Node* Parser::alias_assignment(Node* targets, Node* value) {
  if (!has(Feature::Refaliasing)) fail("Experimental aliasing via reference not enabled");
  warn_by_default(Warning::ExperimentalRefaliasing, "Aliasing via reference is experimental");
  const auto bind_one = [this](Node* target, Node* reference) {
    if (target->is(NodeKind::Reference)) target = target->children[0];
    else return assignment(target, reference);
    if (!target->is_variable() && !target->is(NodeKind::Element))
      error_near("Can't modify reference to " + describe(*target) + " in scalar assignment");
    return make(NodeKind::AliasAssign, {target, reference});
  };
  const bool is_list =
      targets->is(NodeKind::List) || targets->has(Node::Parenthesized) || (*targets)[0].has(Node::Parenthesized);
  if (!is_list) return bind_one(targets, value);
  // The references go into a hidden array, and are bound one by one.
  Variable& held = scopes_.declare("@", Variable::Storage::Slot);
  Node* steps = make(NodeKind::List, {make(NodeKind::Scalar, {make(NodeKind::ListAssign, {lexical(held), value})})});
  const bool distributes = targets->is(NodeKind::Reference) && (*targets)[0].is(NodeKind::List);
  for (Node* item : distributes                   ? (*targets)[0].children
                    : targets->is(NodeKind::List) ? targets->children
                                                  : Nodes{targets}) {
    if (distributes) item = make(NodeKind::Reference, {item});
    if (item->is(NodeKind::Reference) && (*item)[0].is_variable('@') && (*item)[0].has(Node::Parenthesized))
      error("Aliasing the elements of an array with \\(@array) is not implemented");
    steps->children.push_back(bind_one(item, make(NodeKind::Element, {lexical(held), constant(steps->size() - 1)})));
  }
  return steps;
}

Node* Parser::reference_to(Node* operand) {
  if (operand->is(NodeKind::Call) && operand->has(Node::SharesArguments)) operand = operand->children[0];
  if (operand->is(NodeKind::List))
    for (Node*& item : operand->children)
      if (item->is(NodeKind::Call) && item->has(Node::SharesArguments)) item = item->children[0];
  return make(NodeKind::Reference, {operand});
}

void Parser::check_modifiable(Node& target, std::string_view by) {
  using enum NodeKind;
  check_stack_headroom();
  switch (target.kind) {
    case Lexical:
    case Global:
    case Dereference:
    case Arguments:
    case Capture:
    case LastIndex:
    case Element:
    case Assign:
    case ListAssign:
    case Modify:
    case LogicalAssign:
    case Initialize:
    case Method:
    case Nothing:
    case RepeatList: return;
    case List:
      for (Node* item : target.children) check_modifiable(*item, by);
      return;
    case Scalar: return check_modifiable(target[0], by);
    case Conditional: check_modifiable(target[1], by); return check_modifiable(target[2], by);
    case Slice:
    case Undefine:
    case Step:
      if (target.sigil != '%' && !target.has(Node::Postfix)) return;
      break;
    case Builtin:
      if (target.is_builtin("keys") || target.is_builtin("pos")) return;
      if (target.is_builtin("substr") || target.is_builtin("vec"))
        return check_modifiable(target[0], target.builtin->name);
      break;
    case Call: {
      const Code* code = target[0].is(Global) ? target[0].value.as<Glob>().code() : nullptr;
      if (!code || !code->is_defined() || code->is_lvalue) return;
      return error_near("Can't modify non-lvalue subroutine call of &" + code->full_name());
    }
    default: break;
  }
  error_near("Can't modify " + describe(target) + " in " + std::string(by));
}

Node* Parser::declare(std::string_view declarator, const std::string& name) {
  const std::string quoted = "\"" + std::string(declarator) + "\"";
  here();
  if (name.find("::") != std::string::npos) {
    error_near(declarator == "our" ? "No package name allowed for variable " + name + " in \"our\""
                                   : quoted + " variable " + name + " can't be in a package");
  } else if (declarator != "our" &&
             (name.substr(1) == "_" || (!is_letter(name[1]) && static_cast<unsigned char>(name[1]) < 0x80))) {
    error_near("Can't use global " + name + " in " + quoted);
  }
  using enum Variable::Storage;
  const Ref<Glob> glob = declarator == "our" ? &machine().glob(name.substr(1), site_.package) : nullptr;
  if (const Variable* earlier = scopes_.declared_in_this_block(name)) {
    const std::string subject = quoted + (name[0] == '&' ? " subroutine " : " variable ") + name;
    if (!glob || !earlier->glob)
      warn(Warning::Shadow,
           subject + " masks earlier declaration in same " + (scopes_.find(name) == earlier ? "scope" : "statement"));
    else if (earlier->glob == glob) warn(Warning::Shadow, subject + " redeclared");
  } else if (const Variable* outer = glob ? scopes_.find(name) : nullptr;
             outer && outer->glob == glob && name[0] != '&') {
    warn(Warning::Shadow, "\"our\" variable " + name + " redeclared");
    warn(Warning::Shadow, "\t(Did you mean \"local\" instead of \"our\"?)\n");
  }
  Variable& variable = scopes_.declare(name, glob ? Package : declarator == "state" ? Capture : Slot);
  variable.glob = glob;
  if (glob && name[0] == '@') glob->array();
  if (glob && name[0] == '%') glob->hash();
  if (glob) scopes_.introduce_newest();
  Node* node = lexical(variable);
  node->flags |= Node::Declares;
  return node;
}

Node* Parser::parse_declared_variable(std::string_view declarator) {
  check_stack_headroom();
  if (in_->accept_word("undef")) return make(NodeKind::Undefine);
  if (in_->accept("\\")) {
    if (!has(Feature::DeclaredRefs)) fail("The experimental declared_refs feature is not enabled");
    warn_by_default(Warning::ExperimentalDeclaredRefs, "Declaring references is experimental");
    return reference_to(parse_declared_variable(declarator));
  }
  if (in_->accept("(")) {
    Node* list = make(NodeKind::List);
    while (!in_->accept(")")) {
      list->children.push_back(parse_declared_variable(declarator));
      if (!in_->sees(")") && !in_->accept("=>")) expect(",");
      while (in_->accept(",")) {}
    }
    if (list->size() == 1 && !(*list)[0].is(NodeKind::Undefine)) list = list->children[0];
    list->flags |= Node::Parenthesized;
    return list;
  }
  const char sigil = in_->peek();
  if (!is_one_of(sigil, "$@%")) syntax_error();
  in_->advance();
  const std::optional<std::string> name = parse_variable_name(Quoting::Code);
  if (name) return declare(declarator, sigil + *name);
  Node* wrong = dereference(sigil, parse_reference_operand(Quoting::Code));
  error_near("Can't declare " + describe(*wrong) + " in \"" + std::string(declarator) + "\"");
  return wrong;
}

// The Class of `my Class $object`, which may be a constant. Null if there is none.
Stash* Parser::parse_declared_class() {
  if (in_->peek_word().empty()) return nullptr;
  const std::string type = in_->read_name();
  if (type == "__PACKAGE__") return site_.package;
  std::string name = type.ends_with("::") ? type.substr(0, type.size() - 2) : type;
  const Glob* glob = machine().find_glob(name, site_.package);
  if (Code* code = glob ? glob->code() : nullptr;
      code && code->routine && code->routine->form == Routine::Form::Constant)
    name = to_utf8(call_scalar(*code));
  Stash* named = machine().find_stash(name);
  if (!named) error_near("No such class " + type);
  return named;
}

Node* Parser::parse_declaration(std::string_view declarator) {
  Stash* const declared_class = parse_declared_class();
  Stash* const owner = declared_class ? declared_class : site_.package;  // Whose handlers are given the attributes.
  Node* declared = parse_declared_variable(declarator);
  if (declared_class)
    for (const Node* item : items_of(declared))
      if (item->is(NodeKind::Lexical)) declared_classes_[item->variable] = declared_class;
  if (declarator == "state") declared->flags |= Node::Once;
  std::vector<std::string> attributes = parse_attributes();
  std::erase(attributes, "shared");  // Without ithreads it means nothing, as in perl.
  if (attributes.empty()) return declared;
  Node* steps = make(NodeKind::List);
  for (Node* variable : declared->is(NodeKind::List) ? declared->children : Nodes{declared}) {
    if (!variable->is_variable()) continue;
    const auto make_call = [&] {
      Node* plain = scopes_.sub().clone(*variable);
      plain->flags = 0;
      return attribute_call(reference_to(plain), attributes, *owner);
    };
    if (declarator == "our") {
      run_special_block("BEGIN",
                        *compile_sub(SubTree::Role::Named, [&] { return Nodes{statement(make_call(), here())}; }));
      continue;
    }
    Node* call = make_call();
    steps->children.push_back(make(NodeKind::ListSlice, {make(NodeKind::Scalar, {call}), make(NodeKind::List)}));
  }
  if (steps->size() == 0) return declared;
  steps->children.push_back(declared);
  steps->flags |= Node::Declares | Node::Optional;
  return steps;
}

Node* Parser::parse_local() {
  Node* operand = parse_operators(Level::Power);
  scopes_.block().has_local = true;
  const auto localize = [this](const auto& self, Node& target) -> void {
    if (target.is(NodeKind::List) || target.is(NodeKind::Reference) || target.is(NodeKind::Conditional)) {
      for (std::size_t index = target.is(NodeKind::Conditional); index < target.size(); ++index)
        self(self, target[index]);
      return;
    }
    here();
    if (target.is(NodeKind::Lexical)) fail("Can't localize lexical variable " + target.variable->name);
    if (target.is(NodeKind::LastIndex)) fail("Can't localize through a reference");
    if (target.is(NodeKind::Capture)) target = *global('$', std::to_string(target.value.as_int()));
    check_modifiable(target, "local");
    target.flags |= Node::Localized;
  };
  localize(localize, *operand);
  return operand;
}

}  // namespace skein
