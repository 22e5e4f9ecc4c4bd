// Nodes in list context, and the argument runs that ops consume.
#include <algorithm>

#include "vm/compiler/emitter.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

constexpr std::size_t longest_slot_run = 16;

void flatten_into(std::span<Node* const> items, NodeList& flat) {
  check_stack_headroom();
  for (Node* item : items) {
    const bool is_grouping = item->is(NodeKind::List) && (item->context == Context::List || item->size() == 1);
    is_grouping ? flatten_into(item->children, flat) : flat.push_back(item);
  }
}

// Whether it matters when a node's variable is read.
bool is_live(const Node& node) {
  return node.is_variable() || node.is(NodeKind::Element) || (node.is(NodeKind::Step) && !node.has(Node::Postfix)) ||
         ((node.is(NodeKind::Assign) || node.is(NodeKind::Modify)) && node[0].is(NodeKind::Lexical));
}

}  // namespace

// Perl's lists hold the variables themselves, so an item sees what the items after it do. This is the last that may.
std::size_t Emitter::last_writer(Nodes items) {
  std::size_t index = items.size();
  while (index > 1 && !may_write(*items[index - 1])) --index;
  return index ? index - 1 : 0;
}

NodeList Emitter::flattened(Nodes items) {
  NodeList flat;
  flat.reserve(items.size() == 1 && items[0]->is(NodeKind::List) ? items[0]->size() : items.size());
  flatten_into(items, flat);
  return flat;
}

// True if some that are only to be read have been pushed as places or boxes, which `resolve` must then read.
bool Emitter::push_items(Nodes items) {
  const std::size_t writer = last_writer(items);
  const bool is_long = items.size() > longest_slot_run;
  bool has_places = false;
  for (std::size_t index = 0; index < items.size(); ++index) {
    Node& item = *items[index];
    const bool is_late = index < writer && is_live(item);
    const std::uint32_t base = top_;
    push(item, is_late ? Timing::Late : Timing::Now);
    has_places |= is_late && item.access == Access::Read;
    // A table of data would otherwise need a temporary for each of its rows.
    if (is_long && (item.is(NodeKind::AnonArray) || item.is(NodeKind::AnonHash) || item.is(NodeKind::Constant) ||
                    item.is(NodeKind::Closure)))
      release_temporaries(base);
  }
  return has_places;
}

// Must be followed by consume_run.
Emitter::Run Emitter::run(Nodes items) {
  const NodeList flat = flattened(items);
  Run made{0, static_cast<Operand>(flat.size()), 0};
  bool has_places = false;
  if (flat.size() > longest_slot_run ||
      std::any_of(flat.begin(), flat.end(), [](const Node* item) { return item->context != Context::Scalar; })) {
    made = {open_list(), 0, Op::InScratch};
    has_places = push_items(flat);
    if (std::any_of(flat.begin(), flat.end(), [](const Node* item) {
          return item->access == Access::Argument && item->context == Context::List;
        }))
      made.flags |= Op::Spreads;
  } else {
    made.start = operand_at(Space::Slot, top_);
    for (std::size_t count = 0; count < flat.size(); ++count) temporary(Holds::NoReference);
    const std::size_t writer = last_writer(flat);
    for (std::size_t index = 0; index < flat.size(); ++index) {
      const bool is_late = index < writer && is_live(*flat[index]);
      store(*flat[index], made.start + operand_at(Space::Slot, index), is_late ? Timing::Late : Timing::Now);
      has_places |= is_late && flat[index]->access == Access::Read;
    }
  }
  if (has_places) {
    op(OpCode::resolve, 0, made.start, made.count, 0, made.flags);
    for (Operand index = 0; index < made.count; ++index) set_dirty(made.start + operand_at(Space::Slot, index), true);
  }
  return made;
}

// An op drops its list when it has finished, but the temporaries among the items last to the end of the statement.
void Emitter::hold(const Node& consumer, Nodes items, Operand mark) {
  if (!consumer.has(Node::Final) && std::ranges::any_of(items, [](const Node* item) { return gives_temporary(*item); }))
    result(OpCode::hold, anywhere, Holds::Owned, mark);
}

// A run of arguments, which an operator's overloading may have made objects.
Emitter::Run Emitter::held_run(const Node& consumer, Nodes items) {
  const NodeList flat = flattened(items);
  const Run made = run(flat);
  if (made.flags & Op::InScratch) hold(consumer, flat, made.start);
  for (Operand index = 0; index < made.count; ++index)
    if (flat[index]->is(NodeKind::Binary) || flat[index]->is(NodeKind::Unary))
      set_dirty(made.start + operand_at(Space::Slot, index), true);
  return made;
}

Emitter::Source Emitter::consume_run(OpCode code, Operand into, Run run, Operand d, unsigned flags) {
  if (run.flags & Op::InScratch) close_list();
  const bool takes_all = code == OpCode::anon_array || code == OpCode::append || code == OpCode::prepend;
  for (Operand index = 0; takes_all && index < run.count; ++index)
    set_dirty(run.start + operand_at(Space::Slot, index), false);
  const bool is_plain = into == sink_ || code == OpCode::append || code == OpCode::prepend || code == OpCode::join ||
                        code == OpCode::assign_container || code == OpCode::assign_sorted;
  return result(code, into, is_plain ? Holds::NoReference : Holds::Anything, run.start, run.count, d,
                flags | run.flags);
}

void Emitter::push_container(Node& node, Container from, OpCode code, Timing timing) {
  const bool aliases = node.access >= Access::Alias || (node.access == Access::Argument && timing == Timing::Late);
  const unsigned items = aliases ? Op::Aliases : node.access == Access::Argument ? Op::Places : 0U;
  op(code, 0, from.operand, 0, 0, from.flags | assignment_flags(node) | items);
}

// Opens a list of plain values, and gives its mark.
Operand Emitter::push_resolved(Nodes items) {
  const Operand mark = open_list();
  if (push_items(flattened(items))) op(OpCode::resolve, 0, mark, 0, 0, Op::InScratch);
  return mark;
}

void Emitter::slice(Node& node, OpCode code, unsigned flags) {
  const Operand mark = push_resolved({&node.children[1], 1});
  const Container from = container(node[0]);
  op(code, 0, mark, from.operand, declared(), from.flags | flags).sigil = node.sigil;
  close_list();
}

void Emitter::push_slice(Node& node) {
  if (node.has(Node::Localized)) return slice(node, OpCode::local_slice);
  if (node.access == Access::Read) return slice(node, OpCode::slice);
  if (node.access == Access::Vivify) return slice(node, OpCode::vivify_slice);
  if (node.has(Node::Existing)) return slice(node, OpCode::deferred_slice);
  if (node.access == Access::Returned) return slice(node, OpCode::deferred_slice, assignment_flags(node));
  // Unlike an element, a slice that is passed to a sub is created.
  if (node.access == Access::Argument && node.sigil != '@') return slice(node, OpCode::deferred_slice);
  slice(node, OpCode::slice, Op::Aliases);
}

void Emitter::sort(Node& node) {
  const Node& how = node[0];
  const Operand comparator = how.is(NodeKind::Nothing) ? 0 : value(node[0]).operand;
  const Operand mark = push_resolved(Nodes(node.children).subspan(1));
  if (how.is(NodeKind::Nothing)) {
    op(OpCode::sort_by_operator, 0, mark, 0, 0, how.has(Node::Postfix) ? Op::Descending : 0U).operation =
        how.operation == Overload::Fallback ? Overload::StringCompare : how.operation;
  } else {
    const OpCode code = node.has(Node::SharesArguments) ? OpCode::sort_with_arguments
                        : how.is(NodeKind::Closure)     ? OpCode::sort_by_block
                                                        : OpCode::sort_by_sub;
    op(code, 0, mark, 0, comparator, node.has(Node::Optional) ? Op::PassesBoxes : 0U);
    if (node.has(Node::Optional) && node.access < Access::Alias) op(OpCode::resolve, 0, mark, 0, 0, Op::InScratch);
  }
  close_list();
}

// Pushes what a node gives, whatever its context.
void Emitter::push(Node& node, Timing timing) {
  using enum NodeKind;
  check_stack_headroom();
  if (node.context != Context::Scalar) return push_many(node, timing);
  if (node.access == Access::Argument && is_read_only(node)) {
    op(OpCode::push, 0, read_only_variable(node), 0, 0, Op::Places);
    return;
  }
  const bool wants_place = node.access == Access::Argument || (node.access == Access::Read && timing == Timing::Late);
  Source source = value(node, anywhere, timing);
  if (source.is_temporary || space_of(source.operand) == Space::Constant ||
      (node.access == Access::Read && !wants_place))
    return deliver_source(source, {Context::List});
  if (wants_place) {
    op(OpCode::push, 0, source.operand, 0, 0, Op::Places);
    return;
  }
  set_dirty(source.operand, true);
  source = result(OpCode::box, anywhere, Holds::Anything, source.operand);
  deliver_source({source.operand, true}, {Context::List});
}

void Emitter::push_many(Node& node, Timing timing) {
  using enum NodeKind;
  const auto only = [&](std::size_t index) { return Nodes(&node.children[index], 1); };
  if (is_viewed(node)) {
    op(OpCode::push_arguments, 0, 0, 0, 0, node.access == Access::Argument ? Op::Places : 0U);
    return;
  }
  if (node.is_container()) return push_container(node, container(node), OpCode::push_container, timing);
  switch (node.kind) {
    case List:
      if (const NodeList flat = flattened(node.children); last_writer(flat) == 0) {
        ++list_depth_;
        push_items(flat);
      } else {
        push_resolved(node.children);
      }
      return close_list();
    case Slice: return push_slice(node);
    case Delete: return slice(node[0], OpCode::delete_slice, node[0].has(Node::Localized) ? Op::Localizes : 0U);
    case ListSlice: {
      const Operand indices = push_resolved(only(1)), items = push_resolved(only(0));
      hold(node, only(0), items);
      op(OpCode::list_slice, 0, indices, items);
      close_list();
      return close_list();
    }
    case Reference: op(OpCode::reference_items, 0, push_resolved(only(0))); return close_list();
    case Range: {
      const Operand from = value(node[0], anywhere, may_write(node[1]) ? Timing::Late : Timing::Now).operand;
      op(OpCode::range, 0, from, value(node[1]).operand);
      return;
    }
    case RepeatList: {
      const Operand mark = push_resolved(only(0));
      op(OpCode::repeat_list, 0, mark, value(node[1]).operand);
      return close_list();
    }
    case Sort: return sort(node);
    case Map:
    case Grep: return map_or_grep(node);
    case Split: {
      const Operand separator = value(node[0]).operand, subject = value(node[1]).operand;
      op(OpCode::split, 0, subject, separator, node[2].is(Nothing) ? zero_ : value(node[2]).operand);
      return;
    }
    case Call:
    case Method:
    case Builtin:
    case Match:
    case ListAssign: value(node, sink_); return;
    default: control(node, {Context::List});
  }
}

// The last of the values that a node pushes or their number.
Emitter::Source Emitter::list_as_scalar(Node& node, Operand into, OpCode code) {
  const Operand mark = open_list();
  push_many(node, Timing::Now);
  close_list();
  const Source last = result(code, into, code == OpCode::count_items ? Holds::NoReference : Holds::Anything, mark);
  return {last.operand, node.access == Access::Read && !node.has(Node::Localized)};
}

}  // namespace skein
