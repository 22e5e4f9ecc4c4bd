// `package`, `use`, `no` and `require`.
#include "vm/exec/call.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/loading.hpp"
#include "vm/exec/machine.hpp"
#include "vm/syntax/parser.hpp"
#include "vm/value/convert.hpp"

namespace skein {

// A number keeps its spelling as well, since 1.10 is not the version 1.1. Undef if no version comes next.
Value Parser::parse_version() {
  in_->peek();
  if (std::optional<Value> dotted = in_->read_version_string()) return *dotted;
  if (!is_digit(in_->at())) return {};
  const std::string_view text = in_->rest();
  Value number = in_->read_number();
  return dualvar(std::move(number), String::make(text.substr(0, text.size() - in_->rest().size())));
}

Node* Parser::parse_package() {
  in_->peek();
  const std::string name = in_->read_name();
  if (name.empty()) syntax_error();
  Stash& package = machine().stash(name);
  if (const Value version = parse_version(); version.is_defined())
    package.glob("VERSION").scalar().set(version.as<Dual>().literal ? Value(version.as<Dual>().literal)
                                                                    : Value(version.as<Dual>().string));
  Stash* outer = std::exchange(site_.package, &package);
  if (!in_->sees("{")) {
    if (!in_->sees("}") && !in_->at_end()) expect(";");
    return nothing();
  }
  Node* loop = make(NodeKind::Loop, {nothing(), parse_block(), nothing()});
  loop->flags |= Node::Once;
  site_.package = outer;
  return loop;
}

// `use Module VERSION LIST` is compiled as the BEGIN block that perlfunc says it is.
void Parser::parse_use(bool is_no) {
  const Value perl_version = parse_version();
  const std::string module = perl_version.is_defined() ? "" : in_->read_name();
  if (!perl_version.is_defined() && module.empty()) syntax_error();
  const Ref<Code> block = compile_sub(SubTree::Role::Named, [&] {
    if (module.empty()) {
      Node* check = make(NodeKind::Require, {constant(perl_version)});
      if (is_no) check->flags |= Node::Exclusive;
      return Nodes{statement(check, here())};
    }
    const std::size_t before_version = in_->position();
    Value version = parse_version();
    if (version.is_defined() && (in_->sees(",") || in_->sees("=>"))) {
      in_->rewind(before_version);
      version.clear();
    }
    Node* list = starts_term() ? parse_expression() : nullptr;
    const Value name = String::from_utf8(module);
    Node* file = constant(String::make(module_file(module)));
    Code* custom = override_of("require");
    Nodes steps{custom ? make(NodeKind::Call, {dereference('&', constant(Value::reference(*custom))), file})
                       : make(NodeKind::Require, {file})};
    if (version.is_defined()) steps.push_back(method_call(constant(name), constant("VERSION"), {constant(version)}));
    if (!list || !list->is(NodeKind::List) || list->size() > 0)
      steps.push_back(
          method_call(constant(name), constant(is_no ? "unimport" : "import"), list ? items_of(list) : Nodes()));
    for (Node*& step : steps) step = statement(step, here());
    return steps;
  });
  if (!in_->sees("}") && !in_->at_end()) expect(";");
  block->name = site_.package->glob("BEGIN").name;  // `base` takes a package with no entries for one not yet loaded.
  if (block->is_defined()) bind_captures_now(*block);
  run_special_block("BEGIN", *block);
  if (!module.empty() || is_no) return;
  const PerlVersion wanted = PerlVersion::of(perl_version);
  site_.pragmas.use_version(wanted.minor == 9 && wanted.patch >= 5 ? 10 : wanted.minor);  // 5.9.5 had 5.10's features.
}

Node* Parser::parse_require() {
  const std::size_t start = in_->position();
  const bool has_parentheses = in_->accept("(");
  Node* operand = nullptr;
  if (const Value version = in_->peek() == 'v' ? parse_version() : Value(); version.is_defined()) {
    operand = constant(version);
  } else if (const std::string_view word = in_->peek_word(); !word.empty() || in_->sees("::")) {
    const bool is_operator = is_keyword(word) && in_->at(word.size()) != ':' && !is_one_of(in_->at(word.size()), ";)");
    const std::string name = in_->read_name();
    if (name.starts_with("::")) fail("Bareword in require must not start with a double-colon: \"" + name + "\"");
    if (!is_operator && !in_->sees("(") && !in_->sees("->") && !in_->sees(".")) {
      operand = constant(String::make(module_file(name)));
      machine().stash(name);  // From here on, `new Name` is a method call.
    }
  }
  if (!operand || (has_parentheses && !in_->accept(")"))) {
    in_->rewind(start);
    const Nodes arguments = parse_unary_argument();
    operand = arguments.empty() ? topic() : arguments[0];
  }
  return make(NodeKind::Require, {operand});
}

}  // namespace skein
