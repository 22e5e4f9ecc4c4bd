// Checks that guess at what the programmer meant: a missing import, or a name that is misspelt or misread.
#include <algorithm>

#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/single_uses.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/dead_code.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {

// The glob of a variable or a handle that the program names here.
Glob& Adviser::mentioned_glob(const std::string& name) {
  const bool is_new = unit_.origin == SourceUnit::Origin::Program && !machine().find_glob(name, site_.package);
  Glob& glob = machine().glob(name, site_.package);
  here();
  if (is_new) note_first_use(glob);
  return glob;
}

// After `my Class $object`, the constant keys of $object->{...} must be among the class's `fields`, if it has any.
void Adviser::check_fields(const Node& container, Node& keys) {
  if (declared_classes_.empty() || !container.is(NodeKind::Dereference) || !container[0].is(NodeKind::Lexical)) return;
  const Variable& variable = *container[0].variable;
  const auto declared = declared_classes_.find(variable.declaration ? &*variable.declaration : &variable);
  const Glob* fields = declared == declared_classes_.end() ? nullptr : declared->second->find_glob("FIELDS");
  if (!fields || !fields->body->hash) return;
  for (const Node* key : keys.is(NodeKind::List) ? keys.children : Nodes{&keys}) {
    if (!key->is(NodeKind::Constant) || !key->value.is_string() || fields->body->hash->find(key->value.as_string()))
      continue;
    here();
    fail("No such class field \"" + to_utf8(key->value) + "\" in variable " + variable.name + " of type " +
         declared->second->name->to_utf8());
  }
}

void Adviser::warn_if_not_imported(char sigil, const std::string& name) {
  const Glob* glob = machine().find_glob(name, site_.package);
  if (!glob || (glob->code() && !glob->imported)) return;
  here();
  warn_by_default(Warning::Misc, "Variable \"" + (sigil + name) + "\" is not imported");
  if (glob->code()) warn_by_default(Warning::Misc, "\t(Did you mean &" + name + " instead?)\n");
}

// Checks the entries of barewords_ from `first` on, which are those of `tree`, and drops them.
void Adviser::check_barewords(SubTree& tree, std::size_t first) {
  const std::span own = std::span(barewords_).subspan(first);
  if (std::ranges::any_of(own, [](const auto& entry) { return entry.first->has(Node::Forbidden); })) {
    allow_barewords_in_dead_code(tree);
    journal().refuse("a bareword that only a constant rules out");  // Next time, the constant may differ.
  }
  for (const auto& [node, line] : own)
    if (node->has(Node::Forbidden))
      error("Bareword \"" + to_utf8(node->value) + "\" not allowed while \"strict subs\" in use at " +
            site_.file->to_utf8() + " line " + std::to_string(line) + ".\n");
  barewords_.resize(first);
}

// Checks the entries of early_calls_ from `first` on, and drops them.
void Adviser::check_early_calls(std::size_t first) {
  for (std::size_t index = first; index < early_calls_.size() && !error_count_; ++index)
    if (const auto& [glob, site] = early_calls_[index]; glob->code() && glob->code()->prototype)
      warn_at(site, Warning::Prototype, glob->effective_name() + "() called too early to check prototype");
  early_calls_.resize(first);
}

// For a word that has just been read, and is taken as a string.
void Adviser::warn_if_reserved(const std::string& word) {
  if (!std::all_of(word.begin(), word.end(), [](char letter) { return letter >= 'a' && letter <= 'z'; })) return;
  if (site_.pragmas.has(hint::strict_subs)) return;
  if (!warning_enabled(Warning::Reserved) || machine().find_stash(word) || in_->sees("->")) return;
  const std::string_view before = std::string_view(in_->text()).substr(0, in_->position());
  if (const std::size_t start = before.rfind(word); start > 0 && start != before.npos && before[start - 1] == '-')
    return;
  here();
  warn(Warning::Reserved, "Unquoted string \"" + word + "\" may clash with future reserved word");
}

// For a word at `start` that is taken as a string: in `3 &name` the ampersand was an operator.
void Adviser::warn_if_after_sigil(const std::string& word, std::size_t start) {
  const std::string_view before = std::string_view(in_->text()).substr(0, start);
  if (before.empty() || !is_one_of(before.back(), "*%&") || before.ends_with("&&") || before.ends_with("**")) return;
  here();
  const std::string sigil(1, before.back());
  warn_by_default(Warning::Ambiguous, "Operator or semicolon missing before " + sigil + word);
  warn_by_default(Warning::Ambiguous, "Ambiguous use of " + sigil + " resolved as operator " + sigil);
}

// For ${name} or, with a bracket, ${name[...]}, which could have been a call.
void Adviser::warn_if_ambiguous(char sigil, const std::string& name, char bracket) {
  if (!warning_enabled(Warning::Ambiguous) || (!is_letter(name[0]) && !(name[0] & 0x80))) return;
  const Glob* glob = bracket ? nullptr : machine().find_glob(name, site_.package);
  if (!builtins_->is_keyword(name) && !(glob && glob->code())) return;
  const std::string meant = name + (bracket == '[' ? "[...]" : bracket ? "{...}" : "");
  here();
  warn(Warning::Ambiguous, std::string("Ambiguous use of ") + sigil + "{" + meant + "} resolved to " + sigil + meant);
}

void Adviser::warn_of_smartmatch(std::string_view subject) {
  if (is_in_force(Change::SmartmatchDeprecated, site_.pragmas.version))
    warn_by_default(Warning::DeprecatedSmartmatch, std::string(subject) + " is deprecated");
  else if (!is_in_force(Change::SmartmatchKept, site_.pragmas.version))
    warn_by_default(Warning::ExperimentalSmartmatch, std::string(subject) + " is experimental");
}

}  // namespace skein
