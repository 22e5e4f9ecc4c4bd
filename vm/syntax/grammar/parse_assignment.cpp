// What can be assigned to, and the declarations: `my`, `our`, `state` and `local`.
#include <algorithm>

#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"

namespace skein {
namespace {

bool takes_list(const Node& target) {
  check_stack_headroom();
  if (target.is(NodeKind::Conditional)) return takes_list(target[1]) && takes_list(target[2]);
  return target.has(Node::Parenthesized) || target.is(NodeKind::List) || target.is(NodeKind::Slice) ||
         target.is_container();
}

bool is_state_variable(const Node& target) {
  check_stack_headroom();
  if (target.is(NodeKind::List))
    return std::ranges::any_of(target.children, [](const Node* item) { return is_state_variable(*item); });
  return target.is(NodeKind::Lexical) && target.has(Node::Declares) &&
         target.variable->storage == Variable::Storage::Capture;
}

// "$^X" for the name that is kept with a control character.
std::string printable(std::string name) {
  if (name[1] > 0 && name[1] < ' ') name.replace(1, 1, {'^', static_cast<char>(name[1] ^ 64)});
  return name;
}

bool has_reference(const Node& target) {
  check_stack_headroom();
  if (target.is(NodeKind::Conditional)) return has_reference(target[1]) || has_reference(target[2]);
  if (!target.is(NodeKind::List)) return target.is(NodeKind::Reference);
  return std::any_of(target.children.begin(), target.children.end(),
                     [](const Node* item) { return has_reference(*item); });
}

}  // namespace

Node* AssignmentParser::assignment(Node* target, Node* value) {
  // `my $x :attribute` is the call that applies the attribute, and then the variable.
  if (target->is(NodeKind::List) && target->has(Node::Declares) && target->has(Node::Optional)) {
    target->children.back() = assignment(target->children.back(), value);
    return target;
  }
  if (has_reference(*target)) return alias_assignment(target, value);
  const bool is_list = takes_list(*target);
  if (target->is(NodeKind::Conditional) && takes_list((*target)[1]) != takes_list((*target)[2]))
    error_near("Assignment to both a list and a scalar");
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
  if (!is_state_variable(*target)) return node;
  if (!target->is(NodeKind::List) && !target->has(Node::Parenthesized))
    return make(NodeKind::Initialize, {lexical(scopes_.hidden_state()), node, lexical(*target->variable)});
  error_near("Initialization of state variables in list currently forbidden", Scanner::Blame::NextToken);
  return node;
}

Node* AssignmentParser::reference_to(Node* operand) {
  if (operand->is(NodeKind::Call) && operand->has(Node::SharesArguments)) {
    (*operand)[0].flags |= operand->flags & Node::Parenthesized;
    operand = operand->children[0];
  }
  if (operand->is(NodeKind::List))
    for (Node*& item : operand->children)
      if (item->is(NodeKind::Call) && item->has(Node::SharesArguments)) item = item->children[0];
  return make(NodeKind::Reference, {operand});
}

void AssignmentParser::check_modifiable(Node& target, std::string_view by) {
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
    case Block:
      if (target.has(Node::Declares)) return;  // It stands for an assignment to references.
      break;
    case Scalar: return check_modifiable(target[0], by);
    case Conditional: check_modifiable(target[1], by); return check_modifiable(target[2], by);
    case Slice:
    case Undefine:
    case Step:
      if (target.sigil != '%' && !target.has(Node::Postfix)) return;
      break;
    case Builtin:
      if (target.is_builtin("keys") || target.is_builtin("pos")) return;
      if (!target.is_builtin("substr") && !target.is_builtin("vec")) break;
      if (target[0].is(Scalar) && target[0][0].is_container())
        error_near("Can't modify " + describe(target[0][0]) + " in " + describe(target));
      return check_modifiable(target[0], target.builtin->name);
    case Call: {
      const Code* code = target[0].is(Global) ? target[0].value.as<Glob>().code() : nullptr;
      if (!code || !code->is_defined() || code->is_lvalue) return;
      return error_near("Can't modify non-lvalue subroutine call of &" + code->full_name() + " in " + std::string(by));
    }
    default: break;
  }
  error_near("Can't modify " + describe(target) + " in " + std::string(by));
}

Node* AssignmentParser::declare(std::string_view declarator, const std::string& name) {
  const std::string quoted = "\"" + std::string(declarator) + "\"";
  here();
  const std::string kind = name[0] == '&' ? " subroutine " : " variable ";
  const bool is_wide = static_cast<unsigned char>(name[1]) >= 0x80 && in_->is_utf8();
  if (name.find("::") != std::string::npos) {
    error_near(declarator == "our" ? "No package name allowed for" + kind + name + " in \"our\""
                                   : quoted + kind + name + " can't be in a package",
               Scanner::Blame::LastToken);
  } else if (declarator != "our" && (name.substr(1) == "_" || (!is_letter(name[1]) && !is_wide))) {
    error_near("Can't use global " + printable(name) + " in " + quoted, Scanner::Blame::LastToken);
  }
  using enum Variable::Storage;
  const Ref<Glob> glob = declarator == "our" ? &machine().glob(name.substr(1), site_.package) : nullptr;

  const Variable* earlier = scopes_.declared_in_this_block(name);
  if (earlier && (!earlier->owner || earlier->owner == site_.package->definition)) {
    if (!glob || !earlier->glob)
      warn(Warning::Shadow, quoted + kind + name + " masks earlier declaration in same " +
                                (scopes_.is_pending(*earlier) ? "statement" : "scope"));
    else if (earlier->glob == glob) warn(Warning::Shadow, quoted + kind + name + " redeclared");
  } else if (const Variable* outer = glob && !scopes_.sub().is_eval ? scopes_.find_declaration(name) : nullptr;
             outer && outer->glob == glob && scopes_.sub().reachable.contains(outer)) {
    warn(Warning::Shadow, quoted + kind + name + " redeclared");
    warn(Warning::Shadow, "\t(Did you mean \"local\" instead of \"our\"?)\n");
  }
  Variable& variable = scopes_.declare(name, glob                    ? Package
                                             : declarator == "state" ? Capture
                                             : declarator == "field" ? Field
                                                                     : Slot);
  variable.glob = glob;
  if (glob && name[0] == '@') glob->array();
  if (glob && name[0] == '%') glob->hash();
  Node* node = lexical(variable);
  node->flags |= Node::Declares;
  return node;
}

void AssignmentParser::allow_declared_reference() {
  if (!has(Feature::DeclaredRefs)) reject("The experimental declared_refs feature is not enabled");
  caution(Warning::ExperimentalDeclaredRefs, "Declaring references is experimental");
}

// After the opening parenthesis.
Node* AssignmentParser::parse_declared_list(std::string_view declarator) {
  const std::string in_declarator = " in \"" + std::string(declarator) + "\"";
  Node* list = make(NodeKind::List);
  const Node* wrong = nullptr;
  while (!in_->accept(")") && !retreat_) {
    const std::string word(in_->peek_word());
    if (word == "my" || word == "our" || word == "state") {
      error_near("Can't redeclare \"" + word + "\"" + in_declarator, Scanner::Blame::BareToken);
      in_->advance(word.size());
    }
    const std::size_t start = in_->position();
    if (is_one_of(in_->peek(), "$@%\\(") || word == "undef")
      list->children.push_back(parse_declared_variable(declarator));
    if (in_->position() == start || (!is_one_of(in_->peek(), ",);$@%") && !in_->sees("=>") && !in_->at_end())) {
      in_->rewind(start);
      wrong = expressions_->parse_item();
    }
    if (!in_->sees(")") && !in_->accept("=>")) expect(",");
    while (in_->accept(",")) {}
  }
  if (wrong) error_near("Can't declare " + describe(*wrong) + in_declarator, Scanner::Blame::NextToken);
  if (list->size() == 1 && !(*list)[0].is(NodeKind::Undefine)) list = list->children[0];
  list->flags |= Node::Parenthesized;
  return list;
}

Node* AssignmentParser::parse_declared_variable(std::string_view declarator) {
  check_stack_headroom();
  if (in_->accept_word("undef")) return make(NodeKind::Undefine);
  if (in_->accept("\\")) {
    allow_declared_reference();
    Node* declared = parse_declared_variable(declarator);
    if (in_->sees("**")) error_near("Can't declare exponentiation (**) in \"" + std::string(declarator) + "\"");
    return reference_to(declared);
  }
  if (in_->accept("(")) return parse_declared_list(declarator);
  const char sigil = in_->peek();
  if (sigil == '*') return variables_->parse_lexical_glob(declarator);
  if (!is_one_of(sigil, "$@%")) syntax_error();
  in_->advance();
  if (const std::optional<std::string> dynamic = variables_->parse_dynamic_name(Naming::Declaration))
    return variables_->declare_dynamic_variable(declarator, sigil + *dynamic);
  const std::optional<std::string> name = variables_->parse_variable_name(Quoting::Code);
  if (name) return declare(declarator, sigil + *name);
  Node* wrong = dereference(sigil, variables_->parse_reference_operand(Quoting::Code));
  error_near("Can't declare " + describe(*wrong) + " in \"" + std::string(declarator) + "\"");
  return wrong;
}

// The Class of `my Class $object`, which may be a constant. Null if there is none.
Stash* AssignmentParser::parse_declared_class() {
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

// `my $x, $y = ...` declares only $x.
void AssignmentParser::check_parenthesized(std::string_view declarator, const Node& declared) {
  if (declared.has(Node::Parenthesized) || in_->peek() != ',') return;
  const std::string_view sigils = declarator == "local" ? "$@%*" : "$@%";
  std::size_t at = 0, variables = 0;
  for (;; ++variables) {
    while (is_space(in_->at(at)) || in_->at(at) == ',') ++at;
    if (!is_one_of(in_->at(at), sigils) || !is_word(in_->at(at + 1))) break;
    for (++at; is_word(in_->at(at));) ++at;
  }
  if (variables > 0 && is_one_of(in_->at(at), ";="))
    caution(Warning::Parenthesis, "Parentheses missing around \"" + std::string(declarator) + "\" list");
}

Node* AssignmentParser::parse_declaration(std::string_view declarator) {
  Stash* type = parse_declared_class();
  Stash* owner = type ? type : site_.package;  // Whose handlers are given the attributes.
  Node* declared = parse_declared_variable(declarator);
  if (type)
    for (const Node* item : declared->is(NodeKind::List) ? declared->children : Nodes{declared})
      if (item->is(NodeKind::Lexical)) declared_classes_[item->variable] = type;
  check_parenthesized(declarator, *declared);
  std::vector<std::string> attributes = subs_->parse_attributes();
  std::erase(attributes, "shared");  // Without ithreads it means nothing, as in perl.
  if (attributes.empty() || retreat_) return declared;
  Node* steps = make(NodeKind::List);
  for (Node* variable : declared->is(NodeKind::List) ? declared->children : Nodes{declared}) {
    while (variable->is(NodeKind::Reference)) variable = variable->children[0];
    if (!variable->is_variable()) continue;
    const auto make_call = [&] {
      Node* plain = scopes_.sub().clone(*variable);
      plain->flags = 0;
      return subs_->attribute_call(reference_to(plain), attributes, *owner);
    };
    if (declarator == "our") {
      subs_->run_special_block(
          "BEGIN", *subs_->compile_sub(SubTree::Role::Named, [&] { return Nodes{statement(make_call(), here())}; }));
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

Node* AssignmentParser::parse_local() {
  Node* operand = expressions_->parse_operators(Level::Power);
  scopes_.block().has_local = true;
  check_parenthesized("local", *operand);
  const auto localize = [this](const auto& self, Node& target) -> void {
    check_stack_headroom();
    if (target.is(NodeKind::Reference)) allow_declared_reference();
    if (target.is(NodeKind::List) || target.is(NodeKind::Reference) || target.is(NodeKind::Conditional)) {
      for (std::size_t index = target.is(NodeKind::Conditional); index < target.size(); ++index)
        self(self, target[index]);
      return;
    }
    here();
    if (target.is(NodeKind::Lexical)) fail("Can't localize lexical variable " + target.variable->name);
    if (target.is(NodeKind::LastIndex) || target.is(NodeKind::Assign) || target.is(NodeKind::ListAssign) ||
        target.is(NodeKind::Modify) || target.is(NodeKind::LogicalAssign))
      return warn(Warning::Syntax, "Useless localization of " + describe(target));
    if (target.is(NodeKind::Capture)) target = *global('$', std::to_string(target.value.as_int()));
    check_modifiable(target, "local");
    target.flags |= Node::Localized;
  };
  localize(localize, *operand);
  return operand;
}

}  // namespace skein
