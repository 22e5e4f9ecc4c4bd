// What running a node may change, and what follows from that for @_.
#include <algorithm>

#include "vm/compiler/compiler.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"

namespace skein {
namespace {

bool writes_by_itself(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case Assign:
    case ListAssign:
    case AliasAssign:
    case Modify:
    case LogicalAssign:
    case Step:
    case Call:
    case Method:
    case Delete:
    case Sort:
    case Match:
    case Substitute:
    case Transliterate:
    case Eval:
    case Try:
    case EvalString:
    case Require:
    case DoFile:
    case Foreach:
    case Map:
    case Grep:
    case Given: return true;
    case Undefine: return node.size() > 0;
    case Builtin:
      return node.builtin->result != Builtin::Result::Pure && !node.is_builtin("keys") && !node.is_builtin("values");
    default: return node.has(Node::Localized);
  }
}

bool names_as_target(const Node& node, const Node& variable) {
  check_stack_headroom();
  return (node.access >= Access::Alias && is_same_variable(node, variable)) ||
         std::ranges::any_of(node.children, [&](const Node* child) { return names_as_target(*child, variable); });
}

bool is_own_variable(const Node& target) {
  if (target.is(NodeKind::List))
    return std::all_of(target.children.begin(), target.children.end(),
                       [](const Node* item) { return is_own_variable(*item); });
  return (target.is(NodeKind::Lexical) && target.variable->storage == Variable::Storage::Slot) ||
         (target.is(NodeKind::Undefine) && target.size() == 0);
}

// `first { $_ eq $_[0] } ...`: a native runs its block with the caller's @_.
bool lends_arguments(const Node& call) {
  if (call.size() < 2 || !call[0].is(NodeKind::Global) || !call[1].is(NodeKind::Closure)) return false;
  const Code *callee = call[0].value.as<Glob>().code(), &block = call[1].value.as<Code>();
  return call.is(NodeKind::Call) && callee && callee->routine && callee->routine->form == Routine::Form::Native &&
         callee->prototype && callee->prototype->view() == "&@" && reads_arguments(block);
}

// Walks a sub in execution order. An argument can be read from the caller's run, with no @_ built, for as long as
// nothing has happened that could have changed the variable it stands for.
class ArgumentUse {
 public:
  Body::Arguments result = Body::Arguments::Unused;

  void visit(const Node& node) {
    using enum NodeKind;
    check_stack_headroom();
    switch (node.kind) {
      case Arguments:
        if (node.context != Context::List && node.access == Access::Read && !node.has(Node::Localized))
          return need(Body::Arguments::Viewed);  // Its count.
        return node.access == Access::Vivify ? need(Body::Arguments::Array) : read(node);
      case Element:
        if (node[0].is(Arguments) && node[1].is(Constant) && node[1].value.is_int() && node[1].value.as_uint() < 1024)
          return read(node);
        break;
      case Builtin:
        if (node.is_builtin("shift") && node[0][0].is(Arguments)) return read(node);
        break;
      case Assign:
      case ListAssign:
        visit(node[1]);
        if (is_own_variable(node[0])) return;
        visit(node[0]);
        after_effect_ = true;
        return;
      case Call:
      case Method: return visit_call(node);
      case And:
      case Or:
      case DefinedOr:
      case Conditional: {
        visit(node[0]);
        const bool before = after_effect_;
        visit(node[1]);
        const bool after_first = std::exchange(after_effect_, before);
        if (node.size() > 2) visit(node[2]);
        after_effect_ |= after_first;
        return;
      }
      case Return:
        visit(node[0]);
        after_effect_ = in_eval_;  // Nothing follows it.
        return;
      case Map:
      case Grep:
        for (std::size_t index = 1; index < node.size(); ++index) visit(node[index]);
        after_effect_ = true;
        return visit(node[0]);
      case Loop:
      case Foreach:
      case Eval:
      case Try:
      case Substitute:
      case Given:
        after_effect_ = true;
        in_eval_ = true;
        break;
      case Statement:
        after_effect_ |= node.value.is_defined();  // A `goto` may come back to it.
        if (node.has(Node::Breakable)) need(Body::Arguments::Array);
        break;
      case Jump:
        if (!node[0].is(Nothing) && !node[0].is(Constant)) need(Body::Arguments::Array);
        break;
      case CodeBlock:
      case EvalString: need(Body::Arguments::Array); break;
      case Defer:  // Its block is compiled as a sub, but shares this one's @_.
        if (static_cast<const Body&>(*node[0].value.as<Code>().routine).arguments != Body::Arguments::Unused)
          need(Body::Arguments::Array);
        break;
      default: break;
    }
    if (node.is_builtin("write")) need(Body::Arguments::Array);  // A format shares it.
    if (node.is_builtin("open")) need(Body::Arguments::Array);   // It tells a missing element from an alias of one.
    for (const Node* child : node.children) visit(*child);
    after_effect_ |= writes_by_itself(node);
  }

 private:
  void need(Body::Arguments level) { result = std::max(result, level); }

  void read(const Node& node) {
    if (after_effect_ || node.access >= Access::Alias || node.has(Node::Localized)) return need(Body::Arguments::Array);
    need(node.access == Access::Argument ? Body::Arguments::Forwarded : Body::Arguments::Viewed);
    forwarding_ |= node.access == Access::Argument;
  }

  // Arguments that are passed on are read only when that call is made.
  void visit_call(const Node& node) {
    const bool outer = std::exchange(forwarding_, false);
    for (std::size_t index = 1; index < node.size(); ++index) visit(node[index]);
    visit(node[0]);
    if (node.has(Node::SharesArguments) || (forwarding_ && after_effect_) || lends_arguments(node))
      need(Body::Arguments::Array);
    forwarding_ = outer;
    after_effect_ = true;
  }

  bool after_effect_ = false;
  bool forwarding_ = false;
  bool in_eval_ = false;  // Or after a loop: `return` may not be the end.
};

}  // namespace

bool may_write(const Node& node) {
  check_stack_headroom();
  return writes_by_itself(node) ||
         std::any_of(node.children.begin(), node.children.end(), [](const Node* child) { return may_write(*child); });
}

bool runs_code(const Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  return node.is(Call) || node.is(Method) || node.is(EvalString) || node.is(Require) || node.is(DoFile) ||
         std::ranges::any_of(node.children, [](const Node* child) { return runs_code(*child); });
}

bool may_assign(const Node& node, const Node& variable) { return runs_code(node) || names_as_target(node, variable); }

bool gives_temporary(const Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  const auto any_from = [&](std::size_t first) {
    return std::any_of(node.children.begin() + first, node.children.end(),
                       [](const Node* child) { return gives_temporary(*child); });
  };
  switch (node.kind) {
    case Call:
    case Method:
    case AnonArray:
    case AnonHash:
    case Closure:
    case Reference:
    case Delete:
    case Block:
    case Eval:
    case EvalString:
    case DoFile:
    case Map: return true;
    case Builtin:
      if (is_among(node.builtin->name, "shift", "pop", "splice", "\\splice")) return !node[0][0].is(Arguments);
      return is_among(node.builtin->name, "bless", "reverse") && any_from(0);
    case List:
    case Scalar:
    case ListSlice:
    case RepeatList:
    case Or:
    case DefinedOr: return any_from(0);
    case And:
    case Conditional:
    case Grep:
    case Sort: return any_from(1);
    default: return false;
  }
}

bool is_same_variable(const Node& left, const Node& right) {
  if (left.kind != right.kind || left.sigil != right.sigil ||
      ((left.flags | right.flags) & (Node::Localized | Node::Declares)))
    return false;
  switch (left.kind) {
    case NodeKind::Lexical: return left.variable == right.variable;
    case NodeKind::Global: return left.value.counted() == right.value.counted();
    case NodeKind::Dereference: return is_same_variable(left[0], right[0]);
    case NodeKind::Element: return is_same_variable(left[0], right[0]) && is_same_variable(left[1], right[1]);
    case NodeKind::Constant:
      return (left.value.is_string() || left.value.is_int()) && left.value.tag() == right.value.tag() &&
             equal(Text(left.value), Text(right.value));
    default: return false;
  }
}

Body::Arguments classify_argument_use(const SubTree& tree) {
  ArgumentUse use;
  use.visit(*tree.root);
  // The @_ of an eval or a file is its caller's own.
  return tree.role == SubTree::Role::TopLevel && use.result != Body::Arguments::Unused ? Body::Arguments::Array
                                                                                       : use.result;
}

}  // namespace skein
