// Statements, blocks, conditions, `eval` and `return`: the nodes that hand their target on to a child.
#include <algorithm>

#include "vm/compiler/emitter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

// A test that takes an element may skip its copy, and so leave in the temporary what was there before.
bool overwrites_left_operand(const Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  if (node.is(Conditional)) return overwrites_left_operand(node[2]);
  if (node.is(List) || node.is(Scalar)) return node.size() > 0 && overwrites_left_operand(*node.children.back());
  return node.is(And) || node.is(Or) || node.is(DefinedOr);
}

void mark_final(Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  node.flags |= Node::Final;
  if (node.is(Conditional)) mark_final(node[1]);
  const bool ends_in_last_child = node.is(Conditional) || node.is(And) || node.is(Or) || node.is(DefinedOr) ||
                                  node.is(Return) || node.is(Assign) || node.is(ListAssign) ||
                                  (node.is(List) && node.size() == 1);
  if (ends_in_last_child) mark_final(*node.children.back());
}

}  // namespace

// The node's own context says what it gives; the target says where that goes.
void Emitter::deliver(Node& node, Target target) {
  check_stack_headroom();
  if (node.context == target.context && control(node, target)) return;
  if (node.context == Context::Void) {
    discard(node);
    return deliver_nothing(target);
  }
  if (target.context == Context::Scalar) return store(node, target.slot);
  if (target.context == Context::List) return push(node);
  if (node.context == Context::Scalar && node.access == Access::Read) return deliver_source(value(node), target);
  const Operand mark = open_list();
  push(node);
  op(OpCode::return_list, 0, mark);
  close_list();
}

void Emitter::deliver_nothing(Target target) {
  if (target.context == Context::Scalar) op(OpCode::move, target.slot, undef_);
  if (target.context == Context::Caller) op(OpCode::return_list, 0, current_mark());
}

// `box` is a temporary, which holds a plain value if there was no variable to be had.
void Emitter::deliver_variable(Operand box, Target target) {
  const Operand mark = target.context == Context::Caller ? current_mark() : zero_;
  op(OpCode::push, 0, box, 0, 0, Op::Takes);
  if (target.context == Context::Caller) op(OpCode::return_list, 0, mark);
}

void Emitter::deliver_source(Source source, Target target, Access access) {
  if (target.context == Context::Caller) {
    op(OpCode::return_value, 0, source.operand, 0, 0, takes(source));
  } else if (target.context == Context::List) {
    op(OpCode::push, 0, source.operand, 0, 0, takes(source));
  } else if (target.context == Context::Scalar && source.operand != target.slot) {
    const bool is_copy = access == Access::Read || space_of(source.operand) == Space::Constant;
    if (is_owned(source.operand)) set_owned(target.slot);
    const OpCode code = takes(source)                ? OpCode::take
                        : is_copy                    ? OpCode::move
                        : access == Access::Argument ? OpCode::place
                                                     : OpCode::box;
    result(code, target.slot,
           code == OpCode::place || space_of(source.operand) == Space::Constant ? Holds::NoReference : Holds::Anything,
           source.operand);
  }
}

// False, with nothing emitted, if it is not such a node.
bool Emitter::control(Node& node, Target target) {
  using enum NodeKind;
  switch (node.kind) {
    case Nothing: deliver_nothing(target); break;
    case Statement: statement(node, target); break;
    case Block: block(node, target); break;
    case And:
    case Or:
    case DefinedOr: logical(node, target); break;
    case Conditional: conditional(node, target); break;
    case Loop: loop(node, target); break;
    case Foreach: foreach_loop(node, target); break;
    case Given: given(node, target); break;
    case When:
      when(node);
      deliver_nothing(target);
      break;
    case Eval:
    case EvalString:
    case DoFile: eval(node, target); break;
    case Require: require(node, target); break;
    case Return: emit_return(node); break;
    case Jump: loop_jump(node); break;
    case Try:
      guarded(
          Region::Role::Try, [&] { deliver(node[0], target); },
          [&] {
            op(OpCode::catch_error, value(node[1]).operand);
            deliver(node[2], target);
          });
      break;
    case Defer:
      op(OpCode::defer, 0, value(node[0]).operand).d = declared();
      deliver_nothing(target);
      break;
    case BindFields: op(OpCode::bind_fields, 0, value(node[0]).operand, constant(node.value)); break;
    case Signature: signature(node); break;
    case Initialize: initialize(node, target); break;
    case List:
      if (target.context == Context::List) return false;
      for (std::size_t index = 0; index + 1 < node.size(); ++index) discard(node[index]);
      node.size() ? deliver(*node.children.back(), target) : deliver_nothing(target);
      break;
    default: return false;
  }
  return true;
}

void Emitter::signature(Node& node) {
  const Operand count = body_->arguments == Body::Arguments::Array
                            ? result(OpCode::array_size, anywhere, Holds::NoReference,
                                     operand_at(Space::Slot, body_->arguments_slot()), 0, 0, Op::Direct)
                                  .operand
                            : result(OpCode::argument_count, anywhere, Holds::NoReference).operand;
  const Array& limits = node.value.as<Array>();
  const auto most = static_cast<Operand>(limits[2].as_int() == '@' ? INT32_MAX : limits[1].as_int());
  op(OpCode::check_signature, static_cast<Operand>(limits[0].as_int()), count, constant(node.value), most);
}

// Of a `state` variable.
void Emitter::initialize(Node& node, Target target) {
  const Label done = new_label();
  const Operand flag = value(node[0]).operand;
  op(OpCode::jump_if, 0, flag, 0, static_cast<Operand>(done));
  const Operand claim = temporary();
  op(OpCode::begin_once, claim, flag, 0, static_cast<Operand>(done));
  discard(node[1]);
  op(OpCode::move, flag, constant(1), 0, 0, Op::Assigns);
  op(OpCode::clear, claim, 0, 0, 1);
  set_dirty(claim, false);
  bind(done);
  deliver(node[2], target);
}

void Emitter::statement(Node& node, Target target) {
  constexpr int work_of_a_statement = 20;
  pace_.step(work_of_a_statement);
  const Site* outer = std::exchange(site_, node.site);
  const std::uint32_t base = top_;
  if (node.value.is_defined()) {
    const Operand mark = list_depth_ == 0 ? zero_ : region().mark;
    body_->labels.push_back({node.value.as_string(), static_cast<std::uint32_t>(body_->ops.size()), top_, mark});
    op(OpCode::clear);  // Clears nothing: it is here for its site, which tells the label's region.
  }
  if (node.has(Node::Breakable)) op(OpCode::breakpoint);
  statement_body_ = &node[0];
  if (target.context == Context::Void || target.context == Context::Caller) mark_final(node[0]);
  deliver(node[0], target);
  // The temporaries of a block's last statement last as long as its value is wanted.
  if (target.context == Context::Void) release_temporaries(base);
  if (target.context == Context::Caller) top_ = base;
  site_ = outer;
}

void Emitter::block(Node& node, Target target) {
  const BlockScope& scope = *node.scope;
  const bool is_root = &node == tree_.root;
  const bool has_label = std::any_of(node.children.begin(), node.children.end(), [](const Node* child) {
    return child->is(NodeKind::Statement) && child->value.is_defined();
  });
  const bool has_region = !is_root && (scope.end_slot > 0 || scope.has_local || scope.match >= 0 || has_label);
  const Operand mark = has_label ? current_mark() : zero_;
  if (has_region) {
    enter_region(Region::Role::Block);
    region().mark = mark;
    region().has_state = has_label && list_depth_ > 1;  // The outer lists would have no marks.
  }
  if (has_region || is_root) {
    region().first_slot = scope.first_slot;
    region().end_slot = scope.end_slot;
    region().has_saves = scope.has_local;
    if (scope.match >= 0) region().match_slot = body_->arguments_slot() + 1 + scope.match;
  }
  for (std::size_t index = 0; index + 1 < node.size(); ++index) deliver(node[index], {Context::Void});
  node.size() ? deliver(*node.children.back(), target) : deliver_nothing(target);
  if (has_region) leave_region();
}

// Jumps to `label` if the condition's truth is `when`.
void Emitter::branch(Node& condition, bool when, Label label) {
  check_stack_headroom();
  const auto test = [&](OpCode code, Node& operand) {
    const Source source = value(operand);
    if (code == OpCode::jump_if && operand.is_builtin("keys")) last_op().code = OpCode::has_keys;
    const bool is_left = is_owned(source.operand) || overwrites_left_operand(operand);
    op(code, 0, source.operand, 0, static_cast<Operand>(label),
       (is_left ? 0U : takes(source)) | (when ? 0U : Op::Negated));
  };
  if (condition.is(NodeKind::Unary) && condition.operation == Overload::Not) return branch(condition[0], !when, label);
  if (condition.is(NodeKind::List) && condition.size() == 1) return branch(condition[0], when, label);
  if (condition.is(NodeKind::Defined) && !condition[0].is_variable('&') && !condition[0].is_variable('*'))
    return test(OpCode::jump_if_defined, condition[0]);
  if (condition.is(NodeKind::Constant) && condition.value.tag() <= Tag::Int) {
    if ((condition.value.is_defined() && condition.value.as_int() != 0) == when) jump(label);
    return;
  }
  if (!condition.is(NodeKind::And) && !condition.is(NodeKind::Or)) return test(OpCode::jump_if, condition);
  const bool decides = condition.is(NodeKind::Or);  // The truth of the left side that settles it.
  const Label skip = new_label();
  branch(condition[0], decides, decides == when ? label : skip);
  branch(condition[1], when, label);
  bind(skip);
}

void Emitter::logical(Node& node, Target target) {
  const bool is_statement = &node == statement_body_ && node[1].is(NodeKind::Block);
  const std::uint32_t base = top_;
  const Label done = new_label();
  if (target.context == Context::Void && !node.is(NodeKind::DefinedOr)) {
    branch(node[0], node.is(NodeKind::Or), done);
    const Ranges cleared = is_statement ? release_copies(base) : Ranges();
    const bool is_left_to_statement = top_ > base;
    deliver(node[1], target);
    bind(done);
    if (!is_left_to_statement) clear(cleared);
    return;
  }
  const OpCode test = node.is(NodeKind::DefinedOr) ? OpCode::jump_if_defined : OpCode::jump_if;
  const Operand slot = target.context == Context::Scalar ? target.slot : temporary();
  if (target.context == Context::Scalar && node.is(NodeKind::And) && gives_temporary(node[0]))
    result(OpCode::move, slot, Holds::Anything, value(node[0]).operand);  // It has to outlast the right side.
  else store(node[0], slot);
  if (target.context == Context::Scalar || target.context == Context::Void) {
    op(test, 0, slot, 0, static_cast<Operand>(done), node.is(NodeKind::And) ? Op::Negated : 0U);
  } else {
    const Label go_on = new_label();
    op(test, 0, slot, 0, static_cast<Operand>(go_on), node.is(NodeKind::And) ? 0U : Op::Negated);
    node.access >= Access::Argument ? deliver_variable(slot, target) : deliver_source({slot}, target);
    jump(done);
    bind(go_on);
    if (is_statement) release_copies(base);
  }
  deliver(node[1], target);
  set_dirty(slot, true);
  bind(done);
}

void Emitter::conditional(Node& node, Target target) {
  const bool is_statement = &node == statement_body_ && node[1].is(NodeKind::Block);
  const std::uint32_t base = top_;
  const Label otherwise = new_label(), done = new_label();
  branch(node[0], false, otherwise);
  const Ranges cleared = is_statement ? release_copies(base) : Ranges();
  deliver(node[1], target);
  jump(done);
  bind(otherwise);
  clear(cleared);
  deliver(node[2], target);
  bind(done);
}

// A region that failures land in. `on_failure` starts with the error pending.
void Emitter::guarded(Region::Role role, const std::function<void()>& body, const std::function<void()>& on_failure) {
  const Label landing = new_label(), done = new_label();
  enter_region(role).last = landing;
  body();
  leave_region();
  jump(done);
  bind(landing);
  on_failure();
  bind(done);
}

void Emitter::eval(Node& node, Target target) {
  const auto on_failure = [&] {
    op(OpCode::set_error, 0, 0, 0, 0, want_flags(target.context));
    deliver_nothing(target);
  };
  if (node.is(NodeKind::Eval)) {
    return guarded(
        Region::Role::Eval,
        [&] {
          const Label success = open_.back().next = new_label();
          open_.back().target = target;
          op(OpCode::clear_error);
          deliver(node[0], target);
          bind(success);
          op(OpCode::clear_error);
        },
        on_failure);
  }
  const Label done = new_label(), missing = new_label();
  const Operand source = value(node[0]).operand, unit = temporary();
  if (node.is(NodeKind::DoFile)) op(OpCode::begin_do, unit, source, 0, static_cast<Operand>(missing));
  // `evalbytes` does not catch its own refusal of a wide character.
  if (node.has(Node::Bytes)) op(OpCode::prepare_bytes, unit, source, constant(node.value));
  guarded(
      Region::Role::UnitEval,
      [&] {
        if (node.is(NodeKind::EvalString) && !node.has(Node::Bytes))
          op(OpCode::prepare_string, unit, source, constant(node.value));
        op(OpCode::clear_error);
        const Operand slot = target.context == Context::Scalar ? target.slot : sink_;
        result(OpCode::run_unit, slot, Holds::Anything, unit, 0, operand_at(Space::Slot, body_->arguments_slot()),
               want_flags(target.context) | Op::Direct);
        op(OpCode::clear_error);
      },
      on_failure);
  jump(done);
  bind(missing);
  deliver_nothing(target);
  bind(done);
}

void Emitter::require(Node& node, Target target) {
  const Label done = new_label(), loaded = new_label();
  const Operand name = value(node[0]).operand, unit = temporary(), outcome = temporary();
  op(node.has(Node::Exclusive) ? OpCode::refuse_version : OpCode::begin_require, unit, name, 0,
     static_cast<Operand>(loaded));
  guarded(
      Region::Role::Require,
      [&] {
        op(OpCode::run_unit, outcome, unit, 0, operand_at(Space::Slot, body_->arguments_slot()),
           want_flags(Context::Scalar) | Op::Direct);
      },
      [&] {
        op(OpCode::catch_error, outcome);
        op(OpCode::fail_require, 0, unit, outcome);
      });
  op(OpCode::finish_require, 0, unit, outcome);
  op(OpCode::clear_error);
  jump(done);
  bind(loaded);
  op(OpCode::take, outcome, unit);
  bind(done);
  deliver_source({outcome, true}, target);
}

void Emitter::emit_return(Node& node) {
  for (std::size_t depth = open_.size(); depth-- > 0;) {
    const Open& eval = open_[depth];
    if (body_->regions[eval.region].role != Region::Role::Eval) continue;
    if (list_depth_ > eval.list_depth) op(OpCode::drop, 0, body_->regions[eval.region].mark);
    deliver(node[0], eval.target);
    exit_to(eval);
    return jump(eval.next);
  }
  deliver(node[0], {Context::Caller});
}

}  // namespace skein
