// Skein's two additions to Perl: dynamic variables (`my $*name`) and lexical typeglobs (`my *name`).
// Both are spelled out here in nodes that the language already has, so no later pass knows of them.
#include <unordered_set>

#include "vm/exec/dynamic_variables.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"

namespace skein {
namespace {

struct DeclaredDynamics : Object {
  std::unordered_set<std::string> names;  // With no sigil.
};

// In Perl, `@*` and `%*` are variables, which one of these could follow.
bool is_infix_word(std::string_view word) {
  if (word.starts_with('x') && word.find_first_not_of("0123456789", 1) == word.npos) return true;
  for (const std::string_view infix : {"and", "cmp", "eq", "for", "foreach", "ge", "gt", "if", "isa", "le", "lt", "ne",
                                       "or", "unless", "until", "when", "while", "xor"})
    if (word == infix) return true;
  return false;
}

}  // namespace

// Straight after a sigil: "*name", if that is what comes next and it could mean nothing in Perl.
std::optional<std::string> VariableParser::parse_dynamic_name(Naming naming) {
  const std::size_t start = in_->position();
  const char sigil = start > 0 ? in_->text()[start - 1] : '\0';
  if (in_->at() != '*' || !in_->starts_word(1) || !is_one_of(sigil, "$@%#")) return std::nullopt;
  in_->advance();
  const std::string_view word = in_->peek_word();
  const std::string name = "*" + in_->make_string(word)->to_utf8();
  auto& declared = machine().state<DeclaredDynamics>().names;
  if (naming == Naming::Declaration) declared.insert(name);
  if (sigil != '$' && is_infix_word(word) && !declared.contains(name)) {
    in_->rewind(start);
    return std::nullopt;
  }
  in_->advance(word.size());
  machine().has_dynamic_variables = true;
  return name;
}

Node* VariableParser::call_of_builtin_native(std::string_view native, const std::string& argument) {
  return make(NodeKind::Call, {dereference('&', constant(Value::reference(builtin_code(native)))),
                               constant(String::from_utf8(argument))});
}

// A use never captures: it is looked up each time, among the callers.
Node* VariableParser::dynamic_variable(char sigil, const std::string& name) {
  return dereference(sigil, call_of_builtin_native("$*", sigil + name));
}

// An ordinary `my` that is referenced at once. That fills its slot, which is how a look-up knows that it has run.
Node* VariableParser::declare_dynamic_variable(std::string_view declarator, const std::string& name) {
  if (declarator != "my") error_near("A dynamic variable can only be declared with \"my\"");
  Node* variable = lexical(scopes_.declare(name, Variable::Storage::Slot));
  variable->flags |= Node::Declares;
  Node* declared = dereference(name[0], make(NodeKind::Reference, {variable}));
  declared->flags |= Node::Declares;
  return declared;
}

// `*{ my $holder = a new glob }`, and from then on `*name` is `*$holder`.
Node* VariableParser::parse_lexical_glob(std::string_view declarator) {
  in_->advance();
  const std::string name = in_->starts_word() ? in_->read_name() : "";
  if (declarator != "my" || name.empty() || name.find("::") != std::string::npos) syntax_error();
  Node* holder = lexical(scopes_.declare(std::string(glob_holder_prefix) + name, Variable::Storage::Slot));
  holder->flags |= Node::Declares;
  Node* declared = dereference('*', make(NodeKind::Assign, {holder, call_of_builtin_native("my *", name)}));
  declared->flags |= Node::Declares;
  return declared;
}

Node* VariableParser::lexical_glob(const std::string& name) {
  Variable* holder = scopes_.find(std::string(glob_holder_prefix) + name);
  return holder ? dereference('*', lexical(*holder)) : nullptr;
}

}  // namespace skein
