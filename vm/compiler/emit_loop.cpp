// Loops, `map`, `grep`, `given`, and the jumps out of them.
#include <algorithm>
#include <functional>

#include "vm/compiler/emitter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/thread_state.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr Operand topic_operand = operand_at(Space::Topic, 0);

bool is_topic(const Node& node) { return node.is(NodeKind::Global) && node.value.counted() == machine().topic.get(); }

// A test that is as short as a jump, and so is worth repeating at the bottom of a loop.
bool is_simple_test(const Node& node) {
  const auto is_simple = [](const Node& operand) {
    return operand.is(NodeKind::Constant) || (operand.is(NodeKind::Lexical) && !operand.has(Node::Declares));
  };
  return is_simple(node) || (node.is(NodeKind::Binary) && is_simple(node[0]) && is_simple(node[1]));
}

// What a node declares or localizes outside the blocks in it.
void gather_scope(const Node& node, BlockScope& scope) {
  check_stack_headroom();
  if (node.is(NodeKind::Block)) return;
  scope.has_local |= node.has(Node::Localized);
  if (node.is(NodeKind::Lexical) && node.has(Node::Declares) && node.variable->storage == Variable::Storage::Slot) {
    scope.first_slot = scope.end_slot ? std::min(scope.first_slot, node.variable->index) : node.variable->index;
    scope.end_slot = std::max(scope.end_slot, node.variable->index + 1);
  }
  for (const Node* child : node.children) gather_scope(*child, scope);
}

}  // namespace

// The body of a statement modifier, a `map` or a `grep` need not be a block, but each round is a scope all the same.
void Emitter::round(const Node& body, const std::function<void()>& emit_body) {
  BlockScope scope;
  gather_scope(body, scope);
  if (scope.end_slot == 0 && !scope.has_local) return emit_body();
  enter_region(Region::Role::Block);
  region().first_slot = scope.first_slot;
  region().end_slot = scope.end_slot;
  region().has_saves = scope.has_local;
  emit_body();
  leave_region();
}

void Emitter::loop(Node& node, Target target) {
  const Label test = new_label(), next = new_label(), redo = new_label(), last = new_label(), done = new_label();
  const bool is_once = node.has(Node::Once), has_value = node[1].context != Context::Void;
  Open& open = enter_region(node.has(Node::Modifier) ? Region::Role::Block : Region::Role::Loop);
  open.last = last;
  open.next = next;
  open.redo = redo;
  if (node.value.is_defined()) region().label = node.value.as_string();
  const std::uint32_t base = top_;
  Ranges cleared;
  BlockScope tested;  // Each round has its own `my` variables and `local` values in the condition.
  gather_scope(node[0], tested);
  region().has_saves = tested.has_local;
  // As in perl, a loop whose test has failed gives the value that failed it, and one that `last` has left gives none.
  const bool gives_test = !is_once && target.context != Context::Void;
  const Label ended = gives_test ? new_label() : last;
  if (node.has(Node::Postfix)) jump(redo);
  bind(test);
  if (!is_once) {
    branch(node[0], false, ended);
    // As in perl, a body that has to be a scope of its own keeps the test's temporaries until its round ends.
    if (tested.end_slot > 0 || node.has(Node::Modifier) || !node[2].is(NodeKind::Nothing))
      cleared = release_copies(base);
    else if (const Range all = release_temporaries(base); all.count) cleared = {all};
  }
  const Range kept = dirty_range(base, top_);
  bind(redo);
  round(node[1], [&] { deliver(node[1], has_value ? target : Target{Context::Void}); });
  if (has_value) jump(done);
  bind(next);
  deliver(node[2], {Context::Void});
  if (!is_once) {
    clear(kept);
    if (tested.has_local) op(OpCode::restore);
    clear({tested.first_slot, tested.end_slot - tested.first_slot});
    if (is_simple_test(node[0]) && cleared.empty()) branch(node[0], true, redo);
    else jump(test);
  }
  if (gives_test) {
    const bool is_until = node[0].is(NodeKind::Unary) && node[0].operation == Overload::Not;
    bind(ended);
    clear(cleared);
    const bool is_at_hand = (is_simple_test(node[0]) && !node[0].is(NodeKind::Binary)) ||
                            (node[0].is(NodeKind::Undefine) && node[0].size() == 0);
    deliver_source(is_at_hand ? value(node[0]) : Source{constant(is_until)}, target);
    jump(done);
  }
  bind(last);
  clear(cleared);
  deliver_nothing(target);
  bind(done);
  leave_region();
}

// Gives the first of the loop's three state slots.
Operand Emitter::begin_iteration(Nodes items, Iteration kind) {
  const Operand state = temporary();
  temporary(Holds::NoReference);
  temporary(Holds::NoReference);
  const NodeList flat = flattened(items);
  Node* only = flat.size() == 1 ? flat[0] : nullptr;
  const bool is_reversed = only && only->is_builtin("reverse") && kind == Iteration::Foreach && only->size() == 1 &&
                           (*only)[0].is_variable('@') && !is_viewed((*only)[0]);
  if (is_reversed) only = only->children[0];
  if (only && only->is(NodeKind::Range) && kind != Iteration::SeveralAtOnce) {
    const Operand from = value((*only)[0], anywhere, may_write((*only)[1]) ? Timing::Late : Timing::Now).operand;
    op(OpCode::begin_range, state, from, value((*only)[1]).operand);
  } else if (only && only->is_variable('@') && !is_viewed(*only)) {
    const Container array = container(*only);
    const OpCode code = is_reversed                    ? OpCode::begin_reversed
                        : kind == Iteration::MapOrGrep ? OpCode::begin_present_elements
                                                       : OpCode::begin_array;
    op(code, state, array.operand, 0, 0, array.flags);
  } else {
    const Operand mark = push_resolved(flat);
    const bool has_temporaries = std::ranges::any_of(flat, [](const Node* item) { return gives_temporary(*item); });
    op(has_temporaries ? OpCode::begin_temporaries : OpCode::begin_items, state, mark);
    if (has_temporaries) set_owned(state);
    close_list();
  }
  return state;
}

void Emitter::localize_for_loop(Operand glob) {
  region().has_saves = true;
  op(OpCode::local_for_loop, 0, glob, 0, static_cast<Operand>(tree_.slot_count));
}

void Emitter::foreach_loop(Node& node, Target target) {
  Node& variables = node[0];
  Node& first = variables[0];
  const Operand state =
      begin_iteration({&node.children[1], 1}, variables.size() > 1 ? Iteration::SeveralAtOnce : Iteration::Foreach);
  const Operand glob = first.is(NodeKind::Lexical) ? anywhere : glob_of(first);
  const bool binds_global = glob != anywhere && !is_topic(first);
  const Operand variable = glob == anywhere ? value(first).operand : binds_global ? temporary() : topic_operand;
  const Label body = new_label(), test = new_label();
  Open& open = enter_region(Region::Role::Loop);
  open.last = new_label();
  open.next = new_label();
  open.redo = new_label();
  region().has_state = true;
  region().sets_topic = is_topic(first);
  if (node.value.is_defined()) region().label = node.value.as_string();
  if (glob != anywhere) localize_for_loop(glob);
  jump(test);
  bind(body);
  if (binds_global) op(OpCode::bind_global, 0, glob, variable);
  for (std::size_t index = 1; index < variables.size(); ++index)
    op(OpCode::next_item, value(variables[index]).operand, state, 0, 0, Op::Aliases);
  bind(open.redo);
  if (node[2].is(NodeKind::Statement)) round(node[2], [&] { deliver(node[2], {Context::Void}); });
  else deliver(node[2], {Context::Void});
  bind(open.next);
  deliver(node[3], {Context::Void});
  bind(test);
  op(OpCode::iterate, variable, state, 0, static_cast<Operand>(body), Op::Aliases);
  const Label done = new_label();
  if (target.context != Context::Void) {
    deliver_source({constant(false)}, target);
    jump(done);
  }
  bind(open.last);
  deliver_nothing(target);
  bind(done);
  leave_region();
}

// Pushes its results. The flag Optional says that $_ must alias the items.
void Emitter::map_or_grep(Node& node) {
  const Operand state = begin_iteration(Nodes(node.children).subspan(1), Iteration::MapOrGrep);
  const Label body = new_label(), next = new_label(), test = new_label(), done = new_label();
  const Open& loop = enter_region(Region::Role::Block);
  region().has_state = true;
  localize_for_loop(constant(Value::sharing(Tag::Glob, *machine().topic)));
  const Operand mark = node.context == Context::Void ? current_mark() : anywhere;
  ++list_depth_;
  const std::uint32_t base = top_;
  jump(test);
  bind(body);
  round(node[0], [&] {
    if (node.is(NodeKind::Map)) return deliver(node[0], {Context::List});
    // A block that is one expression is tested where it stands.
    const bool is_bare = node[0].is(NodeKind::Block) && node[0].size() == 1 && node[0].scope->end_slot == 0 &&
                         node[0].scope->match < 0 && !node[0].scope->has_local;
    const Site* outer = std::exchange(site_, is_bare ? node[0][0].site : site_);
    branch(is_bare ? node[0][0][0] : node[0], false, next);
    site_ = outer;
    deliver_source(node.access >= Access::Alias
                       ? Source{result(OpCode::box, anywhere, Holds::Anything, topic_operand).operand, true}
                       : Source{topic_operand},
                   {Context::List});
    if (node.has(Node::Once)) {
      exit_to(loop);
      jump(done);
    }
    bind(next);
  });
  if (mark != anywhere) op(OpCode::drop, 0, mark);
  release_temporaries(base);
  bind(test);
  op(OpCode::iterate, topic_operand, state, 0, static_cast<Operand>(body), node.has(Node::Optional) ? Op::Aliases : 0U);
  bind(done);
  --list_depth_;
  leave_region();
}

void Emitter::given(Node& node, Target target) {
  const Operand topic = temporary(), glob = constant(Value::sharing(Tag::Glob, *machine().topic));
  store(node[0], topic);
  Open& open = enter_region(Region::Role::Given);
  open.last = new_label();
  open.next = new_label();
  open.target = target;
  localize_for_loop(glob);
  op(OpCode::bind_global, 0, glob, topic);
  deliver(node[1], target);
  jump(open.next);
  bind(open.last);
  deliver_nothing(target);
  bind(open.next);
  leave_region();
}

void Emitter::when(Node& node) {
  const Open* owner = nullptr;
  const Open* with_target = nullptr;
  for (const Open& open : open_) {
    if (body_->regions[open.region].role == Region::Role::Given) with_target = &open;
    if (&open == with_target || body_->regions[open.region].sets_topic) owner = &open;
  }
  const Label skip = new_label();
  branch(node[0], false, skip);
  enter_region(Region::Role::When).last = skip;
  const Target target = with_target ? with_target->target : Target{Context::Void};
  if (owner == with_target || target.context == Context::Void) deliver(node[1], target);
  else list_as_scalar(node[1], anywhere);
  if (owner) {
    exit_to(*owner);
    jump(owner->next);
  } else {
    op(node[0].is(NodeKind::Constant) ? OpCode::leave_default : OpCode::leave_when);
  }
  leave_region();
  bind(skip);
}

void Emitter::loop_jump(Node& node) {
  using Reason = PendingUnwind::Reason;
  const auto reason = static_cast<Reason>(node.value.as_int());
  const bool is_fixed = node[0].is(NodeKind::Nothing) || (node[0].is(NodeKind::Constant) && node[0].value.is_string());
  for (std::size_t depth = open_.size(); is_fixed && reason < Reason::Goto && depth-- > 0;) {
    const Open& loop = open_[depth];
    const Region& candidate = body_->regions[loop.region];
    if (candidate.role == Region::Role::Eval && warning_enabled(Warning::Exiting, *site_)) break;  // jump_out warns.
    if (candidate.role != Region::Role::Loop) continue;
    if (!node[0].is(NodeKind::Nothing) &&
        !(candidate.label && equal(candidate.label->text(), node[0].value.as_string().text())))
      continue;
    if (list_depth_ > loop.list_depth) op(OpCode::drop, 0, candidate.mark);
    exit_to(loop);
    return jump(reason == Reason::Next ? loop.next : reason == Reason::Last ? loop.last : loop.redo);
  }
  const Operand target = node[0].is(NodeKind::Nothing) ? undef_ : copied(value(node[0])).operand;
  if (reason == Reason::Goto && !is_fixed)
    op(OpCode::tail_call, 0, operand_at(Space::Slot, body_->arguments_slot()), 0, target, Op::Direct);
  op(OpCode::jump_out, 0, target, static_cast<Operand>(reason));
}

}  // namespace skein
