// Operators, by precedence climbing, and the terms that start with punctuation.
#include <algorithm>

#include "vm/base/address_sanitizer.hpp"
#include "vm/bytecode/operation_names.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/string_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {
namespace {

constexpr std::string_view file_tests = "rwxoRWXOezsfdlpSbctugkTBAMC";

// `x` is not among them: where an operand may come it is the name of a sub.
bool is_infix_word(std::string_view word) {
  return is_among(word, "if", "unless", "while", "until", "for", "foreach", "and", "or", "xor", "lt", "gt", "le", "ge",
                  "eq", "ne", "cmp");
}

// A `my` with nothing assigned to it.
bool only_declares(const Node& node) {
  check_stack_headroom();
  if (node.is(NodeKind::List)) return node.size() > 0 && only_declares(node[0]);
  return node.is(NodeKind::Lexical) && node.has(Node::Declares) && node.variable->storage == Variable::Storage::Slot;
}

NodeKind logical_kind(std::string_view token) {
  return token == "&&"   ? NodeKind::And
         : token == "||" ? NodeKind::Or
         : token == "//" ? NodeKind::DefinedOr
         : token == "^^" ? NodeKind::Xor
                         : NodeKind::Nothing;
}

}  // namespace

// Whether an operand comes next, where one may be left out.
bool ExpressionParser::starts_term() {
  const char next = in_->peek();
  if (const std::string_view word = in_->peek_word(); !word.empty()) {
    if (word == "__END__" || word == "__DATA__") return in_->rest().substr(word.size()).starts_with(" =>");
    if (!is_infix_word(word) && (word != "isa" || !has(Feature::Isa)) && (word != "when" || !has(Feature::Switch)))
      return true;
    const std::size_t start = in_->position();
    in_->advance(word.size());
    const bool is_name = in_->at() == ':' || in_->sees("=>");
    in_->rewind(start);
    return is_name;
  }
  const char after = in_->at(1);
  switch (next) {
    case '.': return is_digit(after);
    case ':': return after == ':';
    case '-': return after != '>' && after != '=';
    case '+': return after != '=';
    case '!': return after != '=' && after != '~';
    case '&': return after != '&';
    case '*':
    case '%': return after != '=' && !(next == '*' && after == '*');
    case '<':
      return after != '=' && !(after == '<' && (is_digit(in_->at(2)) || in_->at(2) == '$' ||
                                                (in_->at(2) == ' ' && !is_one_of(in_->at(3), "\"'"))));
    default: return is_digit(next) || is_one_of(next, "$@([{\"'`\\~/");
  }
}

Node* ExpressionParser::parse_expression() {
  Node* left = parse_low_and();
  for (;;) {
    if (in_->accept_word("or")) left = logical(NodeKind::Or, left, parse_low_and());
    else if (in_->accept_word("xor")) left = logical(NodeKind::Xor, left, parse_low_and());
    else return left;
  }
}

Node* ExpressionParser::parse_low_and() {
  Node* left = parse_list();
  while (in_->accept_word("and")) left = logical(NodeKind::And, left, parse_list());
  return left;
}

Node* ExpressionParser::parse_list() {
  Node* first = parse_item();
  if (!in_->sees(",") && !in_->sees("=>")) return first;
  constexpr std::size_t usual_items = 7;
  Node* list = make(NodeKind::List);
  list->children.reserve(usual_items);
  list->children.push_back(first);
  for (;;) {
    if (in_->accept("=>")) list->children.back()->flags &= ~Node::Forbidden;
    else if (!in_->accept(",")) return list;
    if (starts_term() || is_one_of(in_->peek(), "%&*")) list->children.push_back(parse_item());
  }
}

Node* ExpressionParser::parse_operators(Level lowest) {
  using enum Overload;
  struct Infix {
    std::string_view token;
    Level level;
    Overload which = Fallback;
  };
  // A token comes before any that is a prefix of it.
  static constexpr Infix table[] = {
      {"==", Level::Equality, Equal},
      {"=~", Level::Binding},
      {"=", Level::Assignment},
      {"?", Level::Conditional},
      {"...", Level::Range},
      {"..", Level::Range},
      {".", Level::Sum, Concat},
      {"||", Level::Or},
      {"//", Level::Or},
      {"^^", Level::Or},
      {"&&", Level::And},
      {"+", Level::Sum, Add},
      {"-", Level::Sum, Subtract},
      {"**", Level::Power, Power},
      {"*", Level::Product, Multiply},
      {"/", Level::Product, Divide},
      {"%", Level::Product, Modulo},
      {"!=", Level::Equality, NotEqual},
      {"!~", Level::Binding},
      {"<=>", Level::Equality, Compare},
      {"<=", Level::Relation, LessEqual},
      {"<<", Level::Shift, ShiftLeft},
      {"<", Level::Relation, Less},
      {">=", Level::Relation, GreaterEqual},
      {">>", Level::Shift, ShiftRight},
      {">", Level::Relation, Greater},
      {"|.", Level::BitOr, StringOr},
      {"^.", Level::BitOr, StringXor},
      {"&.", Level::BitAnd, StringAnd},
      {"|", Level::BitOr, BitOr},
      {"^", Level::BitOr, BitXor},
      {"&", Level::BitAnd, BitAnd},
      {"~~", Level::Equality, SmartMatch},
      {"x", Level::Product, Repeat},
      {"eq", Level::Equality, StringEqual},
      {"ne", Level::Equality, StringNotEqual},
      {"cmp", Level::Equality, StringCompare},
      {"lt", Level::Relation, StringLess},
      {"gt", Level::Relation, StringGreater},
      {"le", Level::Relation, StringLessEqual},
      {"ge", Level::Relation, StringGreaterEqual},
      {"isa", Level::Relation},
  };
  const auto next_infix = [this]() -> const Infix* {
    const char next = in_->peek();
    if (is_one_of(next, ";,)}]:") || in_->sees("=>")) return nullptr;
    for (const Infix& infix : table) {
      if (infix.token[0] != next || !in_->sees(infix.token)) continue;
      if (infix.token.size() == 2 && infix.token[1] == '.' && next != '.' && !has(Feature::Bitwise)) continue;
      const char after = in_->at(infix.token.size());
      if (is_letter(next) && (is_letter(after) || (is_digit(after) && next != 'x'))) continue;
      if ((next != 'i' || has(Feature::Isa)) && (next != '~' || has(Feature::Smartmatch))) return &infix;
    }
    return nullptr;
  };

  Node* left = parse_prefix();
  const Infix* previous = nullptr;
  while (const Infix* infix = next_infix()) {
    const std::string_view token = infix->token;
    const bool can_assign = (infix->which >= Add && infix->which <= StringXor) || infix->which == Repeat ||
                            infix->which == Concat || logical_kind(token) != NodeKind::Nothing;
    const char after_equals = in_->at(token.size() + 1);
    const bool assigns =
        can_assign && in_->at(token.size()) == '=' && !(token == "x" && is_one_of(after_equals, "=>~"));
    const Level level = assigns ? Level::Assignment : infix->level;
    if (level < lowest) break;
    const bool repeats = previous && previous->level == level;
    const bool chains = repeats && (level == Level::Relation || level == Level::Equality);
    const auto is_chainable = [](const Infix& link) { return link.which >= Less && link.which <= StringNotEqual; };
    if (repeats && (level == Level::Range || (chains && !(is_chainable(*infix) && is_chainable(*previous)))))
      syntax_error();
    in_->advance(token.size() + assigns);
    const Infix* before = std::exchange(previous, assigns ? nullptr : infix);

    if (token == "=" && is_one_of(in_->at(), "+-*/%.^&|<") && is_space(in_->at(1)))
      caution(Warning::Syntax, std::string("Reversed ") + in_->at() + "= operator");
    if (level == Level::Conditional) {
      left = parse_conditional(left);
      continue;
    }
    Node* right = parse_operators(level == Level::Assignment ? level
                                  : level == Level::Power    ? Level::Unary
                                                             : static_cast<Level>(static_cast<int>(level) + 1));
    if (token == "=") {
      left = assignments_->assignment(left, right);
    } else if (assigns) {
      left = modification(infix->which, logical_kind(token), left, right);
    } else if (chains) {
      // A link that collates keeps the builtin that `combine` has chosen.
      const auto link = [this](Overload which, Node* comparison) {
        Node* binary = operation(NodeKind::Binary, which, comparison->children);
        binary->builtin = comparison->is(NodeKind::Builtin) ? comparison->builtin : nullptr;
        return binary;
      };
      if (left->is(NodeKind::Builtin)) left = link(before->which, left);
      if (!left->is(NodeKind::Chain)) left = make(NodeKind::Chain, {std::exchange(left->children[0], nothing()), left});
      left->children.push_back(link(infix->which, combine(token, infix->which, nothing(), right)));
    } else {
      left = combine(token, infix->which, left, right);
    }
  }
  return left;
}

// After the question mark. It reads the whole of a chain: `a ? b : c ? d : e`.
Node* ExpressionParser::parse_conditional(Node* condition) {
  Nodes links;
  for (;;) {
    check_condition(here(), *condition);
    Node* then = parse_item();
    expect(":");
    Node* otherwise = parse_operators(Level::Range);
    Node* link = make(NodeKind::Conditional, {condition, then, otherwise});
    if (!links.empty()) links.back()->children[2] = link;
    links.push_back(link);
    if (!in_->accept("?")) break;
    condition = otherwise;
  }
  const auto yields_many = [](const Node& branch) {
    return branch.is(NodeKind::Conditional) ? branch.has(Node::YieldsMany) : !yields_one(branch);
  };
  for (std::size_t index = links.size(); index-- > 0;)
    if (Node& link = *links[index]; yields_many(link[1]) || yields_many(link[2])) link.flags |= Node::YieldsMany;
  return links[0];
}

// `+=` and its kind; or, with a test, `||=` and its kind.
Node* ExpressionParser::modification(Overload which, NodeKind test, Node* target, Node* value) {
  if (which == Overload::Repeat && target->is_variable('@'))
    return make(NodeKind::ListAssign, {target, make(NodeKind::RepeatList, {scopes_.sub().clone(*target), value})});
  Node* node =
      operation(test == NodeKind::Nothing ? NodeKind::Modify : NodeKind::LogicalAssign, which, {target, value});
  node->value = static_cast<int>(test);
  Node& last = target->is(NodeKind::List) && target->size() > 0 ? *target->children.back() : *target;
  if (last.is_container()) error_near("Can't modify " + describe(last) + " in " + describe(*node));
  assignments_->check_modifiable(last, describe(*node));
  return node;
}

Node* ExpressionParser::logical(NodeKind kind, Node* left, Node* right) {
  check_short_circuit(here(), kind, *left);
  if (kind == NodeKind::And && left->is(NodeKind::Constant) && only_declares(*right) && !truth(left->value))
    reject("This use of my() in false conditional is no longer allowed");
  return make(kind, {left, right});
}

Node* ExpressionParser::combine(std::string_view token, Overload which, Node* left, Node* right) {
  if (logical_kind(token) != NodeKind::Nothing) return logical(logical_kind(token), left, right);
  if (is_one_of(token[0], "&|^")) check_bitwise_operands(here(), token, *left, *right);
  if (token == "=~") return matches_->bind(left, right);
  if (token == "!~") {
    if (right->has(Node::ReturnsCopy))
      error_near(std::string("Using !~ with ") + (right->is(NodeKind::Substitute) ? "s" : "tr") +
                 "///r doesn't make sense");
    return operation(NodeKind::Unary, Overload::Not, {matches_->bind(left, right)});
  }
  if (token == "isa") {
    right->flags &= ~Node::Forbidden;
    return make(NodeKind::Isa, {left, right});
  }
  if (token.starts_with("..")) {
    Node* range = make(NodeKind::Range, {left, right, lexical(scopes_.hidden_state())});
    if (token.size() == 3) range->flags |= Node::Exclusive;
    return range;
  }
  if (which == Overload::Repeat && left->has(Node::Parenthesized)) return make(NodeKind::RepeatList, {left, right});
  if (which == Overload::Concat) {
    const bool extends = left->is(NodeKind::Interpolation) && left->size() > 1;
    Node* chain = extends ? left : make(NodeKind::Interpolation, {left});
    chain->flags &= ~Node::Parenthesized;
    if (std::exchange(chain->sigil, 0) == '"') chain->value = chain->size();
    chain->children.push_back(right);
    return chain;
  }
  const bool orders_strings =
      which == Overload::StringCompare || (which >= Overload::StringLess && which <= Overload::StringGreaterEqual);
  if (orders_strings && follows_locale(site_.pragmas, LC_COLLATE))
    return builtin(operation_name(which), {make(NodeKind::Scalar, {left}), make(NodeKind::Scalar, {right})});
  if (which == Overload::SmartMatch) {
    here();
    if (token == "~~") adviser_->warn_of_smartmatch("Smartmatch");
    scopes_.note_match();
    for (Node** operand : {&left, &right}) {
      if ((*operand)->is_container())
        *operand = make(NodeKind::Reference, {*operand}), (**operand)[0].flags &= ~Node::Parenthesized;
      else if ((*operand)->is(NodeKind::Slice)) *operand = make(NodeKind::AnonArray, {*operand});
      else if ((*operand)->is(NodeKind::Match) && !(*operand)->has(Node::Ampersand))
        *operand = make(NodeKind::QuoteRegex, {(*operand)->children[1]});
    }
  }
  return operation(NodeKind::Binary, which, {left, right});
}

Node* ExpressionParser::parse_prefix() {
  const auto step = [this](Overload which, Node* target, std::uint32_t flags) {
    Node* node = operation(NodeKind::Step, which, {target});
    node->flags |= flags;
    if (target->is_container()) error_near("Can't modify " + describe(*target) + " in " + describe(*node));
    assignments_->check_modifiable(*target, describe(*node));
    return node;
  };
  const auto operand = [this] { return parse_operators(Level::Unary); };
  check_stack_headroom();
  switch (in_->peek()) {
    case '+':
      if (in_->accept("++")) return step(Overload::Increment, parse_prefix(), 0);
      in_->advance();
      return operand();
    case '-': return in_->accept("--") ? step(Overload::Decrement, parse_prefix(), 0) : parse_negation();
    case '!': in_->advance(); return operation(NodeKind::Unary, Overload::Not, {operand()});
    case '~':
      if (has(Feature::Bitwise) && in_->accept("~."))
        return operation(NodeKind::Unary, Overload::StringComplement, {operand()});
      in_->advance();
      return operation(NodeKind::Unary, Overload::Complement, {operand()});
    case '\\': in_->advance(); return assignments_->reference_to(operand());
    default: break;
  }
  Node* term = variables_->parse_postfix(parse_term(), Quoting::Code);
  if (in_->accept("++")) return step(Overload::Increment, term, Node::Postfix);
  if (in_->accept("--")) return step(Overload::Decrement, term, Node::Postfix);
  return term;
}

Node* ExpressionParser::parse_negation() {
  const std::size_t start = in_->position();
  if (is_one_of(in_->at(1), file_tests) && !is_word(in_->at(2)) && !(in_->at(2) == ':' && in_->at(3) == ':')) {
    in_->advance(2);
    const bool is_key = in_->sees("=>");
    in_->rewind(start);
    if (!is_key) return parse_file_test();
  }
  in_->advance();
  Node* operand = parse_operators(Level::Unary);
  operand->flags &= ~Node::Forbidden;
  return operation(NodeKind::Unary, Overload::Negate, {operand});
}

Node* ExpressionParser::parse_file_test() {
  const std::string letter(1, in_->at(1));
  in_->advance(2);
  const bool has_gap = in_->at() != '(';  // After one, a parenthesis only starts the operand: -x (split)[0].
  const bool is_last_status = in_->peek_word() == "_" && !is_one_of(in_->at(1), ":(");  // Even if there is a sub `_`.
  if (is_last_status) in_->advance();
  const Nodes arguments = is_last_status              ? Nodes{calls_->bareword("_")}
                          : has_gap && in_->sees("(") ? Nodes{parse_operators(Level::Shift)}
                                                      : calls_->parse_unary_argument();
  Node* operand = !arguments.empty() ? arguments[0]
                  : letter == "t"    ? assignments_->reference_to(global('*', "STDIN"))
                                     : topic();
  if (!operand->has(Node::Exclusive) || operand->has(Node::Parenthesized)) {
    Node* test = builtin("-X", {constant(letter), builtins_->handle_argument(operand)});
    test->flags |= Node::Exclusive;
    return test;
  }
  Node* stacked = make(NodeKind::And, {operand, builtin("-X", {constant(letter)})});
  stacked->flags |= Node::Exclusive;
  return stacked;
}

Node* ExpressionParser::parse_term() {
  const char next = in_->peek();
  if (is_one_of(next, "$@%&*")) return variables_->parse_variable(Quoting::Code);
  if (is_digit(next) || (next == '.' && is_digit(in_->at(1)))) return parse_number();
  if (in_->starts_word() || in_->sees("::")) return calls_->parse_word();
  switch (next) {
    case '(': return parse_parenthesized();
    case '[':
    case '{': {
      in_->advance();
      const std::string_view closer = next == '[' ? "]" : "}";
      Node* node = make(next == '[' ? NodeKind::AnonArray : NodeKind::AnonHash,
                        in_->sees(closer) ? Nodes() : items_of(parse_expression()));
      expect(closer);
      return node;
    }
    case '"': return strings_->double_quoted(in_->read_delimited());
    case '\'': return strings_->parse_quote("'");
    case '`': return strings_->command(strings_->double_quoted(in_->read_delimited()));
    case '/': return matches_->parse_match(NodeKind::Match);
    case '<': return parse_angle_brackets();
    default: break;
  }
  give_up_on_syntax();
  return nothing();
}

// Generators put parentheses round every link of a chain, so these may go on beyond the thread's stack. Only one
// further stack is allowed, even to a compilation within this one, so that endless nesting still ends.
Node* ExpressionParser::parse_parenthesized() {
  constexpr std::size_t little_headroom = 64 << 10, further_headroom = (has_address_sanitizer ? 256 : 32) << 20;
  if (!is_on_further_stack_ && machine().host.stack_headroom() < little_headroom) {
    Node* node = nullptr;
    is_on_further_stack_ = true;
    machine().host.run_on_further_stack(further_headroom, [&] { node = parse_parenthesized(); });
    is_on_further_stack_ = false;
    return node;
  }
  in_->advance();
  Node* node = in_->sees(")") ? make(NodeKind::List) : parse_expression();
  expect(")");
  node->flags |= Node::Parenthesized;
  return in_->sees("[") ? variables_->parse_subscript('(', node) : node;
}

Node* ExpressionParser::parse_number() {
  here();
  if (std::optional<Value> version = in_->read_version_string()) return constant(*version);
  const std::string_view before = in_->rest();
  Node* literal = constant(in_->read_number());
  const std::string_view text = before.substr(0, before.size() - in_->rest().size());
  const bool has_radix = text.size() > 1 && text[0] == '0' && !is_one_of(text[1], ".eE");
  const bool is_float = text.find_first_of(has_radix ? "pP" : ".eE") != std::string_view::npos;
  return overloaded_constant(is_float ? "float" : has_radix ? "binary" : "integer", text, literal);
}

// overload::constant has handlers in %^H.
Node* ExpressionParser::overloaded_constant(std::string_view kind, Value source, Node* literal, std::string_view use) {
  constexpr std::uint32_t any_handler = 0x1F000, first_handler = 0x1000;
  if (!site_.pragmas.has(any_handler) || retreat_) return literal;
  constexpr std::string_view kinds[] = {"integer", "float", "binary", "q", "qr"};
  if (!site_.pragmas.has(first_handler << (std::ranges::find(kinds, kind) - kinds))) return literal;
  const std::string subject = "Constant(" + (use.empty() ? to_utf8(source) : std::string(use)) + ")";
  const auto blame = use.empty() || in_ != &*source_ ? Scanner::Blame::Literal : Scanner::Blame::LastToken;
  const Value handler = machine().glob("\x08").hash().has(Referent::Magical) ? site_.pragmas.entry(kind) : Value();
  if (!handler.is_defined()) {
    error_near(subject + " unknown", blame);
    return literal;
  }
  here();
  literal->value =
      call_scalar(*to_code(handler), {std::move(source), literal->value, use.empty() ? Value() : Value(use)});
  if (!literal->value.is_defined())
    error_near(subject + ": Call to &{$^H{" + std::string(kind) + "}} did not return a defined value", blame);
  return literal;
}

// <FH>, <$fh>, <>, <<>>, <*.c> or a here-document.
Node* ExpressionParser::parse_angle_brackets() {
  if (in_->accept("<<>>")) return builtin("<<>>", {});
  if (in_->at(1) == '<') return strings_->parse_here_document();
  const std::size_t start = in_->position();
  in_->advance();
  const bool is_scalar = in_->at() == '$';
  in_->advance(is_scalar);
  std::string name;
  for (; !is_scalar && is_digit(in_->at()); in_->advance())
    name += in_->at();  // After `open 0`, <0> reads the program.
  name += in_->read_name();
  std::string_view function = "readline";
  Node* operand = nullptr;
  if (in_->at() == '>' && (!is_scalar || !name.empty())) {
    in_->advance();
    operand = is_scalar ? variables_->named_variable('$', name)
                        : builtins_->handle_argument(calls_->bareword(name.empty() ? "ARGV" : name));
  } else {
    in_->rewind(start);
    function = "glob";
    operand = strings_->double_quoted(in_->read_delimited("Unterminated <> operator"));
    // A lone variable is not made a string, since it may overload <>.
    if (operand->is(NodeKind::Interpolation) && operand->size() == 1) operand = operand->children[0];
  }
  Code* custom = calls_->override_of(function);
  if (!custom) return builtins_->checked_builtin(*find_builtin(function), {operand});
  Node* node = make(NodeKind::Call, {dereference('&', constant(Value::reference(*custom))), operand});
  node->value = function;
  return node;
}

}  // namespace skein
