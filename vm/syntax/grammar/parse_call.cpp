// Words that are not keywords: calls of named subs, with their prototypes, class names and barewords.
#include <algorithm>

#include "vm/builtins/scoped_native.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/extension_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"
#include "vm/syntax/keywords.hpp"

namespace skein {
namespace {

// Whether an argument fits one of the sigils after a backslash in a prototype.
bool fits(const Node& argument, char sigil) {
  if (sigil == '&') return is_sub_itself(argument);
  if (sigil != '$') return argument.is_variable(sigil) || (sigil == '*' && argument.has(Node::Bareword));
  const bool is_computed = argument.is(NodeKind::Constant) || argument.is(NodeKind::Binary);
  return !argument.is_container() && !is_computed && !is_sub_itself(argument) &&
         (yields_one(argument) || argument.is(NodeKind::Call) || argument.is(NodeKind::Method));
}

bool takes_handle_first(const Code& code) {
  const std::string_view prototype = code.prototype ? code.prototype->view() : "";
  const std::size_t first = prototype.find_first_not_of("; ");
  return first != std::string_view::npos && prototype[first] == '*';
}

std::string expected_type(std::string_view sigils) {
  return sigils == "@"   ? "array"
         : sigils == "%" ? "hash"
         : sigils == "&" ? "subroutine"
         : sigils == "*" ? "symbol"
                         : "scalar";
}

// `method {@list} ...`, whose invocant is whatever comes first.
void call_method_on_list(Call& call) {
  const Ref<Code> method = resolve_method(call.size() > 0 ? call[0] : Value(""), call.data().as_string());
  call.results = skein::call(*method, call.arguments, call.want);
}

// An experimental function of `builtin` warns each time that it is called, unless the call was seen here.
// Gives its silent twin.
Value warn_if_experimental(const Code& code, const Pragmas& pragmas) {
  if (!code.routine || !code.package || code.package->name->view() != "builtin" || !code.name) return {};
  if (code.routine->form == Routine::Form::Compiled) return {};
  if (is_experimental_builtin(code.name->view(), pragmas.version))
    warn(Warning::ExperimentalBuiltin, "Built-in function '" + code.full_name() + "' is experimental");
  return code.routine->form == Routine::Form::Native ? static_cast<Native&>(*code.routine).data : Value();
}

}  // namespace

// A sub that has been imported, or put in CORE::GLOBAL, in place of a builtin.
Code* CallParser::override_of(std::string_view name) {
  const Ref<String> key = String::make(name);
  if (const Glob* own = site_.package->find_glob(*key); own && own->code() && (own->imported & Glob::ImportedCode))
    return own->code();
  const Glob* shared = global_overrides_->find_glob(*key);
  return shared && (shared->imported & Glob::ImportedCode) ? shared->code() : nullptr;
}

Node* CallParser::bareword(const std::string& name) {
  Node* node = constant(String::from_utf8(name));
  node->flags |= Node::Bareword;
  if (!site_.pragmas.has(hint::strict_subs)) return node;
  node->flags |= Node::Forbidden;
  barewords_.emplace_back(node, in_->line());
  return node;
}

Node* CallParser::method_call(Node* invocant, Node* method, Nodes arguments) {
  invocant->flags &= ~Node::Forbidden;
  arguments.insert(arguments.begin(), {method, invocant});
  return make(NodeKind::Method, std::move(arguments));
}

Node* CallParser::parse_word() {
  const std::size_t start = in_->position();
  std::string word(in_->peek_word());
  in_->advance(word.size());
  const bool is_qualified = in_->rest().starts_with("::") && !is_quoting_word(word);
  const std::size_t after_word = in_->position();
  while (is_space(in_->at())) in_->advance();
  if (!is_qualified && in_->rest().starts_with("=>")) return constant(in_->make_string(word));
  in_->rewind(start);
  if (const Glob* glob = word[0] == 'v' ? machine().find_glob(word, site_.package) : nullptr;
      !glob || !glob->code() || (in_->at(word.size()) == '.' && is_digit(in_->at(word.size() + 1))))
    if (std::optional<Value> version = in_->read_version_string()) return constant(*version);
  in_->rewind(after_word);

  if (Node* term = is_qualified ? nullptr : extensions_->parse_extended_term(word)) return term;
  if (word == "CORE" && is_qualified && in_->starts_word(2)) {
    in_->advance(2);
    word = in_->peek_word();
    in_->advance(word.size());
    if (is_quoting_word(word) || (!in_->rest().starts_with("::") && (in_->at() != '\'' || is_reserved(word)))) {
      if (!is_reserved(word)) reject("CORE::" + word + " is not a keyword");
      if (Node* node = builtins_->parse_keyword(word)) return node;
      in_->rewind(start);
      syntax_error();
    }
  } else if (Variable* variable = is_qualified ? nullptr : scopes_.find("&" + word)) {
    const Variable& declaration = variable->declaration ? *variable->declaration : *variable;
    return parse_named_call(word, lexical(*variable),
                            declaration.glob ? declaration.glob->code() : declaration.code.get());
  } else if (!is_qualified && builtins_->is_keyword(word)) {
    const Builtin* entry = find_builtin(word);
    const bool is_fixed = word == "pos" || word == "prototype" || word == "study";
    const bool can_override = (entry && !entry->arguments.starts_with("BT") && !is_fixed) || word == "require" ||
                              (word == "do" && !in_->sees("{"));
    Code* custom = can_override ? override_of(word) : nullptr;
    if (!custom) {
      if (word == "dump") reject("dump() must be written as CORE::dump() as of Perl 5.30");
      const bool may_warn = entry && can_override && word != "glob" && warning_enabled(Warning::Ambiguous, site_);
      const Glob* namesake = may_warn ? site_.package->find_glob(word) : nullptr;
      if (namesake && namesake->code() && word == "lock")
        return parse_named_call(word, global('&', word), namesake->code());
      if (namesake && namesake->code() && !namesake->code()->is_method)
        caution(Warning::Ambiguous, "Ambiguous call resolved as CORE::" + word + "(), qualify as such or use &");
      Node* node = builtins_->parse_keyword(word);
      if (node) return node;
      in_->rewind(start);
      give_up_on_syntax();
      return nothing();
    }
    const Glob* own = site_.package->find_glob(word);
    Node* callee = global('&', own && own->code() == custom ? word : "CORE::GLOBAL::" + word);
    if (word == "require") return make(NodeKind::Call, {callee, statements_->parse_require()->children[0]});
    Node* node = parse_named_call(word, callee, custom);
    if (node->is(NodeKind::Call)) node->value = word;
    return node;
  }

  in_->rewind(start);
  const std::string name = in_->read_name();
  if ((in_->at() == '\'' && in_->is_apostrophe_separator()) || in_->rest().starts_with("::"))
    reject("Bad name after " + name + (in_->at() == '\'' ? "'" : "::"));
  if (name.size() > 2 && name.ends_with("::")) {
    const std::string package = name.substr(0, name.size() - 2);
    if (!machine().find_stash(package))
      caution(Warning::Bareword, "Bareword \"" + name + "\" refers to nonexistent package");
    return constant(String::from_utf8(package));
  }
  Glob* glob = machine().find_glob(name, site_.package);
  Code* known = glob ? glob->code() : nullptr;
  if (in_->sees("=>") && (!known || name == word)) return constant(String::from_utf8(name));
  if (in_->sees("(")) {
    Node* callee = global('&', name);
    if (!known && warning_enabled(Warning::Prototype, site_))
      early_calls_.emplace_back(callee->value.as<Glob>(), here());
    return parse_named_call(name, callee, known);
  }
  if (Node* call = parse_indirect_call(name, known)) return call;
  if (known) return parse_named_call(name, global('&', *glob), known);
  adviser_->warn_if_reserved(name);
  adviser_->warn_if_after_sigil(name, start);
  return bareword(name);
}

// `new Class(...)`, `method $object ...` or `method {$object} ...`; null if that is not what comes next.
Node* CallParser::parse_indirect_call(const std::string& method, const Code* known) {
  if ((known && takes_handle_first(*known)) || !has(Feature::Indirect)) return nullptr;
  const std::size_t start = in_->position();
  Node* invocant = nullptr;
  if (!known && (in_->peek() == '$' || in_->at() == '{')) {
    const Glob* handle = machine().find_glob(method, site_.package);
    if (!handle || !handle->body->io) invocant = variables_->parse_reference_operand(Quoting::Code);
  } else if (const std::string_view word = in_->peek_word();
             !word.empty() && (!builtins_->is_keyword(word) || in_->at(word.size()) == ':')) {
    std::string name = in_->read_name();
    const bool is_marked = name.ends_with("::");
    if (is_marked) name.resize(name.size() - 2);
    const Glob* glob = machine().find_glob(name, site_.package);
    const bool is_class = machine().find_stash(name) || (glob && glob->body->io);
    const bool is_sub = (glob && glob->code()) || scopes_.find("&" + name);
    const bool is_operator = name[0] == 'x' && name.find_first_not_of("0123456789", 1) == std::string::npos;
    if (is_marked || (!is_sub && !is_operator && (is_class || !known) && !in_->sees("=>")))
      invocant = constant(String::from_utf8(name));
  }
  if (invocant && (invocant->is_container() || (invocant->is(NodeKind::Block) && invocant->size() == 0))) {
    const auto native = skein::make<Native>(call_method_on_list, Native::Arguments::Copied);
    native->data = String::from_utf8(method);
    Nodes children = parse_arguments();
    children.insert(children.begin(), {dereference('&', constant(Value::reference(*Code::make(native)))), invocant});
    return make(NodeKind::Call, std::move(children));
  }
  if (invocant) return method_call(invocant, constant(String::from_utf8(method)), parse_arguments());
  in_->rewind(start);
  return nullptr;
}

NodeList CallParser::parse_arguments() {
  if (!in_->accept("(")) return expressions_->starts_term() ? items_of(expressions_->parse_list()) : Nodes();
  Nodes arguments = in_->sees(")") ? Nodes() : items_of(expressions_->parse_expression());
  expect(")");
  return arguments;
}

NodeList CallParser::parse_unary_argument() {
  if (in_->sees("(")) return parse_arguments();
  // After `shift` or the like, // and < are more often operators than the start of an operand.
  const bool is_operator =
      in_->sees("//") || (in_->sees("~~") && is_space(in_->at(2))) || (in_->at() == '/' && is_space(in_->at(1))) ||
      (in_->at() == '<' && in_->at(1) != '<' && in_->rest().find('>') > in_->rest().find_first_of(" ;\n"));
  return expressions_->starts_term() && !is_operator ? Nodes{expressions_->parse_operators(Level::Shift)} : Nodes();
}

Node* CallParser::parse_named_call(const std::string& name, Node* callee, Code* known) {
  const Ref<Code> code = known;
  if (const std::string_view keyword = code ? keyword_behind(*code) : ""; !keyword.empty())
    return builtins_->parse_keyword(keyword);
  if (code && saves_in_callers_block(*code)) scopes_.block().has_local = true;
  std::string prototype = code && code->prototype ? std::string(code->prototype->view()) : "@";
  std::erase_if(prototype, is_space);
  const std::string_view shape =
      std::string_view(prototype).substr(std::min(prototype.find_first_not_of(';'), prototype.size()));
  const bool is_unary = (shape.size() == 1 && is_one_of(shape[0], "$_*+")) || (shape.size() == 2 && shape[0] == '\\') ||
                        (shape.starts_with("\\[") && shape.find(']') == shape.size() - 1);
  Nodes arguments;
  if (shape.starts_with('&') && in_->sees("{")) {
    arguments.push_back(subs_->closure([this] { return Nodes{statements_->parse_block()}; }));
    subs_->note_end_of_anonymous_sub();
    if (expressions_->starts_term()) {
      const Nodes rest = items_of(expressions_->parse_list());
      arguments.insert(arguments.end(), rest.begin(), rest.end());
    }
  } else if (!prototype.empty() || in_->sees("(")) {
    arguments = is_unary ? parse_unary_argument() : parse_arguments();
  }
  here();
  if (const Value twin = code ? warn_if_experimental(*code, site_.pragmas) : Value(); twin.is_defined())
    callee = dereference('&', constant(twin));
  if (prototype != "@") apply_prototype(code->is_lexical ? name : code->full_name(), prototype, arguments);

  if (prototype.empty() && code->is_defined() && code->routine->form == Routine::Form::Constant) {
    const auto& routine = static_cast<const ConstantRoutine&>(*code->routine);
    if (!routine.is_list) {
      Glob* holder = callee->is(NodeKind::Global) ? journal().late_constant(callee->value.as<Glob>()) : nullptr;
      Node* node = holder ? global('$', *holder) : constant(load(routine.values[0]));
      node->flags |= Node::Folded;
      if (!holder && routine.values[0].is_box()) node->flags |= Node::Once;
      return node;
    }
  }
  arguments.insert(arguments.begin(), callee);
  return make(NodeKind::Call, std::move(arguments));
}

void CallParser::apply_prototype(const std::string& name, std::string_view prototype, Nodes& arguments) {
  const std::string_view whole = prototype;
  bool is_optional = false;
  for (std::size_t index = 0;; ++index) {
    for (; prototype.starts_with(';'); prototype.remove_prefix(1)) is_optional = true;
    if (prototype.starts_with('@') || prototype.starts_with('%')) return;
    if (index == arguments.size()) {
      if (prototype.starts_with('_') && !is_optional) arguments.push_back(topic());
      else if (!prototype.empty() && !is_optional) error_near("Not enough arguments for " + name);
      return;
    }
    if (prototype.empty()) return error_near("Too many arguments for " + name);
    Node*& argument = arguments[index];
    const auto wrong_type = [&](const std::string& expected) {
      error_near("Type of arg " + std::to_string(index + 1) + " to " + name + " must be " + expected + " (not " +
                 (argument->is(NodeKind::Call) ? "subroutine entry" : describe(*argument)) + ")");
    };
    const auto pass_reference = [&] {
      argument->flags &= ~Node::Parenthesized;
      argument =
          argument->has(Node::Bareword) ? builtins_->handle_argument(argument) : assignments_->reference_to(argument);
    };
    const char code = prototype[0];
    prototype.remove_prefix(1);
    if (code == '\\' && !prototype.empty()) {
      const bool is_set = prototype[0] == '[';
      const std::size_t end = is_set ? prototype.find(']') : 0;
      if (end == std::string_view::npos) fail("Malformed prototype for " + name + ": " + std::string(whole));
      const std::string_view sigils = prototype.substr(is_set, is_set ? end - 1 : 1);
      prototype.remove_prefix(end + 1);
      if (std::any_of(sigils.begin(), sigils.end(), [&](char sigil) {
            return fits(*argument, sigil) && !(is_set && sigil == '$' && argument->is_variable('*'));
          }))
        pass_reference();
      else wrong_type(is_set ? "one of [" + std::string(sigils) + "]" : expected_type(sigils));
    } else if (code == '&') {
      const bool is_code = argument->is(NodeKind::Closure) || argument->is(NodeKind::Undefine) ||
                           (argument->is(NodeKind::Reference) && (*argument)[0].is_variable('&'));
      if (!is_code) wrong_type(index == 0 ? "block or sub {}" : "sub {}");
    } else if ((code == '+' && argument->is_container()) || (code == '*' && argument->is_variable('*'))) {
      pass_reference();
    } else if (is_one_of(code, "$*+") || (code == '_' && (prototype.empty() || is_one_of(prototype[0], ";@%")))) {
      if (code == '*') argument->flags &= ~Node::Forbidden;
      if (!yields_one(*argument)) argument = make(NodeKind::Scalar, {argument});
    } else {
      fail("Malformed prototype for " + name + ": " + std::string(whole));
    }
  }
}

}  // namespace skein
