#include "vm/syntax/tree.hpp"

#include <algorithm>

#include "vm/bytecode/operation_names.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

std::string_view name_of(NodeKind kind) {
  static constexpr std::string_view names[] = {
#define NODE(name) #name,
#include "vm/syntax/nodes.def"
#undef NODE
  };
  return names[static_cast<std::size_t>(kind)];
}

const Builtin* find_builtin(std::string_view name) {
  using enum Builtin::Result;
  static constexpr Builtin table[] = {
#define BUILTIN(name, arguments, result) {#name, arguments, result},
#include "vm/syntax/builtins.def"
#undef BUILTIN
      // Forms that no word names.
      {"reverse=", "A", One},
      {"sprintf%n", "$@", One},
      {"-X", "$*", One},
      {"<<>>", "", Many},
      {"eof()", "", One},
      {"sselect", "LLL$", Many},
      {"pos=", "L$", One},
      {"substr=", "L$$$", One},
      {"vec=", "L$$$", One},
      {"\\pos", "L", One},
      {"\\substr", "L$$", One},
      {"\\vec", "L$$", One},
      {"formline~~", "$@", One},
      {"\\tied", "V", One},
      {"string lt", "$$", Pure},
      {"string le", "$$", Pure},
      {"string gt", "$$", Pure},
      {"string ge", "$$", Pure},
      {"string comparison (cmp)", "$$", Pure},
      {"\\splice", "A;$$@", Many},
  };
  static constexpr WordTable builtins(table);
  return builtins.find(name);
}

Node* SubTree::make(NodeKind kind, NodeList children) {
  Node& node = nodes.emplace_back();
  node.kind = kind;
  node.children = std::move(children);
  return &node;
}

Node* SubTree::constant(Value value) {
  Node* node = make(NodeKind::Constant);
  node->value = std::move(value);
  return node;
}

Node* SubTree::clone(const Node& node) {
  check_stack_headroom();
  Node& copy = nodes.emplace_back(node);
  for (Node*& child : copy.children) child = clone(*child);
  return &copy;
}

bool yields_one(const Node& whole) {
  using enum NodeKind;
  check_stack_headroom();
  const Node* last_choice = &whole;
  for (; last_choice->is(Conditional); last_choice = last_choice->children[2])
    if (last_choice->has(Node::YieldsMany) || !yields_one((*last_choice)[1])) return false;
  const Node& node = *last_choice;
  switch (node.kind) {
    case Lexical:
    case Global:
    case Dereference: return !node.is_container();
    case Constant:
    case Capture:
    case LastIndex:
    case Element:
    case GlobSlot:
    case AnonArray:
    case AnonHash:
    case Closure:
    case CurrentSub:
    case Scalar:
    case Interpolation:
    case Binary:
    case Unary:
    case Chain:
    case Isa:
    case Xor:
    case FlipFlop:
    case Assign:
    case AliasAssign:
    case Modify:
    case LogicalAssign:
    case Step:
    case Defined:
    case Exists:
    case Undefine:
    case Pattern:
    case CodeBlock:
    case QuoteRegex:
    case Substitute:
    case Transliterate:
    case Require: return true;
    case Reference: return (node[0].is_container() && !node[0].has(Node::Parenthesized)) || yields_one(node[0]);
    case Delete: return node[0].is(Element);
    case Builtin: return node.builtin->result != Builtin::Result::Many;
    case List: return node.size() == 1 && yields_one(node[0]);
    case And:
    case Or:
    case DefinedOr: return yields_one(node[1]);
    default: return false;
  }
}

std::string describe(const Node& node) {
  using enum NodeKind;
  const bool of_hash = node.size() > 0 && node[0].sigil == '%';
  const std::string type = node.sigil == '@' ? "array" : node.sigil == '%' ? "hash" : "scalar";
  switch (node.kind) {
    case Constant: return "constant item";
    case Lexical: return node.sigil == '$' ? "private variable" : "private " + type;
    case Global:
    case Arguments:
    case Dereference: return node.sigil == '*' ? "ref-to-glob cast" : type + " dereference";
    case LastIndex: return "array length";
    case Element: return of_hash ? "hash element" : "array element";
    case Slice:
      return std::string(node.sigil != '%' ? ""
                         : of_hash         ? "key/value "
                                           : "index/value ") +
             (of_hash ? "hash slice" : "array slice");
    case ListSlice: return "list slice";
    case GlobSlot: return "glob elem";
    case List: return node.size() ? "list" : "stub";
    case AnonArray: return "anonymous array ([])";
    case AnonHash: return "anonymous hash ({})";
    case Closure:
    case Reference: return "single ref constructor";
    case Interpolation:
      return node.size() == 1 || node.sigil == '"' ? "string" : std::string(operation_name(Overload::Concat));
    case Binary:
    case Unary:
    case Modify: {
      const bool is_numeric = node.variant == Variant::Numeric || node.variant == Variant::NumericInteger;
      return (is_numeric ? "numeric " : "") + std::string(operation_name(node.operation));
    }
    case LogicalAssign: {
      const auto test = static_cast<NodeKind>(node.value.as_int());
      return test == And  ? "logical and assignment (&&=)"
             : test == Or ? "logical or assignment (||=)"
                          : "defined or assignment (//=)";
    }
    case Conditional: return "conditional expression";
    case Xor: return "logical xor";
    case CurrentSub: return "__SUB__";
    case Step:
      return (node.has(Node::Postfix) ? "post" : "pre") + std::string(operation_name(node.operation).substr(3));
    case And: return "logical and (&&)";
    case Or: return "logical or (||)";
    case DefinedOr: return "defined or (//)";
    case Range: return "range (or flop)";
    case RepeatList: return "repeat (x)";
    case Assign: return "scalar assignment";
    case ListAssign: return "list assignment";
    case Call:
    case Method: return "non-lvalue subroutine call";
    case Builtin: return builtin_description(node.builtin->name);
    case Defined: return "defined operator";
    case Undefine: return "undef operator";
    case Map: return "map iterator";
    case Grep: return "grep iterator";
    case Match: return "pattern match (m//)";
    case QuoteRegex: return "pattern quote (qr//)";
    case Substitute: return "substitution (s///)";
    case Transliterate: return "transliteration (tr///)";
    case Block: return "do block";
    case Eval: return "eval {block} exit";
    case EvalString: return "eval \"string\"";
    default: break;
  }
  std::string name(name_of(node.kind));
  name[0] = static_cast<char>(std::tolower(name[0]));
  return name;
}

}  // namespace skein
