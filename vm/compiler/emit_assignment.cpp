// Assignments of every kind.
#include <algorithm>

#include "vm/compiler/emitter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"

namespace skein {
namespace {

// An element that can be stored to where it is, with no box.
bool is_plain_element(const Node& target) { return target.is(NodeKind::Element) && !target.has(Node::Localized); }

// Whether a node may move or remove the elements of an array or a hash, or asks which there are.
bool depends_on_shape(const Node& node, const Node& container) {
  using enum NodeKind;
  check_stack_headroom();
  const auto inside = [&](const Node* child) { return depends_on_shape(*child, container); };
  if (is_same_variable(node, container)) return true;
  if (node.is(Exists) && node[0].is(Element) && is_same_variable(node[0][0], container)) return true;
  if (node.is(Element) && is_same_variable(node[0], container)) return inside(node.children[1]);
  if (node.is(Delete) && container.sigil == '%') return true;
  // Two arrays may be one, but `$self->[0] += shift` is too usual to suspect.
  if (node.is(Builtin) && container.sigil == '@' && is_among(node.builtin->name, "pop", "shift", "splice", "unshift") &&
      !(node[0].is(Reference) && node[0][0].is(Arguments)))
    return true;
  return std::ranges::any_of(node.children, inside);
}

// In `$stack[-2] += pop @stack` the element is chosen first. Usually it can be looked for last, which needs no box.
bool can_find_element_last(const Node& assignment) {
  const Node& target = assignment[0];
  if (!is_plain_element(target)) return false;
  if (assignment.size() < 2) return true;
  const Node &index = target[1], &right = assignment[1];
  const bool is_negative = index.is(NodeKind::Constant)
                               ? index.value.is_int() && index.value.as_int() < 0
                               : index.is(NodeKind::Unary) && index.operation == Overload::Negate;
  if (target[0].sigil == '@' && is_negative && may_write(right)) return false;
  const bool may_replace_container = target[0].is(NodeKind::Dereference) && may_assign(right, target[0][0]);
  return !may_replace_container && !runs_code(right) && !depends_on_shape(right, target[0]);
}

// `$h{key} = $h{key} . ...`, which would otherwise copy the whole string each time.
bool extends_itself(const Node& target, const Node& value) {
  return value.is(NodeKind::Interpolation) && value.size() > 1 && target.sigil == '$' &&
         !target.is(NodeKind::Lexical) &&
         std::ranges::any_of(value.children, [&](const Node* piece) { return is_same_variable(target, *piece); });
}

}  // namespace

// Gives the value that was stored, if that is wanted.
Emitter::Source Emitter::assign_to(Node& target, Source source, bool is_wanted) {
  const Container from = container_of(target);
  const Operand key = key_of(target);
  if (is_wanted) source = copied(source);
  op(target[0].sigil == '@' ? OpCode::array_store : OpCode::hash_store, 0, from.operand, key, source.operand,
     from.flags | (is_wanted ? 0 : takes(source)));
  return source;
}

Emitter::Source Emitter::assignment(Node& node) {
  Node& target = node[0];
  if (node.context == Context::Void && extends_itself(target, node[1]))
    return {concatenate(node[1], anywhere, Op::Assigns, &target).operand};
  // Perl reads a line straight into its variable, which is why `local $/ = <$file>` reads the whole file.
  if (target.has(Node::Localized) && target.is_variable('$') && node[1].is_builtin("readline")) {
    const Operand variable = localize(target, 0).operand;
    const Source line = value(node[1]);
    op(takes(line) ? OpCode::take : OpCode::move, variable, line.operand, 0, 0, Op::Assigns);
    return {variable};
  }
  Source source =
      value(node[1], anywhere, !target.has(Node::Localized) && may_write(target) ? Timing::Late : Timing::Now);
  if (target.has(Node::Localized)) source = copied(source);
  if (is_plain_element(target) && node.access == Access::Read)
    return assign_to(target, source, node.context != Context::Void);
  if (target.is_variable('*')) {
    const Operand glob = glob_of(target);
    op(OpCode::assign_glob, 0, glob, source.operand, declared(), target.has(Node::Localized) ? Op::Localizes : 0U);
    return node.context == Context::Void ? Source{undef_} : result(OpCode::glob_value, anywhere, Holds::Anything, glob);
  }
  const Operand variable =
      (target.has(Node::Localized) && !target.is(NodeKind::Builtin) ? localize(target, Op::AssignedTo) : value(target))
          .operand;
  if (variable == source.operand) return {variable};  // `$x = $x` does nothing, even if $x is read-only.
  const bool outlasts_variable = node.context != Context::Void && is_owned(source.operand);
  op(!outlasts_variable && takes(source) ? OpCode::take : OpCode::move, variable, source.operand, 0, 0, Op::Assigns);
  set_dirty(variable, true);
  return {variable};
}

// op=, ++ and --.
Emitter::Source Emitter::modification(Node& node, Operand into) {
  Node& target = node[0];
  const bool is_step = node.is(NodeKind::Step), gives_old = node.has(Node::Postfix) && node.context != Context::Void;
  if (can_find_element_last(node) && (node.access == Access::Read || gives_old) &&
      (node.variant != Variant::Integer || !is_step)) {
    Container from = container_of(target);
    Operand key = key_of(target);
    if (!is_step && may_write(node[1])) key = copied({key}).operand;
    const Operand right = is_step ? constant(1) : value(node[1]).operand;
    const bool is_void = node.context == Context::Void;
    const Source source = result(gives_old ? OpCode::element_post_step : OpCode::element_modify, is_void ? sink_ : into,
                                 is_void ? Holds::NoReference : Holds::Anything, from.operand, key, right,
                                 from.flags | want_flags(node.context));
    last_op().operation = node.operation;
    last_op().variant = node.variant;
    return source;
  }
  const Operand variable = value(target).operand;
  set_dirty(variable, true);
  if (gives_old) {
    const Source old = result(OpCode::post_step, into, Holds::NoReference, variable);
    last_op().operation = node.operation;
    return old;
  }
  if (is_step) op(OpCode::step, variable).operation = node.operation;
  else if (node.operation == Overload::Concat) concatenate(node[1], variable, Op::Modifies | Op::Assigns);
  else arithmetic(node, variable, variable, value(node[1]).operand, Op::Modifies | Op::Assigns);
  return {variable};
}

Emitter::Source Emitter::logical_assignment(Node& node) {
  const auto kind = static_cast<NodeKind>(node.value.as_int());
  const Label done = new_label();
  const auto skip_if_settled = [&](Operand current) {
    op(kind == NodeKind::DefinedOr ? OpCode::jump_if_defined : OpCode::jump_if, 0, current, 0,
       static_cast<Operand>(done), kind == NodeKind::And ? Op::Negated : 0U);
  };
  Node& target = node[0];
  if (kind == NodeKind::Xor) {
    const Operand variable = value(target).operand;
    const Source outcome = exclusive_or(variable, node[1], anywhere);
    op(OpCode::move, variable, outcome.operand, 0, 0, Op::Assigns);
    return {variable};
  }
  if (is_plain_element(target) && node.access == Access::Read) {
    const Container from = container_of(target);
    const Operand key = may_write(node[1]) ? copied({key_of(target)}).operand : key_of(target);
    const Source current = result(OpCode::element_vivify, anywhere, Holds::Anything, from.operand, key, 0, from.flags);
    skip_if_settled(current.operand);
    if (can_find_element_last(node)) {
      store(node[1], current.operand);
      op(target[0].sigil == '@' ? OpCode::array_store : OpCode::hash_store, 0, from.operand, key, current.operand,
         from.flags);
    } else {
      const Source found = result(OpCode::element_box, anywhere, Holds::Anything, from.operand, key, 0, from.flags);
      store(node[1], current.operand);
      op(OpCode::move, found.operand, current.operand, 0, 0, Op::Assigns);
    }
    bind(done);
    holds_[index_of(current.operand)] = Holds::Anything;  // Either way it is a copy of the element.
    return current;
  }
  const Operand variable = value(target).operand;
  skip_if_settled(variable);
  const Source source = value(node[1]);
  op(takes(source) ? OpCode::take : OpCode::move, variable, source.operand, 0, 0, Op::Assigns);
  bind(done);
  return {variable};
}

Emitter::Source Emitter::alias_assignment(Node& node) {
  Node& target = node[0];
  const Source source = copied(value(node[1]));
  const bool is_own = target.is(NodeKind::Lexical) || target.is(NodeKind::Arguments);
  if (target.has(Node::Localized)) localize(target, 0);
  target.flags &= ~Node::Localized;
  const Operand bound = is_own ? container(target).operand : temporary();
  op(OpCode::bind, bound, source.operand).sigil = target.sigil;
  if (target.is(NodeKind::Element)) {
    const Container from = container_of(target);
    op(OpCode::element_bind, 0, from.operand, key_of(target), bound, from.flags);
  } else if (!is_own && target.sigil == '$') {
    op(OpCode::bind_global, 0, glob_of(target), bound);
  } else if (!is_own) {
    op(OpCode::assign_glob, 0, glob_of(target), source.operand);
  }
  return source;
}

Emitter::Source Emitter::undefine(Node& node) {
  if (node.size() == 0)
    return node.access == Access::Read ? Source{undef_} : result(OpCode::move, anywhere, Holds::Anything, undef_);
  Node& target = node[0];
  if (target.is_variable() && target.sigil != '$') {
    op(OpCode::undefine, 0, reference(target, anywhere).operand);
  } else if (is_plain_element(target)) {
    const Container from = container_of(target);
    op(OpCode::element_undefine, 0, from.operand, key_of(target), 0, from.flags);
  } else {
    op(OpCode::move, value(target).operand, undef_, 0, 0, Op::Assigns);
  }
  return node.access == Access::Read ? Source{undef_} : result(OpCode::move, anywhere, Holds::Anything, undef_);
}

// `my ($a, $b, @rest) = ...`, whose variables are neighbours. False if the targets are not like that.
bool Emitter::unpack(Nodes targets, Node& values) {
  if (targets.empty()) return values.is(NodeKind::Arguments);
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const Node& target = *targets[index];
    if (!target.is(NodeKind::Lexical) || !target.has(Node::Declares) ||
        target.variable->storage != Variable::Storage::Slot)
      return false;
    if (target.variable->index != targets[0]->variable->index + index ||
        (target.sigil != '$' && index + 1 < targets.size()))
      return false;
  }
  const Operand first = operand_of(*targets[0]->variable), count = static_cast<Operand>(targets.size());
  if (is_viewed(values)) {
    op(OpCode::unpack_arguments, first, 0, 0, count);
  } else {
    Node* const whole = &values;
    consume_run(OpCode::unpack, first, run({&whole, 1}), count);
  }
  last_op().sigil = targets.back()->sigil;
  container(*targets.back());
  return true;
}

// All the elements are found before any is stored to, as the way to one may lead through another.
void Emitter::assign_elements(Nodes targets, Operand first_value) {
  std::vector<std::pair<Container, Operand>> elements;
  for (Node* target : targets) {
    const Container from = container_of(*target);
    elements.emplace_back(from, key_of(*target));
  }
  for (const auto& [from, key] : elements) {
    const Source source{std::exchange(first_value, first_value + operand_at(Space::Slot, 1)), true};
    op(from.flags & Op::OfHash ? OpCode::hash_store : OpCode::array_store, 0, from.operand, key, source.operand,
       from.flags | takes(source));
  }
}

// In the form that the op assign_list wants.
void Emitter::push_target(Node& target) {
  if (target.is(NodeKind::Undefine) && target.size() == 0) {
    const Operand skipped = temporary();
    op(OpCode::clear, skipped, 0, 0, 1);
    op(OpCode::push, 0, skipped, 0, 0, Op::Places);
  } else if (target.is_container() || target.is_variable('*')) {
    const Source variable = reference(target, anywhere);
    op(OpCode::push, 0, variable.operand, 0, 0, takes(variable));
  } else if (target.is(NodeKind::Lexical)) {
    op(OpCode::push, 0, value(target).operand, 0, 0, Op::Places);
  } else if (target.is(NodeKind::Conditional)) {
    const Label otherwise = new_label(), done = new_label();
    branch(target[0], false, otherwise);
    for (Node* item : flattened({&target.children[1], 1})) push_target(*item);
    jump(done);
    bind(otherwise);
    for (Node* item : flattened({&target.children[2], 1})) push_target(*item);
    bind(done);
  } else {
    push(target);
  }
}

// In list context it pushes the targets.
Emitter::Source Emitter::list_assignment(Node& node, Operand into) {
  const NodeList targets = flattened({&node.children[0], 1});
  const Nodes values{&node.children[1], 1};
  const bool is_void = node.context == Context::Void;
  if (is_void && unpack(targets, node[1])) return {undef_};
  if (node.context != Context::Scalar) into = sink_;

  if (targets.size() == 1 && targets[0]->is_container()) {
    const Run items = run(values);
    const Container to = container(*targets[0]);
    const Source count = consume_run(node.has(Node::InPlace) ? OpCode::assign_sorted : OpCode::assign_container, into,
                                     items, to.operand, to.flags);
    if (node.context == Context::List) push_container(node, to, OpCode::push_container, Timing::Late);
    return count;
  }

  // A swap or the like: each value goes straight to its target, with no list in between.
  const NodeList sources = flattened(values);
  const auto all = [](const NodeList& nodes, const auto& test) {
    return std::all_of(nodes.begin(), nodes.end(), test);
  };
  const bool are_variables =
      all(targets, [](const Node* target) { return target->is(NodeKind::Lexical) && target->sigil == '$'; });
  const bool are_elements =
      all(targets, [](const Node* target) { return is_plain_element(*target) && !may_write(*target); });
  if (is_void && sources.size() == targets.size() && sources.size() <= 8 && (are_variables || are_elements) &&
      all(sources, [](const Node* source) { return source->context == Context::Scalar; })) {
    Operand slot = run(sources).start;
    if (are_elements) {
      assign_elements(targets, slot);
      return {undef_};
    }
    for (Node* target : targets) {
      const Source source{std::exchange(slot, slot + operand_at(Space::Slot, 1)), true};
      op(takes(source) ? OpCode::take : OpCode::move, value(*target).operand, source.operand, 0, 0, Op::Assigns);
    }
    return {undef_};
  }

  const Operand first = open_list();
  if (push_items(sources)) op(OpCode::resolve, 0, first, 0, 0, Op::InScratch);
  hold(node, sources, first);
  const Operand end = open_list();
  // How much of a glob `local` takes depends on what is assigned to it.
  const bool localizes_globs = all(targets, [](const Node* target) {
    return !target->is(NodeKind::Conditional) && (!target->is_variable('*') || target->has(Node::Localized));
  });
  for (Node* target : targets) {
    if (localizes_globs && target->is_variable('*')) target->flags &= ~Node::Localized;
    push_target(*target);
  }
  close_list();
  close_list();
  const bool gives_variables = node.context == Context::List && node.access != Access::Read;
  return result(
      OpCode::assign_list, into, Holds::NoReference, first, end, declared(),
      want_flags(node.context) | (gives_variables ? Op::Aliases : 0U) | (localizes_globs ? Op::Localizes : 0U));
}

}  // namespace skein
