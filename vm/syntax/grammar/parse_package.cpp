// `package`, `use`, `no` and `require`.
#include "vm/exec/machine.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/class_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"

namespace skein {
namespace {

// What keeps the text from starting with a version such as 1.02 or v1.2.3, if anything. `size` is how far it goes.
std::string_view fault_in_version(std::string_view text, std::size_t& size) {
  const auto at = [&](std::size_t offset = 0) { return size + offset < text.size() ? text[size + offset] : '\0'; };
  const auto skip_digits = [&] {
    const std::size_t start = size;
    while (is_digit(at())) ++size;
    return size - start;
  };
  constexpr std::string_view too_short = "dotted-decimal versions require at least three parts";
  const bool is_dotted = at() == 'v';
  size = is_dotted;
  if (at() == '0' && is_digit(at(1))) return "no leading zeros";
  if (skip_digits() == 0) return is_dotted ? too_short : at() == '.' ? "0 before decimal required" : "non-numeric data";
  std::size_t parts = 1;
  for (; at() == '.'; ++parts) {
    if (!is_dotted && parts > 1) return "dotted-decimal versions must begin with 'v'";
    ++size;
    const std::size_t digits = skip_digits();
    if (digits == 0) return "fractional part required";
    if (is_dotted && digits > 3) return "maximum 3 digits between decimals";
  }
  if (at() == '_') return "no underscores";
  if (is_dotted && parts < 3) return too_short;
  return is_word(at()) ? "non-numeric data" : "";
}

}  // namespace

// The text of the package's version, or undef if it is given none.
Value StatementParser::parse_package_version() {
  if (!in_->peek() || is_one_of(in_->at(), ";{}:")) return {};
  std::size_t size = 0;
  if (const std::string_view fault = fault_in_version(in_->rest(), size); !fault.empty()) {
    const std::size_t start = in_->token_start(2);
    error_in("Invalid version format (" + std::string(fault) + ")", in_->near(start, in_->position()));
    abort_on_syntax(
        in_->near(start, std::min(in_->text().find_first_of(" \t\n;{", in_->position()), in_->text().size())));
  }
  Value text = in_->rest().substr(0, size);
  in_->advance(size);
  return text;
}

// A number keeps its spelling as well, since 1.10 is not the version 1.1. Undef if no version comes next.
Value StatementParser::parse_version() {
  in_->peek();
  if (std::optional<Value> dotted = in_->read_version_string()) return *dotted;
  if (!is_digit(in_->at())) return {};
  const std::string_view text = in_->rest();
  Value number = in_->read_number();
  return dualvar(std::move(number), String::make(text.substr(0, text.size() - in_->rest().size())));
}

// With its version, if it has one.
Stash& StatementParser::parse_package_name() {
  in_->peek();
  const std::string name = in_->read_name();
  if (name.empty()) syntax_error();
  Stash& package = machine().stash(name);
  if (const Value version = parse_package_version(); version.is_defined()) {
    journal().set_version(package, version);
    set_package_version(package, version);
  }
  return package;
}

Node* StatementParser::parse_package() {
  Stash& package = parse_package_name();
  if (!in_->sees("{")) classes_->complete_classes();
  return parse_package_body(package);
}

Node* StatementParser::parse_package_body(Stash& package) {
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
void StatementParser::parse_use(bool is_no) {
  const Value perl_version = parse_version();
  const std::string module = perl_version.is_defined() ? "" : in_->read_name();
  if (!perl_version.is_defined() && module.empty()) syntax_error();
  const std::size_t outer_calls = early_calls_.size();
  const Ref<Code> block = subs_->compile_sub(SubTree::Role::Named, [&] {
    Code* custom = calls_->override_of("require");
    const auto load = [&](Node* file) {
      return custom && !(is_no && module.empty())
                 ? make(NodeKind::Call, {dereference('&', constant(Value::reference(*custom))), file})
                 : make(NodeKind::Require, {file});
    };
    if (module.empty()) {
      Node* check = load(constant(perl_version));
      if (is_no) check->flags |= Node::Exclusive;
      return Nodes{statement(check, here())};
    }
    const std::size_t before_version = in_->position();
    Value version = parse_version();
    if (version.is_defined() && (in_->sees(",") || in_->sees("=>"))) {
      in_->rewind(before_version);
      version.clear();
    }
    Node* list = expressions_->starts_term() ? expressions_->parse_expression() : nullptr;
    const Value name = String::from_utf8(module);
    Nodes steps{load(constant(String::make(module_file(module))))};
    if (version.is_defined())
      steps.push_back(calls_->method_call(constant(name), constant("VERSION"), {constant(version)}));
    if (!list || !list->is(NodeKind::List) || list->size() > 0)
      steps.push_back(calls_->method_call(constant(name), constant(is_no ? "unimport" : "import"),
                                          list ? items_of(list) : Nodes()));
    for (Node*& step : steps) step = statement(step, here());
    return steps;
  });
  if (!in_->sees("}") && !in_->at_end()) expect(";");
  block->name = site_.package->glob("BEGIN").name;  // `base` takes a package with no entries for one not yet loaded.
  if (block->is_defined()) bind_captures_now(*block);
  adviser_->check_early_calls(outer_calls);
  subs_->run_special_block("BEGIN", *block);
  if (!module.empty() || is_no) return;
  const PerlVersion wanted = version_in(perl_version);
  site_.pragmas.use_version(wanted.minor == 9 && wanted.patch >= 5 ? 10 : wanted.minor);  // 5.9.5 had 5.10's features.
  if (wanted.minor >= 39 && !error_count_) call_method("import", {"builtin", ":5." + std::to_string(wanted.minor)});
}

Node* StatementParser::parse_require() {
  const std::size_t start = in_->position();
  if (in_->peek() == '<' && in_->at(1) != '<') error("<> at require-statement should be quotes");
  const bool has_parentheses = in_->accept("(");
  Node* operand = nullptr;
  if (const Value version = in_->peek() == 'v' ? parse_version() : Value(); version.is_defined()) {
    operand = constant(version);
  } else if (const std::string_view word = in_->peek_word(); !word.empty() || in_->sees("::")) {
    const std::string name = in_->read_name();
    const bool is_operator =
        (name == word ? builtins_->is_keyword(word) : word == "CORE" && builtins_->is_keyword(name.substr(6))) &&
        !is_one_of(in_->at(), ";)") && !in_->at_end();
    if (name.starts_with("::")) fail("Bareword in require must not start with a double-colon: \"" + name + "\"");
    if (!is_operator && !in_->sees("(") && !in_->sees("->") && !in_->sees(".")) {
      operand = constant(String::make(module_file(name)));
      machine().stash(name);  // From here on, `new Name` is a method call.
    }
  }
  if (!operand || (has_parentheses && !in_->accept(")"))) {
    in_->rewind(start);
    const Nodes arguments = calls_->parse_unary_argument();
    operand = arguments.empty() ? topic() : arguments[0];
  }
  return make(NodeKind::Require, {operand});
}

}  // namespace skein
