// Checks that guess at what the programmer meant: a missing operator or import, or a name that is misspelt or misread.
#include <algorithm>

#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/syntax/parser.hpp"
#include "vm/value/convert.hpp"
#include "vm/value/single_uses.hpp"

namespace skein {
namespace {

bool is_name_byte(char character) { return is_word(character) || character == ':' || (character & 0x80); }

// The name or number that `text` ends with.
std::string_view last_word(std::string_view text) {
  const auto start = std::find_if_not(text.rbegin(), text.rend(), is_name_byte);
  return text.substr(text.rend() - start);
}

// The quoted string, variable or word that `text` starts with.
std::string_view first_token(std::string_view text) {
  if (is_one_of(text[0], "\"'`")) return text.substr(0, std::min(text.find(text[0], 1), text.size() - 1) + 1);
  return {text.begin(), std::find_if_not(text.begin() + 1, text.end(), is_name_byte)};
}

}  // namespace

// The glob of a variable or a handle that the program names here.
Glob& Parser::mentioned_glob(const std::string& name) {
  const bool is_new = unit_.origin == SourceUnit::Origin::Program && !machine().find_glob(name, site_.package);
  Glob& glob = machine().glob(name, site_.package);
  here();
  if (is_new) note_first_use(glob);
  return glob;
}

// After `my Class $object`, the constant keys of $object->{...} must be among the class's `fields`, if it has any.
void Parser::check_fields(const Node& container, Node& keys) {
  if (declared_classes_.empty() || !container.is(NodeKind::Dereference) || !container[0].is(NodeKind::Lexical)) return;
  const Variable& variable = *container[0].variable;
  const auto declared = declared_classes_.find(variable.declaration ? &*variable.declaration : &variable);
  const Glob* fields = declared == declared_classes_.end() ? nullptr : declared->second->find_glob("FIELDS");
  if (!fields || !fields->body->hash) return;
  for (const Node* key : items_of(&keys)) {
    if (!key->is(NodeKind::Constant) || !key->value.is_string() || fields->body->hash->find(key->value.as_string()))
      continue;
    here();
    fail("No such class field \"" + to_utf8(key->value) + "\" in variable " + variable.name + " of type " +
         declared->second->name->to_utf8());
  }
}

// What perl calls the term that comes next; empty if what comes next could be an operator.
std::string_view Parser::kind_of_next_term() {
  const char first = in_->peek();
  if (is_digit(first)) return "Number";
  if (first == '$') return "Scalar";
  if (first == '@') return "Array";
  if (first == '\\') return "Backslash";
  if (first == '`') return "Backticks";
  if (first == '"' || first == '\'') return "String";
  return in_->starts_word() && !is_keyword(in_->peek_word()) ? "Bareword" : "";
}

void Parser::warn_if_operator_is_missing() {
  const std::string_view kind = kind_of_next_term();
  const std::string_view before = std::string_view(in_->text()).substr(0, in_->position());
  const std::string_view previous = before.substr(0, before.find_last_not_of(" \t\n") + 1), word = last_word(previous);
  const bool is_bare =
      !word.empty() && !is_digit(word[0]) &&
      (word.size() == previous.size() || !is_one_of(previous[previous.size() - word.size() - 1], "$@%&"));
  const bool follows_term = word.empty() ? !previous.empty() && is_one_of(previous.back(), ")]}\"'")
                                         : word.back() != ':' && !(is_bare && is_keyword(word));
  if (kind.empty() || !follows_term) return;

  const std::string place = " at " + site_.file->to_utf8() + " line ";
  const bool starts_line = before.ends_with('\n');
  if (starts_line && kind == "Bareword")
    return warn(Warning::Semicolon, "Semicolon seems to be missing" + place + std::to_string(here().line - 1) + ".\n");
  const std::string context = in_->context(Scanner::Blame::NextToken);
  const std::string next = in_->make_string(first_token(in_->rest()))->to_utf8();
  warn_by_default(Warning::Syntax, std::string(kind) + " found where operator expected" + place +
                                       std::to_string(here().line) + ", " + context + "\n");
  warn_by_default(Warning::Syntax, starts_line ? "\t(Missing semicolon on previous line?)\n"
                                   : is_bare
                                       ? "\t(Do you need to predeclare " + in_->make_string(word)->to_utf8() + "?)\n"
                                       : "\t(Missing operator before " + next + "?)\n");
}

void Parser::warn_if_not_imported(char sigil, const std::string& name) {
  const Glob* glob = machine().find_glob(name, site_.package);
  if (!glob || (glob->code() && !glob->imported)) return;
  here();
  warn_by_default(Warning::Misc, "Variable \"" + (sigil + name) + "\" is not imported");
  if (glob->code()) warn_by_default(Warning::Misc, "\t(Did you mean &" + name + " instead?)\n");
}

// For a word that has just been read, and is taken as a string.
void Parser::warn_if_reserved(const std::string& word) {
  if (!std::all_of(word.begin(), word.end(), [](char letter) { return letter >= 'a' && letter <= 'z'; })) return;
  if (site_.pragmas.has(hint::strict_subs)) return;
  if (!warning_enabled(Warning::Reserved) || machine().find_stash(word) || in_->sees("->")) return;
  const std::string_view before = std::string_view(in_->text()).substr(0, in_->position());
  if (const std::size_t start = before.rfind(word); start > 0 && start != before.npos && before[start - 1] == '-')
    return;
  here();
  warn(Warning::Reserved, "Unquoted string \"" + word + "\" may clash with future reserved word");
}

// For ${name} or, with a bracket, ${name[...]}, which could have been a call.
void Parser::warn_if_ambiguous(char sigil, const std::string& name, char bracket) {
  if (!warning_enabled(Warning::Ambiguous) || (!is_letter(name[0]) && !(name[0] & 0x80))) return;
  const Glob* glob = bracket ? nullptr : machine().find_glob(name, site_.package);
  if (!is_keyword(name) && !(glob && glob->code())) return;
  const std::string meant = name + (bracket == '[' ? "[...]" : bracket ? "{...}" : "");
  here();
  warn(Warning::Ambiguous, std::string("Ambiguous use of ") + sigil + "{" + meant + "} resolved to " + sigil + meant);
}

}  // namespace skein
