// Subroutines: their headers and bodies, installing them, and the special blocks.
#include <algorithm>

#include "vm/exec/body.hpp"
#include "vm/exec/call.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/syntax/parser.hpp"
#include "vm/value/array.hpp"
#include "vm/value/convert.hpp"

namespace skein {

struct Parser::SubHeader {
  Ref<String> prototype;
  bool is_lvalue = false, is_method = false, is_const = false;
  std::vector<std::string> attributes;  // Those that are not built in.

  void describe(Code& code) const {
    code.prototype = prototype;
    code.is_lvalue |= is_lvalue;
    code.is_method |= is_method;
  }
};

namespace {

bool is_special_block(std::string_view name) {
  return name == "BEGIN" || name == "END" || name == "INIT" || name == "CHECK" || name == "UNITCHECK";
}

bool ends_attributes(std::string_view word) {
  return word == "or" || word == "and" || word == "for" || word == "foreach" || word == "if" || word == "unless" ||
         word == "while" || word == "until";
}

void check_prototype(const std::string& name, const std::string& text) {
  const std::size_t slurpy = text.find_first_of("@%");
  const bool is_escaped = slurpy != std::string::npos && text.find('\\') < slurpy;
  if (slurpy != std::string::npos && !is_escaped && text.find_first_not_of(" \t\n", slurpy + 1) != std::string::npos)
    warn(Warning::Illegalproto, "Prototype after '" + text.substr(slurpy, 1) + "' for " + name + " : " + text);
  if (text.find_first_not_of("$@%*;[]&\\_+ \t\n") != std::string::npos)
    warn(Warning::Illegalproto, "Illegal character in prototype for " + name + " : " + text);
}

}  // namespace

Ref<Code> Parser::compile_sub(SubTree::Role role, const std::function<Nodes()>& parse_body) {
  SubTree tree;
  tree.role = role;
  tree.start = here();
  const std::size_t start = in_->position();
  const std::size_t outer_barewords = barewords_.size();
  scopes_.enter_sub(tree);
  OpenBlock block = open_block();
  tree.root = close_block(block, parse_body());
  scopes_.leave_sub();
  for (std::size_t index = outer_barewords; index < barewords_.size(); ++index) {
    const auto [node, line] = barewords_[index];
    if (!node->has(Node::Forbidden)) continue;
    error("Bareword \"" + to_utf8(node->value) + "\" not allowed while \"strict subs\" in use at " +
          site_.file->to_utf8() + " line " + std::to_string(line) + ".\n");
  }
  barewords_.resize(outer_barewords);
  Ref<Code> code = Code::make(error_count_ ? nullptr : backend_(tree));
  code->package = site_.package;
  if (code->routine && role != SubTree::Role::TopLevel && in_->position() > start)
    static_cast<Body&>(*code->routine).source =
        in_->make_string(std::string_view(in_->text()).substr(start, in_->position() - start));
  return code;
}

Node* Parser::closure(Code& code) {
  Node* node = make(NodeKind::Closure);
  node->value = Value::reference(code);
  return node;
}

void Parser::note_end_of_anonymous_sub() {
  const std::size_t end = in_->position();
  in_->accept(",");
  in_->peek();
  line_after_sub_ = in_->line();
  in_->rewind(end);
}

Node* Parser::closure(const std::function<Nodes()>& parse_body) {
  return closure(*compile_sub(SubTree::Role::Anonymous, parse_body));
}

std::vector<std::string> Parser::parse_attributes() {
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
  if (!in_->peek() || is_one_of(in_->at(), ";={}()")) return attributes;
  if (attributes.empty()) {  // The colon of a ?: instead.
    in_->rewind(start);
    return attributes;
  }
  error_near(std::string("Invalid separator character '") + in_->at() + "' in attribute list");
  abort_compilation();
}

Parser::SubHeader Parser::parse_sub_header(const std::string& name) {
  SubHeader header;
  if (in_->peek() == '(' && !has(Feature::Signatures))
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
  if (header.is_const) warn_by_default(Warning::ExperimentalConstAttr, ":const is experimental");
  if (!from_attribute) return header;
  const std::string owner = name == "?" ? site_.package->name->to_utf8() + "::__ANON__" : name;
  check_prototype(owner, from_attribute->to_utf8());
  if (header.prototype)
    warn(Warning::Prototype, "Prototype '" + header.prototype->to_utf8() + "' overridden by attribute 'prototype(" +
                                 from_attribute->to_utf8() + ")' in " + owner);
  header.prototype = from_attribute;
  return header;
}

// A signature becomes a check of the count, one list assignment from @_, and a statement for each default.
Parser::Nodes Parser::parse_signature() {
  const Site site = here();
  Node* check = make(NodeKind::Signature);
  Node* targets = make(NodeKind::List);
  Nodes statements{statement(check, site), statement(make(NodeKind::ListAssign, {targets, global('@', "_")}), site)};
  std::int64_t least = 0, most = 0;
  char slurpy = 0;
  while (!in_->accept(")")) {
    const char sigil = in_->peek();
    if (!is_one_of(sigil, "$@%")) {
      error_near("A signature parameter must start with '$', '@' or '%'", Scanner::Blame::NextToken);
      abort_compilation();
    }
    in_->advance();
    if (slurpy) error_near(sigil == '$' ? "Slurpy parameter not last" : "Multiple slurpy parameters not allowed");
    const std::string name(in_->peek_word());
    in_->advance(name.size());
    Node* variable = name.empty() ? nullptr : declare("my", sigil + name);
    if (variable || sigil == '$') targets->children.push_back(variable ? variable : make(NodeKind::Undefine));
    if (sigil != '$') slurpy = sigil;
    if (in_->accept("=")) {
      if (sigil != '$') error_near("A slurpy parameter may not have a default value");
      const Site default_site = here();
      Node* fallback = in_->sees(",") || in_->sees(")") ? nullptr : parse_item();
      if (!fallback && variable) error_near("Optional parameter lacks default expression");
      Node* is_missing = make(NodeKind::Binary, {global('@', "_"), constant(most)});
      is_missing->operation = Overload::LessEqual;
      if (fallback && variable) fallback = make(NodeKind::Assign, {lexical(*variable->variable), fallback});
      if (fallback) statements.push_back(statement(make(NodeKind::And, {is_missing, fallback}), default_site));
    } else if (sigil == '$' && least++ < most) {
      error_near("Mandatory parameter follows optional parameter");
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

Ref<Code> Parser::parse_sub_body(SubTree::Role role, const SubHeader& header) {
  std::optional<Value> constant_value;
  Ref<Code> code = compile_sub(role, [&] {
    scopes_.sub().is_lvalue = header.is_lvalue;
    Nodes statements = in_->accept("(") ? parse_signature() : Nodes();
    if (!statements.empty() && in_->sees(":")) fail("Subroutine attributes must come before the signature");
    expect("{");
    const Nodes body = parse_statements();
    expect("}");
    if (body.empty() && !statements.empty()) statements.push_back(statement(make(NodeKind::List), here()));
    statements.insert(statements.end(), body.begin(), body.end());
    if (statements.size() == 1 && (*statements[0])[0].is(NodeKind::Constant))
      constant_value = (*statements[0])[0].value;
    return statements;
  });
  if (constant_value && header.prototype && header.prototype->size() == 0 && !header.is_lvalue)
    code->routine = Code::make_constant(*constant_value)->routine;
  header.describe(*code);
  return code;
}

// attributes->import(owner, reference, attributes...)
Node* Parser::attribute_call(Node* reference, const std::vector<std::string>& attributes, Stash& owner) {
  require_module("attributes");
  Nodes arguments{constant(owner.name), reference};
  for (const std::string& attribute : attributes) arguments.push_back(constant(in_->make_string(attribute)));
  return method_call(constant("attributes"), constant("import"), std::move(arguments));
}

void Parser::apply_attributes(Code& code, const SubHeader& header) {
  if (header.attributes.empty() || error_count_) return;
  run_special_block("BEGIN", *compile_sub(SubTree::Role::Named, [&] {
                      Node* call = attribute_call(constant(Value::reference(code)), header.attributes, *code.package);
                      return Nodes{statement(call, here())};
                    }));
}

Node* Parser::parse_anonymous_sub() {
  const SubHeader header = parse_sub_header("?");
  if (!in_->sees("{") && !in_->sees("(")) fail("Illegal declaration of anonymous subroutine");
  const Ref<Code> code = parse_sub_body(SubTree::Role::Anonymous, header);
  note_end_of_anonymous_sub();
  site_.package->glob("__ANON__");
  if (!header.attributes.empty() && code->is_defined()) bind_captures_now(*code);  // A handler may call it.
  apply_attributes(*code, header);
  Node* node = closure(*code);
  if (!header.is_const) return node;
  Node* value = make(NodeKind::Scalar, {make(NodeKind::Call, {dereference('&', node)})});
  return make(NodeKind::Call, {global('&', "Internals::constant_sub"), value});
}

void Parser::install_sub(Glob& glob, Code& code) {
  Code* old = glob.code();
  if (old && (old->is_defined() || old->prototype))
    warn_if_prototypes_differ(*old, code.prototype.get(), glob.full_name());
  if (!old || old->is_defined()) {
    if (old) warn_redefined(*old, &code, glob.name->to_utf8());
    return glob.set_code(code);
  }
  // References that were taken to the declaration now find the definition.
  old->swap_definition(code);
  old->prototype = code.prototype;
  old->is_lvalue |= code.is_lvalue;
  old->is_method |= code.is_method;
  machine().methods_changed();
}

Node* Parser::parse_named_sub(std::string_view declarator) {
  in_->peek();
  const Site start = here();
  const std::string name = in_->read_name();
  if (name.empty()) fail("Missing name in \"" + std::string(declarator) + " sub\"");
  const bool is_bare = declarator == "my" || declarator == "state" || name.find("::") != std::string::npos;
  SubHeader header = parse_sub_header(is_bare ? name : site_.package->name->to_utf8() + "::" + name);
  const bool has_body = in_->sees("{") || in_->sees("(");
  if (!has_body && !in_->accept(";") && !in_->sees("}") && !in_->at_end())
    fail("Illegal declaration of subroutine " + name);
  if (declarator == "our") {
    declare(declarator, "&" + name);
    scopes_.introduce();
  }

  Variable* variable = declarator.empty() ? scopes_.find("&" + name) : nullptr;
  if (declarator == "my" || declarator == "state" || (variable && variable->storage == Variable::Storage::Slot)) {
    const Ref<Code> code = has_body ? parse_sub_body(SubTree::Role::Anonymous, header) : Code::make();
    header.describe(*code);
    code->name = String::from_utf8(name);
    code->is_lexical = true;
    if (!variable) variable = declare("my", "&" + name)->variable;
    variable->code = code;
    if (has_body)
      scopes_.block().prologue.push_back(
          statement(make(NodeKind::AliasAssign, {lexical(*variable), closure(*code)}), start));
    return nothing();
  }

  const Ref<Glob> glob = variable && variable->glob ? variable->glob : Ref<Glob>(machine().glob(name, site_.package));
  if (glob->code() && !glob->code()->is_defined()) header.is_lvalue |= glob->code()->is_lvalue;
  const Ref<Code> code = has_body ? parse_sub_body(SubTree::Role::Named, header) : Code::make();
  header.describe(*code);
  const bool is_alias = static_cast<bool>(glob->body->origin_name);
  code->package = is_alias ? glob->body->origin_home : glob->home;
  code->name = is_alias ? glob->body->origin_name : glob->name;
  if (code->is_defined()) bind_captures_now(*code);
  if (has_body && is_special_block(glob->name->view())) {
    run_special_block(glob->name->view(), *code);
    return nothing();
  }
  site_.line = start.line;
  if (code->is_defined() || !glob->code() || !glob->code()->is_defined()) install_sub(*glob, *code);
  else if (!has_body) warn_if_prototypes_differ(*glob->code(), code->prototype.get(), glob->full_name());
  if (!glob->code()) return nothing();  // A warning's handler has taken it away.
  const Ref<Code> installed = glob->code();
  installed->is_method |= header.is_method;
  if (header.is_lvalue && !installed->is_lvalue)
    warn(Warning::Misc, "lvalue attribute ignored after the subroutine has been defined");
  if (installed->package) apply_attributes(*installed, header);
  return nothing();
}

void Parser::run_special_block(std::string_view name, Code& code) {
  Machine& vm = machine();
  if (name == "BEGIN") {
    if (error_count_) abort_compilation(with_location({"BEGIN not safe after errors--compilation aborted"})->view());
    here();
    Attempt outcome = attempt([&] { call(code, {}, Want::Void); });
    if (!outcome.failed) return apply_filters();
    if (outcome.error.is_reference() && !outcome.error.blessed()) raise(outcome.error);
    StringBuilder message(to_string(outcome.error));
    message.append("BEGIN failed--compilation aborted");
    raise(with_location(message.string().text()));
  }
  if (error_count_) return;
  if (name == "UNITCHECK") return unit_checks_.push(Value::reference(code));
  if (name != "END" && vm.phase > (name == "INIT" ? Phase::Init : Phase::Check))
    return warn(Warning::Void, "Too late to run " + std::string(name) + " block");
  (name == "END" ? vm.end_blocks : name == "INIT" ? vm.init_blocks : vm.check_blocks)->push(Value::reference(code));
}

}  // namespace skein
