// Nodes that give one value: the dispatch over them all, the operators, and patterns.
#include <algorithm>

#include "vm/compiler/emitter.hpp"
#include "vm/compiler/literals.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/scalar.hpp"

namespace skein {
namespace {

bool is_operator(const Node& node) {
  return node.is(NodeKind::Binary) || node.is(NodeKind::Unary) || node.is(NodeKind::Interpolation);
}

OpCode opcode_for(const Node& node) {
  using enum Overload;
  if (node.variant == Variant::Integer || node.variant == Variant::NumericInteger) {
    return node.operation >= StringLess && node.operation <= StringNotEqual ? OpCode::compare : OpCode::integer;
  }
  switch (node.operation) {
    case Add: return OpCode::add;
    case Subtract: return OpCode::subtract;
    case Multiply: return OpCode::multiply;
    case Divide: return OpCode::divide;
    case Modulo: return OpCode::modulo;
    case Power: return OpCode::power;
    case BitAnd:
    case BitOr:
    case BitXor:
    case ShiftLeft:
    case ShiftRight: return OpCode::bitwise;
    case Compare:
    case StringCompare: return OpCode::order;
    default: return node.operation >= Less && node.operation <= StringNotEqual ? OpCode::compare : OpCode::binary;
  }
}

}  // namespace

// With access other than Read, a source that is not a temporary can be written to and boxed.
Emitter::Source Emitter::value(Node& node, Operand into, Timing timing) {
  const Source source = computed(node, into, timing);
  // The operands of these have been computed into the same slot.
  const bool is_marked = node.is(NodeKind::And) || node.is(NodeKind::Or) || node.is(NodeKind::DefinedOr) ||
                         node.is(NodeKind::Conditional) || node.is(NodeKind::List);
  const bool is_count = node.is(NodeKind::Map) || node.is(NodeKind::Grep);
  if (node.context == Context::Scalar && !is_marked && !is_count && gives_temporary(node)) set_owned(source.operand);
  return source;
}

Emitter::Source Emitter::computed(Node& node, Operand into, Timing timing) {
  using enum NodeKind;
  check_stack_headroom();
  switch (node.kind) {
    case Constant:
      if (is_read_only(node)) return read_only(node, into);
      if (node.access < Access::Alias) return {constant(node.value)};
      return result(OpCode::move, into, Holds::Anything, constant(node.value));
    case Lexical:
    case Global:
    case Dereference:
    case Arguments:
    case Capture: return scalar_variable(node, into, timing);
    case Element: return element(node, into, timing);
    case LastIndex: return last_index(node, into);
    case GlobSlot: {
      const Operand glob = glob_of(node[0]);
      return result(OpCode::glob_slot, into, Holds::Anything, glob, value(node[1]).operand);
    }
    case AnonArray: return consume_run(OpCode::anon_array, into, run(node.children));
    case AnonHash: return consume_run(OpCode::anon_hash, into, run(node.children));
    case Closure:
      return result(node.has(Node::Folded) ? OpCode::constant_closure : OpCode::closure, into, Holds::Anything,
                    constant(node.value));
    case CurrentSub: return result(OpCode::current_sub, into, Holds::Anything);
    case Reference: return node[0].context == Context::List ? list_as_scalar(node, into) : reference(node[0], into);
    case Scalar: return value(node[0], into, timing);
    case Interpolation: return concatenate(node, into, 0);
    case Binary:
    case Isa:
    case Xor: return binary(node, into);
    case Unary: return unary(node, into);
    case Chain: return chain(node);
    case FlipFlop: return flip_flop(node);
    case Assign: return assignment(node);
    case ListAssign: return list_assignment(node, into);
    case AliasAssign: return alias_assignment(node);
    case Modify:
    case Step: return modification(node, into);
    case LogicalAssign: return logical_assignment(node);
    case Undefine: return is_read_only(node) ? read_only(node, into) : undefine(node);
    case Call:
    case Method: return call(node, into);
    case Builtin: return builtin(node, into);
    case Defined:
      if (node[0].is_variable('&')) return result(OpCode::code_defined, into, Holds::NoReference, callee(node[0]));
      return result(OpCode::defined, into, Holds::NoReference, value(node[0]).operand);
    case Exists:
    case Delete: return exists_or_delete(node, into);
    case Slice:
    case ListSlice:
    case Sort: return list_as_scalar(node, into);
    case Map:
    case Grep:
    case Split: return list_as_scalar(node, into, OpCode::count_items);
    case Pattern: return pattern(node);
    case CodeBlock: return result(OpCode::code_block, into, Holds::Anything, value(node[0]).operand);
    case QuoteRegex: return result(OpCode::quote_regex, into, Holds::Anything, value(node[0]).operand);
    case Match: return match(node, into);
    case Substitute: return substitution(node);
    case Transliterate: {
      const Operand subject = value(node[0]).operand;
      return result(OpCode::transliterate, into, Holds::NoReference, subject, constant(node.value));
    }
    case List: return node.size() == 1 ? value(node[0], into, timing) : controlled(node, into);
    default: return controlled(node, into);
  }
}

// A node that hands its target on to a child.
Emitter::Source Emitter::controlled(Node& node, Operand into) {
  using enum NodeKind;
  const Operand slot = into == anywhere ? temporary() : into;
  control(node, {Context::Scalar, slot});
  // What these leave for an argument may be a place already, which must be passed on as it is.
  const bool passes_place = node.access == Access::Argument && (node.is(Conditional) || node.is(List) || node.is(And) ||
                                                                node.is(Or) || node.is(DefinedOr));
  return {slot, node.access == Access::Read || passes_place};
}

Emitter::Source Emitter::last_index(Node& node, Operand into) {
  const Container array = container(node[0]);
  if (node.access < Access::Alias)
    return result(OpCode::last_index, into, Holds::NoReference, array.operand, 0, 0, array.flags);
  return result(node.access == Access::Modify ? OpCode::last_index_target : OpCode::last_index_box, into,
                Holds::Anything, array.operand, 0, 0, array.flags);
}

Emitter::Source Emitter::unary(Node& node, Operand into) {
  const Source source = result(node.operation == Overload::Not ? OpCode::logical_not : OpCode::unary, into,
                               Holds::NoReference, value(node[0]).operand);
  last_op().operation = node.operation;
  last_op().variant = node.variant;
  return source;
}

Emitter::Source Emitter::exists_or_delete(Node& node, Operand into) {
  if (node[0].is_variable('&'))
    return result(node.has(Node::Optional) ? OpCode::code_only_reads : OpCode::code_exists, into, Holds::NoReference,
                  callee(node[0]));
  if (node[0].is(NodeKind::Slice)) return list_as_scalar(node, into);
  const Container from = container_of(node[0]);
  const Operand key = key_of(node[0]);
  if (node.is(NodeKind::Exists))
    return result(OpCode::element_exists, into, Holds::NoReference, from.operand, key, 0, from.flags);
  return result(OpCode::element_delete, into, Holds::Anything, from.operand, key, declared(),
                from.flags | (node[0].has(Node::Localized) ? Op::Localizes : 0U));
}

// Whether a node is a literal that someone could try to write to. What has been computed is a new value each time.
bool Emitter::is_read_only(const Node& node) {
  if (node.is(NodeKind::Undefine))
    return node.size() == 0 && node.access >= Access::Argument && node.access != Access::Modify;
  return node.is(NodeKind::Constant) && node.access >= Access::Argument &&
         (!node.has(Node::Folded) || node.has(Node::Once) || node.value.is(Tag::Bool) ||
          node.access == Access::Returned);
}

Operand Emitter::read_only_variable(const Node& literal) { return constant(literal_variable(literal.value)); }

Emitter::Source Emitter::read_only(const Node& literal, Operand into) {
  const bool is_argument = literal.access == Access::Argument;
  const OpCode code = is_argument ? OpCode::place : OpCode::box;
  return {result(code, into, Holds::NoReference, read_only_variable(literal)).operand, is_argument};
}

// Leaves in `slot` a plain value, or by the node's access, a place or a box.
void Emitter::store(Node& node, Operand slot, Timing timing) {
  const Access access = node.access == Access::Read && timing == Timing::Late ? Access::Argument : node.access;
  deliver_source(value(node, slot, timing), {Context::Scalar, slot}, access);
}

void Emitter::discard(Node& node) {
  if (control(node, {Context::Void}) || node.is(NodeKind::Constant)) return;
  if (node.is(NodeKind::Global) && node.has(Node::Declares) && !node.has(Node::Localized)) return;
  if (is_operator(node)) {  // It is there for its overloading.
    set_dirty(value(node).operand, true);
    if (!node.is(NodeKind::Interpolation)) last_op().flags |= Op::Discarded;
  } else if (node.is(NodeKind::Lexical) || !node.is_container()) {
    value(node);
  } else if (!is_viewed(node)) {
    const Container from = container(node);
    if (!(from.flags & Op::Direct)) found(from, node.sigil);  // It may not be a reference.
  }
}

// A value that later changes to the variable do not reach.
Emitter::Source Emitter::copied(Source source) {
  if (source.is_temporary || space_of(source.operand) == Space::Constant) return source;
  return result(OpCode::move, anywhere, Holds::Anything, source.operand);
}

Emitter::Source Emitter::arithmetic(const Node& node, Operand into, Operand left, Operand right, unsigned flags) {
  const Source source = result(opcode_for(node), into, Holds::NoReference, left, right, 0, flags);
  last_op().operation = node.operation;
  last_op().variant = node.variant;
  return source;
}

Emitter::Source Emitter::exclusive_or(Operand left, Node& right, Operand into) {
  const auto negated = [this](Operand operand) {
    const Operand negation = result(OpCode::logical_not, anywhere, Holds::NoReference, operand).operand;
    last_op().operation = Overload::Not;
    return negation;
  };
  const Operand first = negated(left), second = negated(value(right).operand);
  const Source outcome = result(OpCode::compare, into, Holds::NoReference, first, second);
  last_op().operation = Overload::StringNotEqual;
  return outcome;
}

Emitter::Source Emitter::binary(Node& node, Operand into) {
  if (node.is(NodeKind::Xor)) return exclusive_or(value(node[0]).operand, node[1], into);
  const bool is_late = (node[0].is(NodeKind::Element) || node[0].is(NodeKind::Global)) && may_write(node[1]);
  const Operand left = value(node[0], anywhere, is_late ? Timing::Late : Timing::Now).operand,
                right = value(node[1]).operand;
  if (node.is(NodeKind::Isa)) return result(OpCode::isa, into, Holds::NoReference, left, right);
  return arithmetic(node, into, left, right,
                    (is_operator(node[0]) ? Op::TakesLeft : 0U) | (is_operator(node[1]) ? Op::TakesRight : 0U));
}

// With Modifies, `node` is what is appended to `into`. A `target` is one of the pieces, and takes the place of `into`.
Emitter::Source Emitter::concatenate(Node& node, Operand into, unsigned flags, Node* target) {
  const bool has_pieces = node.is(NodeKind::Interpolation) && (node.size() > 1 || !(flags & Op::Modifies));
  Node* const whole = &node;
  const Nodes pieces = has_pieces ? Nodes(node.children) : Nodes(&whole, 1);
  std::vector<Operand> operands;
  const auto join = [&](Operand slot, unsigned how) {
    const auto start = static_cast<Operand>(body_->operand_lists.size());
    body_->operand_lists.insert(body_->operand_lists.end(), operands.begin(), operands.end());
    return result(OpCode::concat, slot, Holds::NoReference, start, static_cast<Operand>(operands.size()), 0, how);
  };
  // Perl evaluates all the pieces before it reads the variables among them, but a leading string is finished first.
  const std::size_t writer = last_writer(pieces), quoted = has_pieces && node.value.is_int() ? node.value.as_int() : 0;
  const std::size_t quoted_writer = quoted <= writer ? last_writer(pieces.first(quoted)) : writer;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (index > 0 && index == quoted && index <= writer) operands = {join(anywhere, 0).operand};
    Node& piece = *pieces[index];
    const bool is_late =
        index < (index < quoted ? quoted_writer : writer) || (target && is_same_variable(*target, piece));
    operands.push_back(value(piece, anywhere, is_late ? Timing::Late : Timing::Now).operand);
    if (piece.is(NodeKind::Binary) || piece.is(NodeKind::Unary)) set_dirty(operands.back(), true);  // An object.
  }
  return join(target ? value(*target).operand : into, flags);
}

Emitter::Source Emitter::chain(Node& node) {
  const Operand outcome = temporary();
  const Label done = new_label();
  Operand left = value(node[0]).operand;
  for (std::size_t index = 1; index < node.size(); ++index) {
    if (index > 1) op(OpCode::jump_if, 0, outcome, 0, static_cast<Operand>(done), Op::Negated);
    const Operand right = copied(value(node[index][1])).operand;
    if (const Builtin* collation = node[index].builtin) {
      const Run pair{temporary(), 2, 0};
      op(OpCode::move, pair.start, std::exchange(left, right));
      op(OpCode::move, temporary(), right);
      op(OpCode::call_builtin, outcome, pair.start, pair.count,
         constant(Value::reference(builtin_code(collation->name))), want_flags(Context::Scalar));
    } else {
      arithmetic(node[index], outcome, std::exchange(left, right), right, 0);
    }
  }
  bind(done);
  return {outcome, true};
}

// The state variable counts the rounds since the left side was true, and is false in between.
Emitter::Source Emitter::flip_flop(Node& node) {
  const Operand outcome = temporary(), state = temporary();
  const Label inside = new_label(), done = new_label();
  op(OpCode::own_state, state, value(node[2]).operand);
  op(OpCode::move, outcome, constant(""));
  op(OpCode::jump_if, 0, state, 0, static_cast<Operand>(inside));
  branch(node[0], false, done);
  if (node.has(Node::Exclusive)) {
    op(OpCode::move, state, constant(1), 0, 0, Op::Assigns);
    op(OpCode::move, outcome, state);
    jump(done);
  }
  bind(inside);
  op(OpCode::step, state).operation = Overload::Increment;
  op(OpCode::move, outcome, state);
  branch(node[1], false, done);
  op(OpCode::binary, outcome, outcome, constant("E0")).operation = Overload::Concat;
  op(OpCode::move, state, zero_, 0, 0, Op::Assigns);
  bind(done);
  return {outcome, true};
}

Emitter::Source Emitter::pattern(Node& node) {
  const Run pieces = run(node.children);
  return consume_run(node.has(Node::Optional) ? OpCode::split_pattern : OpCode::pattern, anywhere, pieces,
                     constant_with_cell(node.value), node.has(Node::Once) ? Op::Once : 0U);
}

// In list context it pushes its results.
Emitter::Source Emitter::match(Node& node, Operand into) {
  // Only a pattern with \G needs an element or a global itself, for its pos().
  const bool may_anchor = !node[1].is(NodeKind::Constant) || needs_position(node[1].value.as<Regex>());
  const Operand subject = value(node[0], anywhere, may_anchor ? Timing::Late : Timing::Now).operand,
                regex = value(node[1]).operand;
  const unsigned flags = (node.has(Node::Global) ? Op::Global : 0U) |
                         (node.has(Node::KeepsPosition) ? Op::KeepsPosition : 0U) | want_flags(node.context);
  set_dirty(subject, true);
  if (node.has(Node::Once))
    return result(OpCode::match_once, into, Holds::NoReference, subject, regex, constant({}), flags);
  return result(OpCode::match, into, Holds::NoReference, subject, regex, match_slot(), flags);
}

Emitter::Source Emitter::substitution(Node& node) {
  const Operand subject = value(node[0]).operand, regex = value(node[1]).operand,
                outcome = temporary(Holds::NoReference);
  const unsigned flags =
      (node.has(Node::Global) ? Op::Global : 0U) | (node.has(Node::ReturnsCopy) ? Op::ReturnsCopy : 0U);
  set_dirty(subject, true);
  if (node[2].is(NodeKind::Constant)) {
    op(OpCode::move, outcome, constant(node[2].value));
    op(OpCode::substitute, outcome, subject, regex, match_slot(), flags);
    return {outcome, true};
  }
  const Operand state = temporary();
  const Label again = new_label(), done = new_label();
  op(OpCode::begin_substitution, state, subject, regex, match_slot(), flags);
  op(OpCode::jump_if_defined, 0, state, 0, static_cast<Operand>(done), Op::Negated);
  bind(again);
  const std::uint32_t base = top_;
  const bool is_one_piece = node[2].is(NodeKind::Interpolation) && node[2].size() == 1;
  const Operand replacement = value(is_one_piece ? node[2][0] : node[2]).operand;
  op(OpCode::next_substitution, outcome, state, replacement, match_slot());
  release_temporaries(base);
  op(OpCode::jump_if, 0, outcome, 0, static_cast<Operand>(again));
  bind(done);
  op(OpCode::finish_substitution, outcome, subject, state, 0, flags);
  return {outcome, true};
}

}  // namespace skein
