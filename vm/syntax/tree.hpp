// The optree: what the parser builds and the compiler's passes rewrite.
//
// This folder has the tree, the names in scope and the checks on both. grammar/ builds it from what source/ reads.
#pragma once

#include "vm/base/pooled.hpp"
#include "vm/bytecode/variable.hpp"
#include "vm/object/pragmas.hpp"
#include "vm/semantics/operators.hpp"
#include "vm/syntax/source/words.hpp"

namespace skein {

enum class NodeKind : std::uint8_t {
#define NODE(name) name,
#include "vm/syntax/nodes.def"
#undef NODE
};
std::string_view name_of(NodeKind kind);

// Both are filled in by propagate_context.
enum class Context : std::uint8_t { Void, Scalar, List, Caller };  // Caller: the sub returns it.
enum class Access : std::uint8_t {
  Read,
  Vivify,    // A reference that is to be followed: if undefined, it is given something to point to.
  Argument,  // Passed to a sub, which may or may not write to it.
  Alias,     // The variable itself is needed, and is created if it does not exist.
  Returned,  // From an lvalue sub, whose caller may want any of these.
  Modify,    // The variable itself, which is about to be written to.
};

struct Builtin {
  enum class Result : std::uint8_t { One, Pure, Many };

  std::string_view name;
  std::string_view arguments;  // See builtins.def.
  Result result;
};
const Builtin* find_builtin(std::string_view name);

struct Node;
using NodeList = PooledVector<Node*>;

// A block's share of its sub's frame.
struct BlockScope {
  std::uint32_t first_slot = 0, end_slot = 0;  // From its first variable to its last.
  std::int32_t match = -1;                     // Which of the sub's match slots is this block's, if it has a pattern.
  bool has_local = false;                      // Or a `defer`.
  NodeList prologue;                           // Statements that create its lexical subs.
};

struct Node {
  enum Flag : std::uint32_t {
    Parenthesized = 1 << 0,
    Bareword = 1 << 1,         // A Constant that was an unquoted word.
    Forbidden = 1 << 2,        // A Bareword that `strict subs` refuses unless it turns out to be a handle or a class.
    Declares = 1 << 3,         // A variable after `my`, `state` or `our`.
    Localized = 1 << 4,        // After `local`.
    Postfix = 1 << 5,          // Step: the operator comes after. Loop: the test comes after.
    SharesArguments = 1 << 6,  // Call: `&name` without parentheses.
    Ampersand = 1 << 7,        // Call: written with & or ->. Match and its kind: has an =~.
    Optional = 1 << 8,         // Dereference: read by `defined`, or a handle to be opened. List: applies attributes.
    Exclusive = 1 << 9,        // FlipFlop: three dots. Require: `no VERSION`. A file test: can be stacked on.
    Once = 1 << 10,            // Loop: a bare block. Pattern: /o. Match: m?...?. Folded: still read-only. Grep.
    Global = 1 << 11,          // /g
    KeepsPosition = 1 << 12,   // /c
    ReturnsCopy = 1 << 13,     // /r
    Modifier = 1 << 14,        // Loop: `while` after a statement, which `next` and `last` do not see.
    Folded = 1 << 15,          // A Constant that was not written as one.
    Bytes = 1 << 16,           // EvalString: evalbytes.
    YieldsMany = 1 << 17,      // Conditional: saves yields_one from following a long chain again at each link.
    Existing = 1 << 18,        // An Element, a Slice or a Dereference that is not created, whatever its access.
    Final = 1 << 19,           // Nothing in its statement runs after it but an assignment or a return.
    Deferred = 1 << 20,        // An Element that is created only when its alias is written to.
    InPlace = 1 << 21,         // A ListAssign of an array's own items, sorted.
    Breakable = 1 << 22,       // A Statement before which a debugger can stop.
  };

  bool is(NodeKind wanted) const { return kind == wanted; }
  bool has(std::uint32_t any_of) const { return flags & any_of; }
  Node& operator[](std::size_t index) const { return *children[index]; }
  std::size_t size() const { return children.size(); }
  bool is_variable() const {
    return is(NodeKind::Lexical) || is(NodeKind::Global) || is(NodeKind::Dereference) || is(NodeKind::Arguments);
  }
  bool is_variable(char wanted) const { return is_variable() && sigil == wanted; }
  bool is_container() const { return is_variable('@') || is_variable('%'); }
  bool is_builtin(std::string_view name) const { return is(NodeKind::Builtin) && builtin->name == name; }

  NodeKind kind = NodeKind::Nothing;
  Context context = Context::Void;
  Access access = Access::Read;
  char sigil = 0;
  Overload operation = Overload::Fallback;
  Variant variant = Variant::Standard;
  std::uint32_t flags = 0;
  NodeList children;  // Never null: a part that is left out is a Nothing.
  Value value;
  union {
    Variable* variable = nullptr;
    const Builtin* builtin;
    BlockScope* scope;
    const Site* site;
  };
};

// One sub, or the top level of a file or an eval.
struct SubTree {
  enum class Role : std::uint8_t { Named, Anonymous, TopLevel };

  Node* make(NodeKind kind, NodeList children = {});
  Node* constant(Value value);
  Node* clone(const Node& node);

  Role role = Role::TopLevel;
  SubTree* parent = nullptr;
  Node* root = nullptr;
  Site start;
  bool is_lvalue = false;
  bool is_async = false;
  bool is_eval = false;
  bool is_program = false;
  bool is_always_true = false;  // See Body.

  // Both are null unless it is a method.
  Class* owner = nullptr;
  Variable* invocant = nullptr;

  std::uint32_t slot_count = 0;
  std::uint32_t match_count = 0;
  std::vector<Ref<Variable>> slots;
  std::vector<Ref<Variable>> captures;
  std::vector<Ref<Variable>> fields;
  PooledMap<const Variable*, Variable*> reachable;  // From a declaration to this sub's Variable for it.

  PooledDeque<Node> nodes;
  PooledDeque<BlockScope> scopes;
  PooledDeque<Site> sites;
};

// True if it gives exactly one value even in list context.
bool yields_one(const Node& node);
// `&name` without parentheses, which `defined`, `\` and a & prototype take for the sub rather than a call of it.
inline bool is_sub_itself(const Node& node) { return node.is(NodeKind::Call) && node.has(Node::SharesArguments); }
// What perl calls it in messages: "constant item", "addition (+)".
std::string describe(const Node& node);

}  // namespace skein
