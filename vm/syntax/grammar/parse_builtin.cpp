// Keywords that start a term: the builtins of builtins.def, and those with a syntax of their own.
#include <algorithm>

#include "vm/bytecode/body.hpp"
#include "vm/bytecode/operation_names.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/class_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/extension_parser.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/string_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"
#include "vm/syntax/keywords.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {
namespace {

// `x` or `x3`, which is the operator if a variable comes before it.
bool is_repetition(std::string_view word) {
  return word.starts_with('x') && word.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

bool is_scalar_variable(const Node& node) { return node.is_variable('$') || node.is(NodeKind::Element); }

// What messages call the handle that `open` puts into a variable: "$fh" or "$handles{...}".
std::string name_for_handle_in(const Node& variable) {
  const Node& named = variable.is(NodeKind::Element) ? variable[0] : variable;
  const char* subscript = &named == &variable ? "" : named.sigil == '@' ? "[...]" : "{...}";
  if (named.is(NodeKind::Lexical)) return "$" + named.variable->name.substr(1) + subscript;
  return named.is(NodeKind::Global) ? "$" + named.value.as<Glob>().name->to_utf8() + subscript : "_GEN_0";
}

// In `open my $copy, '>&', STDOUT` the bareword names a handle.
bool is_duplicating_mode(const Node& mode) {
  return mode.is(NodeKind::Constant) && mode.value.is_string() &&
         mode.value.as_string().view().find('&') != std::string_view::npos;
}

}  // namespace

bool BuiltinParser::is_keyword(std::string_view word) const {
  return is_reserved(word) ? !lacks_feature_for(word) : extensions_->starts_extended_term(word);
}

bool BuiltinParser::lacks_feature_for(std::string_view word) const {
  static constexpr std::pair<std::string_view, Feature> optional[] = {
      {"say", Feature::Say},
      {"state", Feature::State},
      {"fc", Feature::Fc},
      {"isa", Feature::Isa},
      {"evalbytes", Feature::Evalbytes},
      {"__SUB__", Feature::CurrentSub},
      {"given", Feature::Switch},
      {"when", Feature::Switch},
      {"default", Feature::Switch},
      {"break", Feature::Switch},
      {"try", Feature::Try},
      {"defer", Feature::Defer},
      {"class", Feature::Class},
      {"field", Feature::Class},
      {"method", Feature::Class},
      {"ADJUST", Feature::Class},
      {"__CLASS__", Feature::Class},
      {"any", Feature::KeywordAny},
      {"all", Feature::KeywordAll},
  };
  for (const auto& [keyword, feature] : optional)
    if (same_bytes(keyword, word)) return !has(feature);
  return false;
}

// `shift + 1` is shift(+1).
void BuiltinParser::check_unary_operand(std::string_view name) {
  const bool follows_space = is_space(in_->at());
  if (!is_one_of(in_->peek(), "+-") || is_one_of(in_->at(1), "+->=")) return;
  if (follows_space ? !is_space(in_->at(1)) : in_->starts_word(1) && name[0] == '-') return;
  here();
  warn_by_default(Warning::Ambiguous, "Warning: Use of \"" + std::string(name) + "\" without parentheses is ambiguous");
}

// `print (1 + 2) * 3` prints 3.
void BuiltinParser::check_after_parentheses(std::string_view name) {
  if (in_->peek() && !is_one_of(in_->at(), ";&/|})]oaiuwef!="))
    caution(Warning::Syntax, std::string(name) + " (...) interpreted as function");
}

// The word has been read. Null if it cannot start a term.
Node* BuiltinParser::parse_keyword(std::string_view word) {
  if (const Builtin* entry = find_builtin(word)) return parse_builtin(*entry);
  if (word == "my" || word == "our" || word == "state") return assignments_->parse_declaration(word);
  if (word == "return") {
    if (scopes_.sub().role == SubTree::Role::TopLevel) scopes_.sub().is_always_true |= has(Feature::ModuleTrue);
    return make(NodeKind::Return, {expressions_->starts_term() ? expressions_->parse_list() : make(NodeKind::List)});
  }
  if (word == "sub") return subs_->parse_anonymous_sub({});
  if (word == "method") return subs_->parse_anonymous_sub({.is_method = true});
  if (word == "any" || word == "all") return parse_any_or_all(word);
  if (word == "local") return assignments_->parse_local();
  if (word == "defined" || word == "exists" || word == "delete" || word == "undef" || word == "scalar")
    return parse_inspection(word);
  if (word == "next" || word == "last" || word == "redo" || word == "goto" || word == "break" || word == "continue")
    return parse_jump(word);
  if (word == "map" || word == "grep") return parse_map(word == "map" ? NodeKind::Map : NodeKind::Grep);
  if (word == "sort") return parse_sort();
  if (word == "split") return parse_split();
  if (word == "do") return parse_do();
  if (word == "eval" || word == "evalbytes") return parse_eval(word);
  if (word == "require") return statements_->parse_require();
  if (word == "not") {
    Node* operand = in_->sees("(")                ? expressions_->parse_parenthesized()
                    : expressions_->starts_term() ? expressions_->parse_list()
                                                  : make(NodeKind::List);
    return operation(NodeKind::Unary, Overload::Not, {operand});
  }
  if (!word.starts_with("__")) return strings_->parse_quote(word);
  const std::uint32_t line = in_->line();
  if (in_->accept("(")) expect(")");
  if (word == "__SUB__") return make(NodeKind::CurrentSub);
  if (word == "__CLASS__") return classes_->parse_current_class();
  return constant(word == "__LINE__" ? Value(std::to_string(line))
                                     : Value(word == "__FILE__" ? site_.file : site_.package->name));
}

// Reads `$name`, `${name}` or `$ name`. Nothing, and no progress, if something else comes next.
std::optional<std::string> BuiltinParser::parse_scalar_name() {
  const std::size_t start = in_->position();
  if (in_->peek() != '$' || !(in_->starts_word(1) || is_digit(in_->at(1)) || is_one_of(in_->at(1), ":{ ")))
    return std::nullopt;
  in_->advance();
  std::optional<std::string> name = variables_->parse_variable_name(Quoting::Code);
  if (!name) in_->rewind(start);
  return name;
}

// The handle in `print FH ...`, `print $fh ...` or `print {...} ...`, or the program in `exec {...} ...`.
Node* BuiltinParser::parse_indirect_object(std::string_view name) {
  const std::size_t start = in_->position();
  if (in_->peek() == '{') return variables_->parse_reference_operand(Quoting::Code);
  if (const std::optional<std::string> variable = parse_scalar_name()) {
    const bool has_space = is_space(in_->at());
    const char next = in_->peek(), after = in_->at(1);
    const bool is_ambiguous = is_one_of(next, "+-/%&*<");
    const bool is_operand = is_ambiguous
                                ? has_space && !is_space(after) && after != '=' && (after != next || next == '<') &&
                                      expressions_->starts_term()
                                : !is_one_of(next, "[{~") && (has_space || next != '(') && expressions_->starts_term();
    if (is_operand && !is_repetition(in_->peek_word())) return variables_->named_variable('$', *variable);
  } else if (const std::string_view word = in_->peek_word(); !word.empty() && name != "exec" && name != "system") {
    const bool is_operator = (is_keyword(word) && in_->at(word.size()) != ':') || in_->read_version_string();
    const std::string handle = is_operator ? "" : in_->read_name();
    const Glob* glob = is_operator ? nullptr : machine().find_glob(handle, site_.package);
    const bool is_call =
        (glob && glob->code()) || scopes_.find("&" + handle) || (in_->at() == '(' && !(glob && glob->body->io));
    if (!is_operator && !is_call && !handle.ends_with("::") && !in_->sees("->") && !in_->sees("=>") &&
        !in_->sees(".")) {
      if (in_->sees(",")) fail("No comma allowed after filehandle");
      return handle_argument(calls_->bareword(handle));
    }
  }
  in_->rewind(start);
  return constant(Value::absent());
}

Node* BuiltinParser::parse_builtin(const Builtin& entry) {
  const std::string_view codes = entry.arguments;
  Nodes arguments;
  if (codes.starts_with('B')) {
    const bool looks_like_grouping = codes == "BT" && in_->rest().starts_with(" (");
    const bool has_parentheses = in_->accept("(");
    arguments.push_back(parse_indirect_object(entry.name));
    const auto parse_items = [&] {
      for (Node* item : items_of(has_parentheses ? expressions_->parse_expression() : expressions_->parse_list()))
        arguments.push_back(item);
    };
    if (expressions_->starts_term()) parse_items();
    // In `print $$reference "text"`, only the missing operator shows that there is a handle.
    if (arguments.size() == 2 && arguments[0]->value.is(Tag::Absent) && arguments[1]->is_variable('$') &&
        !arguments[1]->has(Node::Parenthesized | Node::Declares) && is_one_of(in_->peek(), "$@\"'")) {
      explain_missing_operator();
      arguments.erase(arguments.begin());
      parse_items();
    }
    if (has_parentheses) expect(")");
    if (looks_like_grouping) check_after_parentheses(entry.name);
  } else if (!codes.empty() || in_->sees("(")) {
    const bool is_unary =
        codes == "M" || (codes.size() == 1U + codes.starts_with(';') && !is_one_of(codes.back(), "@T"));
    if (is_unary) check_unary_operand(entry.name);
    const bool has_parentheses = in_->sees("(");
    // `open FH, ...` and `close FH` name a handle even where a sub or class has that name.
    const std::size_t start = in_->position();
    in_->accept("(");
    if (codes.substr(codes.starts_with(';')).find_first_of("*N") == 0 && !in_->peek_word().empty() &&
        !is_keyword(in_->peek_word())) {
      const std::string name = in_->read_name();
      const Glob* glob = machine().find_glob(name, site_.package);
      if (is_unary && !has_parentheses && !(glob && glob->code()) && is_one_of(in_->peek(), "{$"))
        return checked_builtin(entry, {calls_->bareword(name)});
    }
    in_->rewind(start);
    arguments = is_unary ? calls_->parse_unary_argument() : calls_->parse_arguments();
    // A lone list supplies all the arguments, as in `pipe my ($reader, $writer)`.
    if (arguments.size() == 1 && arguments[0]->is(NodeKind::List) && arguments[0]->size() > 1 &&
        (!is_unary || has_parentheses) && codes.find_first_of("@MT") != 0)
      arguments = Nodes(arguments[0]->children);
    if (entry.name == "eof" && has_parentheses && arguments.empty()) return builtin("eof()", {});
  }
  const Builtin& form = entry.name == "select" && arguments.size() > 1 ? *find_builtin("sselect") : entry;
  return checked_builtin(form, std::move(arguments));
}

Node* BuiltinParser::handle_argument(Node* argument) {
  if (argument->is_variable('*')) return assignments_->reference_to(argument);
  if (!argument->has(Node::Bareword)) return argument;
  argument->flags &= ~Node::Forbidden;
  const std::string name = to_utf8(argument->value);
  if (!has(Feature::BarewordFilehandles) && !is_always_in_main(name) && name != "DATA")
    error("Bareword filehandle \"" + name + "\" not allowed under 'no feature \"bareword_filehandles\"'");
  Node* glob = global('*', adviser_->mentioned_glob(name));
  if (name != "_") glob->value.as<Glob>().io();
  return assignments_->reference_to(glob);
}

Node* BuiltinParser::builtin_argument(const Builtin& entry, char code, Node* argument) {
  const std::string name = builtin_description(entry.name);
  if (is_one_of(code, "ACV")) argument->flags &= ~Node::Parenthesized;
  switch (code) {
    case 'N':
      if (is_scalar_variable(*argument)) {
        Node* glob = dereference('*', argument);
        glob->flags |= Node::Optional;
        glob->value = String::from_utf8(name_for_handle_in(*argument));
        return assignments_->reference_to(glob);
      }
      if (argument->is(NodeKind::Constant) && !argument->has(Node::Bareword) &&
          (argument->value.is_string() || argument->value.is_int()))
        return assignments_->reference_to(global('*', to_utf8(argument->value)));
      [[fallthrough]];
    case '*': argument = handle_argument(argument); break;
    case 'L':
      if (entry.name == "pos" && argument->is_container())
        error_near("Can't modify " + describe(*argument) + " in match position");
      if (entry.name == "pos" && argument->is_variable('*')) argument = dereference('$', argument);
      if (entry.name != "sselect" && entry.name != "fcntl" && !entry.name.ends_with("ctl"))
        assignments_->check_modifiable(*argument, name);
      return assignments_->reference_to(yields_one(*argument) ? argument : make(NodeKind::Scalar, {argument}));
    case 'A':
    case 'C':
      if (argument->is_variable('@') || (code == 'C' && argument->is_variable('%')))
        return assignments_->reference_to(argument);
      if (!argument->is(NodeKind::Constant) && !argument->is_variable('%') && !argument->is_variable('*')) {
        const std::string message = "Experimental " + name + " on scalar is now forbidden";
        code == 'A' ? error_near(message) : error(message);
        if (code == 'A') return argument;
      }
      error_near("Type of arg 1 to " + name + " must be " + (code == 'C' ? "hash or array" : "array") + " (not " +
                 describe(*argument) + ")");
      return argument;
    case 'V':
      if (argument->is(NodeKind::Conditional)) {
        check_stack_headroom();
        for (Node*& branch : std::span(argument->children).subspan(1)) branch = builtin_argument(entry, code, branch);
        return argument;
      }
      if (argument->is(NodeKind::Constant)) assignments_->check_modifiable(*argument, name);
      return assignments_->reference_to(argument);
    default: break;
  }
  return yields_one(*argument) ? argument : make(NodeKind::Scalar, {argument});
}

Node* BuiltinParser::checked_builtin(const Builtin& entry, Nodes arguments) {
  const std::string_view name = entry.name;
  if (arguments.empty() && (name == "shift" || name == "pop")) {
    const bool is_in_sub = scopes_.sub().role != SubTree::Role::TopLevel || (scopes_.sub().is_eval && unit_.is_in_sub);
    arguments.push_back(global('@', is_in_sub && !scopes_.is_in_special_block() ? "_" : "ARGV"));
    arguments[0]->flags |= Node::Folded;
  } else if (arguments.empty() && (name == "pos" || name == "stat" || name == "lstat")) {
    arguments.push_back(topic());
  }
  if (name == "open" && arguments.size() == 3 && is_duplicating_mode(*arguments[1]))
    arguments[2]->flags &= ~Node::Forbidden;
  if (name == "tie" && arguments.size() > 1) arguments[1]->flags &= ~Node::Forbidden;
  const std::string_view codes = entry.arguments;
  if (codes.find_first_of("@MT") == codes.npos && arguments.size() > codes.size() - std::ranges::count(codes, ';')) {
    error_near("Too many arguments for " + builtin_description(name));
    return nothing();
  }
  check_arguments(here(), entry, arguments);
  if (name == "lock" && arguments.size() == 1 && (is_scalar_variable(*arguments[0]) || arguments[0]->is_variable('*')))
    return make(NodeKind::Scalar, std::move(arguments));
  std::size_t index = 0;
  bool is_optional = false;
  for (const char code : entry.arguments) {
    is_optional |= code == ';';
    if (code == ';') continue;
    if (index == arguments.size() && is_one_of(code, "_MT")) arguments.push_back(topic());
    if (code == 'M') {
      // An array stands for its elements, and a hash for its values.
      for (Node*& argument : arguments) {
        assignments_->check_modifiable(*argument, name);
        for (Node*& item : argument->is(NodeKind::List) ? std::span(argument->children) : std::span(&argument, 1)) {
          if (item->is_variable('%')) item = checked_builtin(*find_builtin("values"), {item});
          item->flags |= Node::Parenthesized;
        }
        argument = make(NodeKind::Reference, {argument});
      }
    }
    if (is_one_of(code, "@MT")) index = arguments.size();
    else if (index < arguments.size()) arguments[index] = builtin_argument(entry, code, arguments[index]), ++index;
    else if (!is_optional) error_near("Not enough arguments for " + builtin_description(name)), is_optional = true;
  }

  if (error_count_) return nothing();
  if (name == "glob") arguments.push_back(assignments_->reference_to(lexical(scopes_.hidden_state())));
  if (name == "substr" && arguments.size() == 4) {
    // It may also be given a value that is no variable, such as what `delete` returns.
    arguments[0] = arguments[0]->is(NodeKind::Delete) ? assignments_->reference_to(arguments[0])
                                                      : builtin_argument(entry, 'L', arguments[0]);
    return builtin("substr=", std::move(arguments));
  }
  for (const Overload function : {Overload::Abs, Overload::Int, Overload::Sqrt})
    if (name == operation_name(function)) return operation(NodeKind::Unary, function, std::move(arguments));
  return builtin(name, std::move(arguments));
}

Node* BuiltinParser::parse_inspection(std::string_view word) {
  const bool is_local = word == "delete" && in_->accept_word("local");
  Nodes arguments = calls_->parse_unary_argument();
  if (word == "scalar") {
    if (arguments.empty()) error_near("Not enough arguments for scalar");
    return make(NodeKind::Scalar, {arguments.size() == 1 ? arguments[0] : make(NodeKind::List, arguments)});
  }
  if (arguments.size() > 1)
    error_near("Too many arguments for " + std::string(word) +
               (word == "defined" || word == "undef" ? " operator" : ""));
  if (arguments.empty() && word == "undef") return make(NodeKind::Undefine);
  Node* operand = arguments.empty() ? topic() : arguments[0];
  if (is_sub_itself(*operand)) operand = operand->children[0];
  here();
  if (word == "undef") {
    if (arguments.size() == 1) assignments_->check_modifiable(*operand, "undef operator");
    return make(NodeKind::Undefine, {operand});
  }
  if (word == "defined") {
    if (operand->is_container())
      fail(std::string("Can't use 'defined(") + (operand->sigil == '@' ? "@array" : "%hash") +
           ")' (Maybe you should just omit the defined()?)");
    if (operand->is(NodeKind::Dereference) && is_one_of(operand->sigil, "$*") && !operand->has(Node::Localized))
      operand->flags |= Node::Optional;
    return make(NodeKind::Defined, {operand});
  }
  if (word == "exists") {
    if (operand->is(NodeKind::Call)) fail("exists argument is not a subroutine name");
    if (!operand->is(NodeKind::Element) && !operand->is_variable('&') && !error_count_)
      fail("exists argument is not a HASH or ARRAY element or a subroutine");
    return make(NodeKind::Exists, {operand});
  }
  if (!operand->is(NodeKind::Element) && !operand->is(NodeKind::Slice) && !error_count_)
    fail("delete argument is not a HASH or ARRAY element or slice");
  if (is_local) operand->flags |= Node::Localized;
  scopes_.block().has_local |= is_local;
  return make(NodeKind::Delete, {operand});
}

Node* BuiltinParser::parse_jump(std::string_view word) {
  using enum PendingUnwind::Reason;
  Node* target = nothing();
  if (word == "break" || word == "continue") {
    if (in_->accept("(")) expect(")");
  } else if (expressions_->starts_term()) {
    const std::size_t start = in_->position();
    const std::string label(in_->peek_word());
    in_->advance(label.size());
    const bool is_label = !label.empty() && !in_->sees("(") && !in_->sees("::") && !in_->sees("->") &&
                          (!is_keyword(label) || (is_one_of(in_->peek(), ";}") && label != "__SUB__"));
    if (!is_label) in_->rewind(start);
    target = is_label ? constant(in_->make_string(label)) : expressions_->parse_item();
    target->flags &= ~Node::Forbidden;  // next(LABEL)
    if (is_sub_itself(*target)) target = assignments_->reference_to(target);
    if (target->is(NodeKind::List) && target->size() == 0) target = nothing();
  }
  Node* node = make(NodeKind::Jump, {target});
  node->value = static_cast<int>(word == "next"    ? Next
                                 : word == "last"  ? Last
                                 : word == "redo"  ? Redo
                                 : word == "goto"  ? Goto
                                 : word == "break" ? Break
                                                   : Continue);
  return node;
}

Node* BuiltinParser::parse_map(NodeKind kind) {
  const bool has_parentheses = in_->accept("(");
  Nodes children;
  if (in_->sees("{") && !statements_->brace_starts_hash()) {
    children.push_back(statements_->parse_block());
    in_->accept(",");
  }
  if (expressions_->starts_term())
    for (Node* item : items_of(has_parentheses ? expressions_->parse_expression() : expressions_->parse_list()))
      children.push_back(item);
  if (has_parentheses) expect(")");
  if (children.empty()) error_near(std::string("Not enough arguments for ") + (kind == NodeKind::Map ? "map" : "grep"));
  return make(kind, std::move(children));
}

// Each is a `grep` that stops at the first item which settles it.
Node* BuiltinParser::parse_any_or_all(std::string_view word) {
  const bool is_all = word == "all";
  here();
  warn_by_default(is_all ? Warning::ExperimentalKeywordAll : Warning::ExperimentalKeywordAny,
                  std::string(word) + " is experimental");
  const auto negated = [this](Node* operand) { return operation(NodeKind::Unary, Overload::Not, {operand}); };
  const bool has_parentheses = in_->accept("(");
  Node* test = statements_->parse_block();
  Node* search = make(NodeKind::Grep, {is_all ? negated(test) : test});
  search->flags |= Node::Once;
  if (expressions_->starts_term())
    for (Node* item : items_of(has_parentheses ? expressions_->parse_expression() : expressions_->parse_list()))
      search->children.push_back(item);
  if (has_parentheses) expect(")");
  return is_all ? negated(search) : negated(negated(search));
}

Node* BuiltinParser::parse_sort() {
  const bool looks_like_grouping = in_->rest().starts_with(" (");
  const bool has_parentheses = in_->accept("(");
  const std::size_t start = in_->position();
  Node* comparator = nothing();
  bool shares_arguments = false;
  if (in_->sees("{")) {
    // The four plain comparisons of $a with $b are kept as a Binary with no operands; sort does them itself.
    std::optional<Node> plain;
    comparator = subs_->closure([&] {
      Node* block = statements_->parse_block();
      const Node& test = block->size() == 1 ? (*block)[0][0] : *block;
      const auto name = [&](std::size_t side) {
        return test[side].is(NodeKind::Global) && test[side].sigil == '$' &&
                       test[side].value.as<Glob>().home == site_.package
                   ? test[side].value.as<Glob>().name->view()
                   : "";
      };
      if (test.is(NodeKind::Binary) &&
          (test.operation == Overload::Compare || test.operation == Overload::StringCompare))
        for (const Node* side : test.children)
          if (side->is(NodeKind::Lexical) && (side->variable->name == "$a" || side->variable->name == "$b"))
            caution(Warning::Syntax, "\"my " + side->variable->name + "\" used in sort comparison");
      if (test.is(NodeKind::Binary) && test.variant == Variant::Standard &&
          (test.operation == Overload::Compare || test.operation == Overload::StringCompare) &&
          ((name(0) == "a" && name(1) == "b") || (name(0) == "b" && name(1) == "a"))) {
        plain.emplace().operation = test.operation;
        plain->flags = name(0) == "b" ? Node::Postfix : Node::Flag{};
      }
      return Nodes{block};
    });
    // The block is compiled as a sub, so one that reads @_ has to be given it.
    const Ref<Routine> routine = comparator->value.as<Code>().routine;
    shares_arguments = routine && static_cast<const Body&>(*routine).arguments != Body::Arguments::Unused;
    if (shares_arguments) comparator = make(NodeKind::AnonArray, {comparator, global('@', "_")});
    if (plain) *(comparator = nothing()) = *plain;
    in_->accept(",");
  } else if (const std::optional<std::string> variable = parse_scalar_name()) {
    const bool is_comparator =
        expressions_->starts_term() && !is_repetition(in_->peek_word()) && !is_one_of(in_->peek(), "[{-+");
    if (is_comparator) comparator = variables_->named_variable('$', *variable);
    else in_->rewind(start);
  } else if (const std::string_view word = in_->peek_word();
             (!word.empty() && (!is_keyword(word) || in_->at(word.size()) == ':')) || in_->sees("::")) {
    const std::string name = in_->read_name();
    const bool is_call =
        (in_->at() == '(' && has_parentheses) || (name.starts_with("CORE::") && is_reserved(name.substr(6)));
    if (!is_call && expressions_->starts_term())
      comparator = assignments_->reference_to(variables_->named_variable('&', name));
    else in_->rewind(start);
  }
  Nodes children{comparator};
  if (expressions_->starts_term())
    for (Node* item : items_of(has_parentheses ? expressions_->parse_expression() : expressions_->parse_list()))
      children.push_back(item);
  else if (!has_parentheses && comparator->is(NodeKind::Nothing)) error_near("Not enough arguments for sort");
  if (has_parentheses) expect(")");
  if (looks_like_grouping) check_after_parentheses("sort");
  Node* sort = make(NodeKind::Sort, std::move(children));
  if (shares_arguments) sort->flags |= Node::SharesArguments;
  return sort;
}

Node* BuiltinParser::parse_split() {
  Nodes arguments = calls_->parse_arguments();
  if (arguments.size() > 3) error_near("Too many arguments for split");
  if (arguments.empty()) arguments.push_back(constant(" "));
  if (arguments.size() < 2) arguments.push_back(topic());
  if (arguments.size() < 3) arguments.push_back(nothing());
  Node*& separator = arguments[0];
  if (separator->is(NodeKind::Match) && !separator->has(Node::Ampersand)) {
    if (separator->has(Node::Global)) caution(Warning::Regexp, "Use of /g modifier is meaningless in split");
    separator = separator->children[1];
  } else {
    separator = matches_->runtime_pattern(separator);
    separator->flags |= Node::Optional;  // A single space is not a pattern.
  }
  return make(NodeKind::Split, std::move(arguments));
}

Node* BuiltinParser::parse_do() {
  if (in_->sees("{")) return statements_->parse_block();
  return make(NodeKind::DoFile, {expressions_->parse_operators(Level::Shift)});
}

Node* BuiltinParser::parse_eval(std::string_view word) {
  if (word == "eval" && in_->sees("{")) return make(NodeKind::Eval, {statements_->parse_block()});
  const Nodes arguments = calls_->parse_unary_argument();
  Node* node = make(NodeKind::EvalString, {arguments.empty() ? topic() : arguments[0]});
  if (Variable* newest = scopes_.capture_all()) node->value = Value::object(*newest);
  if (word == "evalbytes") node->flags |= Node::Bytes;
  return node;
}

}  // namespace skein
