// Signatures. One becomes a check of the count, one list assignment from @_, and a statement for each default.
#include <algorithm>

#include "vm/object/array.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {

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
    error_in("syntax error", in_->near(after_sigil - 1, end));
    abort_compilation();
  }
  if (is_space(in_->at())) in_->peek();
  const std::string name = in_->starts_word() ? in_->read_name() : "";
  const bool has_default = in_->peek() == '=' && !is_one_of(in_->at(1), "=~>");
  if (has_default || is_one_of(in_->at(), ",)$@%") || in_->at_end()) return sigil + name;
  error_in("syntax error", refuse("Illegal operator following parameter in a subroutine signature",
                                  in_->text().find_first_of("$@%)", in_->position())));
  abort_compilation();
}

NodeList SubParser::parse_signature() {
  const Site site = here();
  Node* check = make(NodeKind::Signature);
  Node* targets = make(NodeKind::List);
  Nodes statements{statement(check, site), statement(make(NodeKind::ListAssign, {targets, global('@', "_")}), site)};
  std::int64_t least = 0, most = 0;
  char slurpy = 0;
  while (!in_->accept(")")) {
    const std::string name = parse_parameter_name();
    const char sigil = name[0];
    const auto refuse = [this](const std::string& message) { error_near(message, Scanner::Blame::NextToken); };
    const bool follows_slurpy = slurpy;
    const auto check_place = [&] {
      if (follows_slurpy) refuse(sigil == '$' ? "Slurpy parameter not last" : "Multiple slurpy parameters not allowed");
    };
    if (!in_->sees("=")) check_place();
    const bool is_global = name.substr(1) == "_";
    if (is_global) refuse("Can't use global " + name + " in subroutine signature");
    Node* variable = name.size() == 1 || is_global ? nullptr : assignments_->declare("my", name);
    if (variable || sigil == '$') targets->children.push_back(variable ? variable : make(NodeKind::Undefine));
    if (sigil != '$') slurpy = sigil;
    if (in_->accept("=")) {
      const Site default_site = here();
      Node* fallback = in_->sees(",") || in_->sees(")") ? nullptr : expressions_->parse_item();
      check_place();
      if (sigil != '$') refuse("A slurpy parameter may not have a default value");
      else if (!fallback && variable) refuse("Optional parameter lacks default expression");
      Node* is_missing = make(NodeKind::Binary, {global('@', "_"), constant(most)});
      is_missing->operation = Overload::LessEqual;
      if (fallback) {
        check_use_of_arguments(default_site, *fallback);
        fallback = variable ? make(NodeKind::Assign, {lexical(*variable->variable), fallback})
                            : make(NodeKind::Scalar, {fallback});
        statements.push_back(statement(make(NodeKind::And, {is_missing, fallback}), default_site));
      }
    } else if (sigil == '$' && least++ < most) {
      refuse("Mandatory parameter follows optional parameter");
    }
    most += sigil == '$';
    scopes_.introduce();
    if (!in_->sees(")")) expect(",");
    while (in_->accept(",")) {}
  }
  List limits{least, most, slurpy};
  check->value = Value::reference(*Array::make(limits));
  return statements;
}

}  // namespace skein
