// Subroutines: their headers and bodies, installing them, and the special blocks.
#include <algorithm>

#include "vm/bytecode/body.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/class_parser.hpp"
#include "vm/syntax/grammar/extension_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {

struct SubParser::SubHeader {
  SubKind kind;
  Ref<String> prototype;
  bool is_lvalue = false, is_method = false, is_const = false;
  bool runs_once = false;               // BEGIN and its kind.
  std::vector<std::string> attributes;  // Those that are not built in.

  void describe(Code& code) const {
    code.prototype = prototype;
    code.is_lvalue |= is_lvalue;
    code.is_method |= is_method;
  }
};

namespace {

// `sub () { $variable }`, which perlsub says may become a constant. With `return` it does not.
bool is_only_a_variable(const Code& code) {
  if (!code.routine || code.routine->form != Routine::Form::Compiled || code.is_lvalue || code.is_method) return false;
  const auto& body = static_cast<const Body&>(*code.routine);
  if (!code.prototype || code.prototype->size() > 0 || body.captures.size() != 1 || !body.source) return false;
  std::string text = body.source->to_utf8();
  std::erase_if(text, [](char character) { return is_space(character) || character == ';'; });
  const Variable& variable = *body.captures[0];
  return variable.sigil() == '$' && text == "{" + variable.name + "}" && variable.source &&
         variable.source->storage == Variable::Storage::Slot;
}

bool ends_attributes(std::string_view word) {
  return word == "or" || word == "and" || word == "for" || word == "foreach" || word == "if" || word == "unless" ||
         word == "while" || word == "until";
}

void check_prototype(const std::string& name, const std::string& text) {
  char slurpy = 0, previous = 0;
  bool follows_slurpy = false, follows_topic = false, is_in_set = false;
  for (const char code : text) {
    if (is_space(code)) continue;
    follows_slurpy |= slurpy != 0;
    follows_topic |= previous == '_' && !is_one_of(code, ";@%_");
    if (is_one_of(code, "[]")) is_in_set = code == '[';
    if (is_one_of(code, "@%") && previous != '\\' && !is_in_set && !slurpy) slurpy = code;
    previous = code;
  }
  const auto report = [&](const std::string& problem) {
    std::string shown = text;
    for (std::size_t at = 0; (at = shown.find('\0', at)) != shown.npos;) shown.replace(at, 1, "\\0");
    warn(Warning::Illegalproto, problem + " for " + name + " : " + shown);
  };
  if (follows_slurpy) report(std::string("Prototype after '") + slurpy + "'");
  if (is_in_set) report("Missing ']' in prototype");
  if (text.find_first_not_of("$@%*;[]&\\_+ \t\n") != text.npos) report("Illegal character in prototype");
  if (follows_topic) report("Illegal character after '_' in prototype");
}

}  // namespace

Ref<Code> SubParser::compile_sub(SubTree::Role role, const std::function<Nodes()>& parse_body) {
  SubTree tree;
  tree.role = role;
  const std::size_t start = in_->position();
  const std::size_t outer_barewords = barewords_.size(), outer_calls = early_calls_.size();
  scopes_.enter_sub(tree);
  tree.start = *statement(nothing(), here())->site;  // Like a statement's, it must not hold the guards in %^H.
  OpenBlock block = statements_->open_block();
  tree.root = statements_->close_block(block, parse_body());
  scopes_.leave_sub();
  adviser_->check_barewords(tree, outer_barewords);
  if (role != SubTree::Role::Named) adviser_->check_early_calls(outer_calls);  // A named sub may call itself.
  Ref<Code> code = Code::make(error_count_ ? nullptr : backend_(tree));
  code->package = site_.package;
  journal().compiled(*code);
  if (code->routine && role != SubTree::Role::TopLevel && in_->position() > start)
    static_cast<Body&>(*code->routine).source =
        in_->make_string(in_->respelling.applied_to(in_->text(), start, in_->position()));
  return code;
}

Node* SubParser::closure(Code& code) {
  Node* node = make(NodeKind::Closure);
  node->value = Value::reference(code);
  return node;
}

void SubParser::note_end_of_anonymous_sub() {
  const std::size_t end = in_->position();
  in_->accept(",");
  in_->peek();
  line_after_sub_ = in_->line();
  in_->rewind(end);
}

Node* SubParser::closure(const std::function<Nodes()>& parse_body) {
  return closure(*compile_sub(SubTree::Role::Anonymous, parse_body));
}

std::vector<std::string> SubParser::parse_attributes() {
  std::vector<std::string> attributes;
  if (in_->peek() != ':' || in_->at(1) == ':') return attributes;
  const std::size_t start = in_->position();
  if (in_->at(1) == '=') fail("Use of := for an empty attribute list is not allowed");
  in_->advance();
  while (!in_->peek_word().empty()) {
    std::string attribute(in_->peek_word());
    if (ends_attributes(attribute) && in_->at(attribute.size()) != '(') return attributes;
    in_->advance(attribute.size());
    if (in_->at() == '(')
      attribute += "(" + in_->read_delimited("Unterminated attribute parameter in attribute list").text + ")";
    attributes.push_back(attribute);
    if (in_->peek() != ':') continue;
    if (in_->at(1) == ':') break;
    in_->advance();
  }
  if (!in_->peek() || is_one_of(in_->at(), ";={}()") || starts_default()) return attributes;
  if (attributes.empty()) {  // The colon of a ?: instead.
    in_->rewind(start);
    return attributes;
  }
  error_near(std::string("Invalid separator character '") + in_->at() + "' in attribute list");
  abort_compilation();
}

SubParser::SubHeader SubParser::parse_sub_header(const std::string& name, SubKind kind) {
  SubHeader header;
  header.kind = kind;
  if (kind.is_method) classes_->class_for("method");
  else if (in_->peek() == '(' && !has(Feature::Signatures))
    header.prototype = in_->make_string(in_->read_delimited("Prototype not terminated").text);
  Ref<String> from_attribute;
  here();
  if (header.prototype) check_prototype(name, header.prototype->to_utf8());
  for (const std::string& attribute : parse_attributes()) {
    if (attribute == "lvalue") header.is_lvalue = true;
    else if (attribute == "method") header.is_method = true;
    else if (attribute == "const") header.is_const = true;
    else if (!attribute.starts_with("prototype(")) header.attributes.push_back(attribute);
    else if (std::exchange(from_attribute, in_->make_string(attribute.substr(10, attribute.size() - 11))))
      warn(Warning::Misc, "Attribute " + attribute + " discards earlier prototype attribute in same sub");
  }
  here();
  if (header.is_lvalue && kind.is_async) warn("Pointless use of :lvalue on async sub");
  if (header.is_const) warn_of_experiment(Warning::ExperimentalConstAttr, ":const");
  if (!from_attribute) return header;
  const std::string owner = name == "?" ? site_.package->name->to_utf8() + "::__ANON__" : name;
  check_prototype(owner, from_attribute->to_utf8());
  if (header.prototype)
    warn(Warning::Prototype, "Prototype '" + header.prototype->to_utf8() + "' overridden by attribute 'prototype(" +
                                 from_attribute->to_utf8() + ")' in " + owner);
  header.prototype = from_attribute;
  return header;
}

Ref<Code> SubParser::parse_sub_body(SubTree::Role role, const SubHeader& header) {
  std::optional<Value> constant_value;
  const bool is_method = header.kind.is_method;
  const auto parse_body = [&] {
    Nodes statements = (is_method || has(Feature::Signatures)) && in_->accept("(") ? parse_signature() : Nodes();
    if (!statements.empty() && in_->sees(":")) reject("Subroutine attributes must come before the signature");
    // The count of its arguments is checked, and they are copied, as in any sub.
    if (header.kind.is_async)
      statements.insert(statements.begin() + (statements.empty() ? 0 : 2), extensions_->beginning_of_async_sub());
    expect("{");
    const Nodes body = statements_->parse_statements();
    expect("}");
    if (statements.size() > 1)
      for (const Node* part : body) check_use_of_arguments(site_, *part);
    if (body.empty() && !statements.empty()) statements.push_back(statement(make(NodeKind::List), here()));
    statements.insert(statements.end(), body.begin(), body.end());
    if (statements.size() == 1 && (*statements[0])[0].is(NodeKind::Constant))
      constant_value = (*statements[0])[0].value;
    return statements;
  };
  Ref<Code> code = compile_sub(role, [&] {
    scopes_.sub().is_lvalue = header.is_lvalue && !header.kind.is_async;
    scopes_.sub().is_async = header.kind.is_async;
    if (role == SubTree::Role::Named && !header.runs_once) scopes_.note_named_sub();
    return is_method ? classes_->method_body(parse_body) : parse_body();
  });
  if (constant_value && !is_method && header.prototype && header.prototype->size() == 0 && !header.is_lvalue)
    code->routine = Code::make_constant(*constant_value)->routine;
  header.describe(*code);
  return code;
}

// attributes->import(owner, reference, attributes...)
Node* SubParser::attribute_call(Node* reference, const std::vector<std::string>& attributes, Stash& owner) {
  require_module("attributes");
  Nodes arguments{constant(owner.name), reference};
  for (const std::string& attribute : attributes) arguments.push_back(constant(in_->make_string(attribute)));
  return calls_->method_call(constant("attributes"), constant("import"), std::move(arguments));
}

void SubParser::apply_attributes(Code& code, const SubHeader& header) {
  if (header.attributes.empty() || error_count_) return;
  run_special_block("BEGIN", *compile_sub(SubTree::Role::Named, [&] {
                      Node* call = attribute_call(constant(Value::reference(code)), header.attributes, *code.package);
                      return Nodes{statement(call, here())};
                    }));
}

Node* SubParser::parse_anonymous_sub(SubKind kind) {
  const SubHeader header = parse_sub_header("?", kind);
  if (!in_->sees("{") && !in_->sees("(")) reject("Illegal declaration of anonymous subroutine");
  const Ref<Code> code = parse_sub_body(SubTree::Role::Anonymous, header);
  note_end_of_anonymous_sub();
  site_.package->glob("__ANON__");
  if (!header.attributes.empty() && code->is_defined()) {  // A handler may call it.
    bind_captures_now(*code);
    journal().bound(*code);
  }
  apply_attributes(*code, header);
  Node* node = closure(*code);
  if (header.attributes.empty() && is_only_a_variable(*code)) node->flags |= Node::Folded;
  if (!header.is_const) return node;
  Node* value = make(NodeKind::Scalar, {make(NodeKind::Call, {dereference('&', node)})});
  return make(NodeKind::Call, {global('&', "Internals::constant_sub"), value});
}

void SubParser::define_sub(Glob& glob, Code& code) {
  if (const Ref<Code> old = glob.code()) {
    if (old->is_defined() || old->prototype) warn_if_prototypes_differ(*old, code.prototype.get(), glob.full_name());
    if (old->is_defined() && code.is_defined()) warn_redefined(*old, &code, glob.name->to_utf8());
  }
  journal().defined(glob, code);
  install_sub(glob, code);
}

// A lexical sub is made on entry to its block: each time for `my`, and the first time for `state`. `variable` is the
// earlier declaration that a plain `sub name {...}` defines.
void SubParser::parse_lexical_sub(std::string_view declarator, const std::string& name, Variable* variable,
                                  const SubHeader& header) {
  const Site start = here();
  Variable* declaration = variable && variable->declaration ? variable->declaration.get() : variable;
  const Ref<Code> old = declaration ? declaration->code : nullptr;
  // From inside another sub, all that can be done is to fill in the stub that the variable holds.
  const bool fills_stub = old && !old->is_defined() && declaration != variable;
  const bool has_body = in_->previous_token() != ";" && (in_->sees("{") || in_->sees("("));
  const Ref<Code> code = has_body ? parse_sub_body(SubTree::Role::Anonymous, header) : Code::make();
  header.describe(*code);
  code->name = String::from_utf8(name);
  code->is_lexical = true;
  if (error_count_ || (variable && !has_body)) return;
  site_.line = start.line;
  if (old) warn_if_prototypes_differ(*old, code->prototype.get(), name);
  if (old && old->is_defined()) warn_redefined(*old, code.get(), name);
  if (fills_stub) {
    journal().refuse("a lexical sub that is defined from inside another sub");
    bind_captures_now(*code);
    old->swap_definition(*code);
    old->prototype = code->prototype;
    return;
  }
  if (!variable) declaration = variable = assignments_->declare(declarator, "&" + name)->variable;
  declaration->code = code;
  Node* instance = has_body ? closure(*code) : constant(Value::reference(*code));
  Node* creation = make(NodeKind::AliasAssign, {lexical(*variable), instance});
  if (declaration->storage == Variable::Storage::Capture)
    creation = make(NodeKind::Initialize, {lexical(scopes_.hidden_state()), creation, nothing()});
  scopes_.block().prologue.push_back(statement(creation, start));
  if (has_body) apply_attributes(*code, header);
}

// From here on, the name that a module has exported lexically means the new sub.
void SubParser::redefine_import(Variable& imported, const SubHeader& header) {
  const std::string name = imported.name.substr(1);
  const std::uint32_t first_line = in_->line();
  journal().refuse("a sub in the place of one that was exported lexically");
  const Ref<Code> old = std::exchange(imported.code, Code::make()), declared = imported.code;
  header.describe(*declared);
  const Ref<Code> code = parse_sub_body(SubTree::Role::Named, header);
  if (!code->is_defined()) return;
  site_.line = first_line;
  warn_if_prototypes_differ(*old, code->prototype.get(), name);
  warn_redefined(*old, code.get(), name);
  bind_captures_now(*code);
  declared->swap_definition(*code);
  declared->name = String::from_utf8(name);
  declared->package = site_.package;
  declared->is_lexical = true;
}

Node* SubParser::parse_named_sub(std::string_view declarator, SubKind kind) {
  in_->peek();
  here();
  const std::string name = in_->read_name();
  if (name.empty()) fail("Missing name in \"" + std::string(declarator) + " sub\"");
  if (!declarator.empty() && name.find("::") != std::string::npos) {
    const std::string quoted = "\"" + std::string(declarator) + "\"";
    error_in(declarator == "our" ? "No package name allowed for subroutine &" + name + " in " + quoted
                                 : quoted + " subroutine &" + name + " can't be in a package",
             in_->near(in_->token_start(2), in_->position()));
    declarator = "";
  }
  const bool is_bare = declarator == "my" || declarator == "state" || name.find("::") != std::string::npos;
  const std::string full_name = is_bare || name == "BEGIN" ? name : site_.package->name->to_utf8() + "::" + name;
  SubHeader header = parse_sub_header(full_name, kind);
  if (name == "BEGIN" && is_in_force(Change::GuardedBegin)) {
    if (std::exchange(header.prototype, nullptr)) warn_by_default(Warning::Syntax, "Prototype on BEGIN block ignored");
    if (!std::exchange(header.attributes, {}).empty())
      warn_by_default(Warning::Syntax, "Attribute on BEGIN block ignored");
  }
  if (header.is_const) error_near(":const is not permitted on named subroutines", Scanner::Blame::Literal);
  const bool has_body = in_->sees("{") || in_->sees("(");
  const std::uint32_t first_line = in_->line();
  if (!has_body && !in_->accept(";") && !in_->sees("}") && !in_->at_end())
    reject("Illegal declaration of subroutine " + full_name);

  Variable* variable = declarator.empty() ? scopes_.find("&" + name) : nullptr;
  if (variable && variable->storage == Variable::Storage::Fixed) {
    if (has_body) redefine_import(*variable, header);
    return nothing();
  }
  if (declarator == "my" || declarator == "state" || (variable && !variable->glob)) {
    parse_lexical_sub(declarator, name, variable, header);
    return nothing();
  }
  header.runs_once = is_special_block(name);
  if (error_count_ && !header.runs_once) {
    if (has_body) parse_sub_body(SubTree::Role::Named, header);
    return nothing();
  }

  const Ref<Glob> glob = variable && variable->glob ? variable->glob : Ref<Glob>(machine().glob(name, site_.package));
  if (glob->code() && !glob->code()->is_defined()) header.is_lvalue |= glob->code()->is_lvalue;
  const std::size_t outer_calls = early_calls_.size();
  const Ref<Code> code = has_body ? parse_sub_body(SubTree::Role::Named, header) : Code::make();
  header.describe(*code);
  if (declarator == "our") assignments_->declare(declarator, "&" + name);
  const bool is_alias = static_cast<bool>(glob->body->origin_name);
  code->package = is_alias ? glob->body->origin_home : glob->home;
  code->name = is_alias ? glob->body->origin_name : glob->name;
  if (code->is_defined()) bind_captures_now(*code);
  if (has_body && is_special_block(glob->name->view())) {
    adviser_->check_early_calls(outer_calls);
    run_special_block(glob->name->view(), *code);
    return nothing();
  }
  const Site last = here();
  site_.line = first_line;
  if (code->is_defined() || !has_body) define_sub(*glob, *code);
  if (has_body && debugger::flags()) debugger::note_sub(glob->full_name(), last, first_line);
  adviser_->check_early_calls(outer_calls);
  if (!glob->code()) return nothing();
  const Ref<Code> installed = glob->code();
  if (header.is_lvalue && !installed->is_lvalue)
    warn(Warning::Misc, "lvalue attribute ignored after the subroutine has been defined");
  if (installed->package) apply_attributes(*installed, header);
  return nothing();
}

void SubParser::run_special_block(std::string_view name, Code& code) {
  if (error_count_ && name == "BEGIN" && !retreat_)
    abort_compilation(with_location({"BEGIN not safe after errors--compilation aborted"})->view());
  if (error_count_) return;
  if (name == "BEGIN") here();
  journal().met_block(name, code);
  if (name == "UNITCHECK") return unit_checks_.add(code);
  if (name != "BEGIN") return queue_block(name, code);
  if (std::optional<Value> error = error_of_begin_block(code)) return give_up(std::move(*error));
  journal().ran_begin_block();
}

}  // namespace skein
