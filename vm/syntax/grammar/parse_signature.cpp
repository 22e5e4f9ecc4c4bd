// Signatures. One becomes a check of the count, one list assignment from @_, and a statement for each default.
// The arguments for named parameters go to a hidden array, from which a native moves them to a hidden hash.
#include <algorithm>

#include "vm/exec/native.hpp"
#include "vm/object/array.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {

struct SubParser::Signature {
  Site site;
  Node* targets;
  Nodes statements;
  std::int64_t least = 0, most = 0;
  char slurpy = 0;

  // These are null until there is a named parameter.
  Variable *pairs = nullptr, *named = nullptr;
  Node* sorting = nullptr;  // The call of the native, which gains each one's name and whether it is required.
};

// Reads a sigil and the name, if there is one, and checks what comes after them.
std::string SubParser::parse_parameter_name() {
  const char sigil = in_->peek();
  const std::size_t before = in_->token_start(1), after_sigil = in_->position() + 1;
  const auto refuse = [&](const std::string& message, std::size_t end) {
    const std::string context = in_->near(before, std::min(end, in_->text().size()));
    error_in(message, context);
    return context;
  };
  if (!is_one_of(sigil, "$@%")) {
    if (sigil != ',') refuse("A signature parameter must start with '$', '@' or '%'", after_sigil);
    syntax_error();
  }
  in_->advance();
  if (in_->at() == '#' || is_one_of(in_->at(), "$:@%&*\\;{}")) {
    refuse(in_->at() == '#' ? "'#' not allowed immediately following a sigil in a subroutine signature"
                            : "Illegal character following sigil in a subroutine signature",
           after_sigil);
    const std::size_t end = std::min(in_->text().find_first_not_of(" $@%)", after_sigil), in_->text().size());
    abort_on_syntax(in_->near(after_sigil - 1, end));
  }
  if (is_space(in_->at())) in_->peek();
  const std::string name = in_->starts_word() ? in_->read_name() : "";
  if (starts_default() || is_one_of(in_->at(), ",)$@%") || in_->at_end()) return sigil + name;
  abort_on_syntax(refuse("Illegal operator following parameter in a subroutine signature",
                         in_->text().find_first_of("$@%)", in_->position())));
}

bool SubParser::starts_default() {
  return (in_->peek() == '=' && !is_one_of(in_->at(1), "=~>")) || in_->sees("//=") || in_->sees("||=");
}

std::optional<DefaultFor> SubParser::parse_default_operator() {
  if (in_->accept("//=")) return DefaultFor::Undefined;
  if (in_->accept("||=")) return DefaultFor::False;
  return in_->accept("=") ? std::optional(DefaultFor::Missing) : std::nullopt;
}

// `is_given` tells whether there was an argument. Gives false if no expression comes next.
bool SubParser::parse_default(Signature& signature, Node* variable, DefaultFor replaces, Node* is_given) {
  const Site site = here();
  if (in_->sees(",") || in_->sees(")")) return false;
  Node* fallback = expressions_->parse_item();
  check_use_of_arguments(site, *fallback);
  Node* is_kept = replaces == DefaultFor::Missing ? is_given : lexical(*variable->variable);
  if (replaces == DefaultFor::Undefined) is_kept = make(NodeKind::Defined, {is_kept});
  fallback =
      variable ? make(NodeKind::Assign, {lexical(*variable->variable), fallback}) : make(NodeKind::Scalar, {fallback});
  signature.statements.push_back(statement(make(NodeKind::Or, {is_kept, fallback}), site));
  return true;
}

Node* SubParser::hidden_variable(const char* sigil) {
  Node* node = lexical(scopes_.declare(sigil, Variable::Storage::Slot));
  node->flags |= Node::Declares;
  return node;
}

void SubParser::parse_positional_parameter(Signature& signature) {
  const auto refuse = [this](const std::string& message) { error_near(message, Scanner::Blame::NextToken); };
  const std::string name = parse_parameter_name();
  const char sigil = name[0], earlier_slurpy = signature.slurpy;
  const auto check_place = [&] {
    if (earlier_slurpy) refuse(sigil == '$' ? "Slurpy parameter not last" : "Multiple slurpy parameters not allowed");
    else if (signature.named && sigil == '$') refuse("Positional parameter follows named parameter");
  };
  if (!starts_default()) check_place();
  const bool is_global = name.substr(1) == "_";
  if (is_global) refuse("Can't use global " + name + " in subroutine signature");
  const bool is_tested = in_->sees("//=") || in_->sees("||=");
  Node* variable = name.size() > 1 && !is_global ? assignments_->declare("my", name)
                   : is_tested                   ? hidden_variable("$")
                                                 : nullptr;
  if (variable && signature.named)
    signature.statements.push_back(
        statement(make(NodeKind::ListAssign, {variable, lexical(*signature.pairs)}), signature.site));
  else if (variable || sigil == '$')
    signature.targets->children.push_back(variable ? variable : make(NodeKind::Undefine));
  if (sigil != '$') signature.slurpy = sigil;
  if (const std::optional<DefaultFor> replaces = parse_default_operator()) {
    Node* is_given = make(NodeKind::Binary, {global('@', "_"), constant(signature.most)});
    is_given->operation = Overload::Greater;
    const bool has_expression = parse_default(signature, variable, *replaces, is_given);
    check_place();
    if (sigil != '$') refuse("A slurpy parameter may not have a default value");
    else if (!has_expression && name.size() > 1) refuse("Optional parameter lacks default expression");
  } else if (sigil == '$' && signature.least++ < signature.most) {
    refuse("Mandatory parameter follows optional parameter");
  }
  signature.most += sigil == '$';
}

void SubParser::begin_named_parameters(Signature& signature) {
  Node *pairs = hidden_variable("@"), *named = hidden_variable("%");
  signature.pairs = pairs->variable;
  signature.named = named->variable;
  signature.targets->children.push_back(pairs);
  signature.sorting = make(
      NodeKind::Call, {dereference('&', constant(Value::reference(builtin_code(":$")))), nothing(),
                       make(NodeKind::Reference, {lexical(*signature.pairs)}), make(NodeKind::Reference, {named})});
  signature.statements.push_back(statement(signature.sorting, signature.site));
}

// After the colon.
void SubParser::parse_named_parameter(Signature& signature) {
  const auto refuse = [this](const std::string& message) { error_near(message, Scanner::Blame::NextToken); };
  here();
  warn_by_default(Warning::ExperimentalNamedParameters, "Named parameters in signatures are experimental");
  if (in_->peek() != '$') {
    refuse("A named signature parameter must start with '$'");
    syntax_error();
  }
  const std::string name = parse_parameter_name();
  if (name.size() == 1) return refuse("Named parameters must actually have a name");
  if (signature.slurpy) refuse("Slurpy parameter not last");
  if (!signature.named) begin_named_parameters(signature);
  const Value key = String::from_utf8(name.substr(1));
  const auto is_same = [&](const Node* other) {
    return other->value.is_string() && equal(other->value.as_string().text(), key.as_string().text());
  };
  Node* variable = assignments_->declare("my", name);
  if (std::ranges::any_of(signature.sorting->children, is_same)) refuse("Duplicated subroutine parameter name");
  const auto argument = [&] {
    Node* element = make(NodeKind::Element, {lexical(*signature.named), constant(key)});
    element->sigil = '$';
    return element;
  };
  signature.statements.push_back(statement(make(NodeKind::Assign, {variable, argument()}), signature.site));
  const std::optional<DefaultFor> replaces = parse_default_operator();
  if (replaces && !parse_default(signature, variable, *replaces, make(NodeKind::Exists, {argument()})))
    refuse("Optional parameter lacks default expression");
  if (!replaces && signature.least < signature.most) refuse("Mandatory parameter follows optional parameter");
  for (const Value& item : {key, Value(!replaces)}) signature.sorting->children.push_back(constant(item));
}

NodeList SubParser::parse_signature() {
  Signature signature{here(), make(NodeKind::List), {}};
  Node* check = make(NodeKind::Signature);
  signature.statements = {statement(check, signature.site),
                          statement(make(NodeKind::ListAssign, {signature.targets, global('@', "_")}), signature.site)};
  while (!in_->accept(")")) {
    if (in_->peek() == ':' && is_one_of(in_->at(1), "$@%") && in_->accept(":")) parse_named_parameter(signature);
    else parse_positional_parameter(signature);
    scopes_.introduce();
    if (!in_->sees(")")) expect(",");
    while (in_->accept(",")) {}
  }
  if (signature.named) signature.sorting->children[1] = constant(signature.slurpy != 0);
  const char slurpy = signature.named && !signature.slurpy ? '%' : signature.slurpy;
  check->value = Value::reference(*Array::make(List{signature.least, signature.most, slurpy}));
  return std::move(signature.statements);
}

}  // namespace skein
