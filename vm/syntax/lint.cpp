#include "vm/syntax/lint.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/source/scanner.hpp"

#include "vm/base/utf8.hpp"

namespace skein {
namespace {

std::string escaped(std::uint64_t character) {
  constexpr std::string_view controls = "\t\n\r\f\"\\", letters = "tnrf\"\\";
  const auto byte = static_cast<char>(character);
  if (character < 0x80 && is_one_of(byte, controls)) return {'\\', letters[controls.find(byte)]};
  if (character >= ' ' && character < 0x7F) return {byte};
  std::array<char, 24> text{};
  std::snprintf(text.data(), text.size(), character > 0xFF ? "\\x{%llx}" : "\\%llo",
                static_cast<unsigned long long>(character));
  return text.data();
}

std::string spelled(const Value& constant) {
  if (!constant.is_defined()) return "undef";
  if (!constant.is_string()) return to_utf8(constant);
  constexpr std::size_t longest = 32;
  const std::string text = constant.as_string().to_utf8();
  std::string shown;
  std::size_t at = 0;
  while (at < text.size() && shown.size() < longest) shown += escaped(utf8::decode(text, at));
  return "\"" + shown + (at < text.size() ? "\"..." : "\"");
}

// Without its sigil. Empty for a dereference.
std::string name_of_variable(const Node& node) {
  if (node.is(NodeKind::Lexical)) return node.variable->name.substr(1);
  if (node.is(NodeKind::Dereference)) return "";
  const Glob& glob = node.value.as<Glob>();
  return glob.home == machine().main_stash ? glob.name->to_utf8() : glob.full_name();
}

bool only_gives_a_value(const Builtin& builtin) {
  constexpr std::string_view readers[] = {"caller",  "eof",  "fileno",  "gmtime", "localtime", "prototype", "readlink",
                                          "reverse", "tell", "telldir", "time",   "times",     "unpack"};
  const std::string_view name = builtin.name;
  const bool is_query =
      name.starts_with("get") && name != "getc" && name != "getsockopt" && name != "getpwent" && name != "getgrent";
  return builtin.result == Builtin::Result::Pure || is_query || std::ranges::find(readers, name) != std::end(readers);
}

// What to call a node that does nothing but give a value. Empty if it may be there for another reason.
std::string useless_name(const Node& node) {
  using enum NodeKind;
  if (node.has(Node::Declares | Node::Localized | Node::Forbidden)) return "";
  switch (node.kind) {
    case Constant: {
      const Value& value = node.value;
      const bool is_idiom = value.is(Tag::Bool) || (value.is_int() && value.as_uint() <= 1);
      return is_idiom || value.is_reference() ? "" : "a constant (" + spelled(value) + ")";
    }
    case Global: return node.has(Node::Folded) ? "" : "a variable";
    case Arguments:
    case Capture:
    case Dereference: return "a variable";
    case Unary:
      if (node.operation != Overload::Not || !node[0].has(Node::Ampersand) || node[0].is(Call)) return describe(node);
      return node[0].is(Match) ? "negative pattern binding (!~)" : "";
    case Substitute: return node.has(Node::ReturnsCopy) ? "non-destructive substitution (s///r)" : "";
    case Transliterate: return node.has(Node::ReturnsCopy) ? "non-destructive transliteration (tr///r)" : "";
    case Builtin: return only_gives_a_value(*node.builtin) ? describe(node) : "";
    case AnonHash: return node.size() > 0 ? describe(node) : "";
    case Reference: return node[0].has(Node::Declares | Node::Localized) || node[0].is(List) ? "" : describe(node);
    case Lexical:
    case LastIndex:
    case Element:
    case Slice:
    case ListSlice:
    case GlobSlot:
    case AnonArray:
    case Closure:
    case CurrentSub:
    case Interpolation:
    case Binary:
    case Xor:
    case Range:
    case RepeatList:
    case Defined:
    case Sort:
    case Split: return describe(node);
    default: return "";
  }
}

void discard(Node& whole, const Site& outer);

// Gives the part of the node whose value is discarded with its own, if there is one.
Node* discard_outermost(Node& node, const Site& site) {
  using enum NodeKind;
  switch (node.kind) {
    case Statement:
    case Eval: return &node[0];
    case Block: return node.size() > 0 ? node.children.back() : nullptr;
    case List:
      if (node.has(Node::Optional)) return nullptr;
      for (Node* item : node.children) discard(*item, site);
      return nullptr;
    case Conditional:
      if (!node[0].is(Constant)) discard(node[1], site);
      [[fallthrough]];
    case And:
    case Or:
    case DefinedOr: return node[0].is(Constant) ? nullptr : node.children.back();
    case Loop: return &node[1];
    case Foreach: return &node[2];
    case Global:
      if (!node.has(Node::Declares) || node.has(Node::Localized)) break;
      node = Node();  // `our $x;` does not read the variable.
      return nullptr;
    default: break;
  }
  if (!warning_enabled(Warning::Void, site)) return nullptr;
  if (const std::string name = useless_name(node); !name.empty())
    warn_at(site, Warning::Void, "Useless use of " + name + " in void context");
  return nullptr;
}

void discard(Node& whole, const Site& outer) {
  check_stack_headroom();
  const Site* site = &outer;
  for (Node* node = &whole; node; node = discard_outermost(*node, *site))
    if (node->is(NodeKind::Statement)) site = node->site;
}

bool is_numeric_comparison(const Node& node) {
  return node.is(NodeKind::Binary) && !node.has(Node::Parenthesized) &&
         !(node[0].is(NodeKind::Constant) && node[1].is(NodeKind::Constant)) &&
         ((node.operation >= Overload::Less && node.operation <= Overload::NotEqual) ||
          node.operation == Overload::Compare);
}

// What perl calls the op that is given @_.
std::string user_of_arguments(const Node& node) {
  if (node.is(NodeKind::Call) || node.is(NodeKind::Method)) return "subroutine entry";
  if (node.is(NodeKind::Statement)) return "line sequence";
  if (node.is(NodeKind::Foreach)) return "foreach loop entry";
  if (node.is(NodeKind::Jump)) return "goto";
  const bool has_array_form = node.is_builtin("keys") || node.is_builtin("values") || node.is_builtin("each");
  return describe(node) + (has_array_form ? " on array" : "");
}

bool is_literal_key(const Node& key) { return key.is(NodeKind::Constant) && !key.value.is_reference(); }

// Without a sigil; empty if the array or hash has no name.
std::string as_element(const Node& slice) {
  const std::string name = name_of_variable(slice[0]),
                    inside = is_literal_key(slice[1]) ? spelled(slice[1].value) : "...";
  return name.empty() ? "" : name + (slice[0].sigil == '%' ? "{" + inside + "}" : "[" + inside + "]");
}

}  // namespace

void warn_at(const Site& site, Warning category, const std::string& message) {
  if (!warning_enabled(category, site)) return;
  struct Standing {
    Site here;
    Site* outer = std::exchange(thread_variables().compiling, &here);
    ~Standing() { thread_variables().compiling = outer; }
  } const standing{site};
  warn(category, message);
}

void discard_value(Node& statement) { discard(statement, *statement.site); }

void check_sequence(std::span<Node* const> statements) {
  for (std::size_t index = 1; index < statements.size(); ++index) {
    Node& statement = *statements[index - 1];
    discard_value(statement);
    if (!statement[0].is_builtin("exec")) continue;
    const Node& next = (*statements[index])[0];
    if (next.is_builtin("die") || next.is_builtin("warn") || next.is_builtin("exit")) continue;
    warn_at(*statements[index]->site, Warning::Exec, "Statement unlikely to be reached");
    warn_at(*statements[index]->site, Warning::Exec, "\t(Maybe you meant system() when you said exec()?)\n");
  }
}

void check_condition(const Site& site, const Node& condition) {
  if (condition.has(Node::Bareword) && !condition.has(Node::Forbidden))
    warn_at(site, Warning::Bareword, "Bareword found in conditional");
  if (condition.is(NodeKind::Assign) && condition[1].is(NodeKind::Constant) && !condition[1].has(Node::Folded))
    warn_at(site, Warning::Syntax, "Found = in conditional, should be ==");
}

void check_short_circuit(const Site& site, NodeKind kind, const Node& left) {
  if ((left.is(NodeKind::Return) || left.is(NodeKind::Jump)) && !left.has(Node::Parenthesized))
    warn_at(site, Warning::Syntax, "Possible precedence issue with control flow operator");
  if (kind == NodeKind::Xor) return;
  check_condition(site, left);
  if (kind == NodeKind::DefinedOr || !left.is(NodeKind::Assign) || !left[1].is(NodeKind::Builtin)) return;
  const std::string_view name = left[1].builtin->name;
  const bool is_construct = name == "readline" || name == "glob";
  if (is_construct || name == "readdir" || name == "each")
    warn_at(site, Warning::Misc,
            "Value of " + describe(left[1]) + (is_construct ? " construct" : "() operator") +
                " can be \"0\"; test with defined()");
}

void check_bitwise_operands(const Site& site, std::string_view token, const Node& left, const Node& right) {
  if (is_numeric_comparison(left) || is_numeric_comparison(right))
    warn_at(site, Warning::Precedence, "Possible precedence problem on bitwise " + std::string(token) + " operator");
}

void check_slice(const Site& site, const Node& slice) {
  const Node& key = slice[1];
  if (key.has(Node::Parenthesized) || !(is_literal_key(key) || key.is_variable('$') || key.is(NodeKind::Step))) return;
  if (const std::string element = as_element(slice); !element.empty())
    warn_at(site, Warning::Syntax, "Scalar value @" + element + " better written as $" + element);
}

void warn_of_scalar_slice(const Site& site, const Node& slice) {
  if (const std::string element = as_element(slice); !element.empty())
    warn_at(site, Warning::Syntax, "%" + element + " in scalar context better written as $" + element);
}

void check_arguments(const Site& site, const Builtin& builtin, std::span<Node* const> arguments) {
  if (arguments.size() != 1 || !arguments[0]->is_container()) return;
  const std::string function(builtin.name);
  if (function == "push" || function == "unshift")
    return warn_at(site, Warning::Syntax, "Useless use of " + function + " with no values");
  const bool is_hash = arguments[0]->sigil == '%', is_stat = function == "stat" || function == "lstat";
  if (function != "length" && (!is_stat || is_hash)) return;
  const std::string name = name_of_variable(*arguments[0]);
  const std::string variable = arguments[0]->sigil + (!name.empty() ? name : is_hash ? "hash" : "array");
  warn_at(site, Warning::Syntax,
          is_stat ? "Array passed to stat will be coerced to a scalar" +
                        (name.empty() ? "" : " (did you want stat $" + name + "[0]?)")
                  : "length() used on " + variable + " (did you mean \"scalar(" + (is_hash ? "keys " : "") + variable +
                        ")\"?)");
}

void check_use_of_arguments(const Site& site, const Node& part) {
  struct Step {
    const Node* node;
    const Node* user;
    const Site* site;
  };
  for (PooledVector<Step> waiting{{&part, nullptr, &site}}; !waiting.empty();) {
    const Step step = waiting.back();
    waiting.pop_back();
    const Node& node = *step.node;
    const Site* inner = node.is(NodeKind::Statement) ? node.site : step.site;
    const auto report = [&](const std::string& use, const Node& user) {
      warn_at(*inner, Warning::ExperimentalArgsArrayWithSignatures,
              use + " of @_ in " + user_of_arguments(user) + " with signatured subroutine is experimental");
    };
    const bool is_tail_call = node.is(NodeKind::Jump) && node[0].is(NodeKind::Reference);
    if (is_tail_call || is_sub_itself(node)) report("Implicit use", node);
    if (node.is(NodeKind::Arguments) && step.user) report(node.has(Node::Folded) ? "Implicit use" : "Use", *step.user);
    for (std::size_t index = node.size(); index-- > 0;) {
      const Node& child = node[index];
      const bool is_operand =
          node.is(NodeKind::Builtin) && child.is(NodeKind::Reference) && child[0].is(NodeKind::Arguments);
      waiting.push_back({is_operand ? &child[0] : &child, &node, inner});
    }
  }
}

}  // namespace skein
