// Calls of subs, methods and builtins. In list context they push their results.
#include "vm/compiler/emitter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/loading/debugger.hpp"

namespace skein {

unsigned Emitter::assignment_flags(const Node& node) {
  return node.access == Access::Modify     ? Op::AssignedTo
         : node.access == Access::Returned ? Op::AssignedTo | Op::Returned
                                           : 0;
}

// An argument is as good to pass on whether or not an lvalue sub has made it a box.
Emitter::Source Emitter::call(Node& node, Operand into) {
  const Source source = call_op(node, into);
  return {source.operand, source.is_temporary || node.access == Access::Argument};
}

Emitter::Source Emitter::call_op(Node& node, Operand into) {
  if (node.context != Context::Scalar) into = sink_;
  const unsigned flags =
      want_flags(node.context) | (node.access != Access::Read ? Op::Aliases : 0U) | assignment_flags(node);
  if (node.has(Node::SharesArguments)) {
    const Operand code = callee(node[0]);
    return result(OpCode::call_sharing, into, Holds::Anything, operand_at(Space::Slot, body_->arguments_slot()), 0,
                  code, flags | Op::Direct);
  }
  const NodeList items = flattened(Nodes(node.children).subspan(1));
  if (node.is(NodeKind::Method) && items[0]->is(NodeKind::Constant) && items[0]->value.is_string())
    items[0]->value = Ref<String>(machine().intern(items[0]->value.as_string()));
  const Run arguments = held_run(node, items);
  // A native turns its places into values where they stand.
  for (Operand index = 0; index < arguments.count; ++index)
    if (!items[index]->is(NodeKind::Constant)) set_dirty(arguments.start + operand_at(Space::Slot, index), true);
  if (debugger::flags_at(*site_) & debugger::calls)
    return node.is(NodeKind::Call)
               ? consume_run(OpCode::call_debugged, into, arguments, callee(node[0]), flags)
               : consume_run(OpCode::call_method_debugged, into, arguments, value(node[0]).operand, flags);
  if (node.is(NodeKind::Call)) return consume_run(OpCode::call, into, arguments, callee(node[0]), flags);

  if (!node[0].is(NodeKind::Constant))
    return consume_run(OpCode::call_dynamic_method, into, arguments, value(node[0]).operand, flags);
  const std::string_view name = node[0].value.as_string().view();
  const bool is_super = name.starts_with("SUPER::") && name.rfind(':') == 6;
  const Operand method = constant_with_cell(Ref<String>(machine().intern(node[0].value.as_string())));
  if (is_super) constant(String::from_utf8(name.substr(7)));
  return consume_run(is_super ? OpCode::call_super_method : OpCode::call_method, into, arguments, method, flags);
}

// The builtins whose first argument is an array or a hash, and that have ops of their own.
std::optional<Emitter::Source> Emitter::container_builtin(Node& node, Operand into) {
  const std::string_view name = node.builtin->name;
  if (!node.builtin->arguments.ends_with('C') && name != "shift" && name != "pop" && name != "push" &&
      name != "unshift")
    return std::nullopt;
  if (name == "dbmclose") return std::nullopt;
  Node& variable = node[0][0];
  const bool is_argument = node.access == Access::Argument;
  if (is_viewed(variable))
    return result(OpCode::shift_argument, into, Holds::Anything, 0, 0, 0, is_argument ? Op::Places : 0U);
  const Container from = container_before(variable, Nodes(node.children).subspan(1));
  const unsigned flags = from.flags | want_flags(node.context);
  if (name == "shift" || name == "pop") {
    const Source taken = result(name == "pop" ? OpCode::pop : OpCode::shift, into, Holds::Anything, from.operand, 0, 0,
                                flags | (node.access >= Access::Argument ? Op::Aliases : 0U));
    return Source{taken.operand, taken.is_temporary || is_argument};
  }
  if (name == "each") return result(OpCode::each, into, Holds::NoReference, from.operand, 0, 0, flags);
  if (name == "push" || name == "unshift")
    return consume_run(name == "push" ? OpCode::append : OpCode::prepend, into, run(Nodes(node.children).subspan(1)),
                       from.operand, flags);
  // An lvalue sub may return `keys` as a variable: what is assigned to it is only a hint of the size to come.
  if (node.context != Context::List)
    return Source{result(OpCode::key_count, into, Holds::NoReference, from.operand, 0, 0, flags).operand,
                  node.access != Access::Returned};
  push_container(node, from, name == "keys" ? OpCode::push_keys : OpCode::push_values, Timing::Late);
  return Source{undef_};
}

Emitter::Source Emitter::substring(Node& node, Operand into) {
  if (node[0].access == Access::Argument) {
    // The slots of its place: see arguments.hpp.
    const Operand first = temporary(), subject = temporary(), offset = temporary(), count = temporary();
    store(node[0], subject, Timing::Now);
    store(node[1], offset, Timing::Now);
    if (node.size() > 2) store(node[2], count, Timing::Now);
    else result(OpCode::move, count, Holds::NoReference, constant(INT64_MAX));
    for (const Operand slot : {subject, offset, count}) set_dirty(slot, true);
    return {result(OpCode::substring_place, into, Holds::NoReference, 0, 0, first).operand, true};
  }
  const std::size_t writer = last_writer(node.children);
  const auto operand = [&](std::size_t index) {
    return value(node[index], anywhere, index < writer ? Timing::Late : Timing::Now).operand;
  };
  const Operand subject = operand(0), offset = operand(1), count = node.size() > 2 ? operand(2) : constant(INT64_MAX);
  return result(OpCode::substring, into, Holds::NoReference, subject, offset, count);
}

Emitter::Source Emitter::builtin(Node& node, Operand into) {
  const std::string_view name = node.builtin->name;
  if (const std::optional<Source> source = container_builtin(node, into)) return *source;
  if (name == "wantarray") return result(OpCode::wantarray, into, Holds::NoReference);
  if (name == "length" || name == "ref")
    return result(name == "ref" ? OpCode::ref : OpCode::length, into, Holds::NoReference, value(node[0]).operand);
  if (name == "join") return consume_run(OpCode::join, into, held_run(node, node.children));
  if (name == "die") return consume_run(OpCode::die, sink_, run(node.children));
  if (name == "substr") return substring(node, into);
  const Operand native = constant(Value::reference(builtin_code(name)));
  // A glob in list context has no use for its iterator.
  const Nodes arguments = Nodes(node.children).first(node.size() - (name == "glob" && node.context == Context::List));
  const bool has_no_handle =
      node.builtin->arguments.starts_with('B') && node[0].is(NodeKind::Constant) && node[0].value.is(Tag::Absent);
  const bool wants_boxes =
      static_cast<const Native&>(*builtin_code(name).routine).arguments == Native::Arguments::Aliased;
  const Run passed = held_run(node, arguments);
  const bool takes_places = !arguments.empty() && arguments.back()->access == Access::Argument;
  for (Operand index = 0; takes_places && index < passed.count; ++index)  // They become boxes.
    set_dirty(passed.start + operand_at(Space::Slot, index), true);
  return consume_run(
      OpCode::call_builtin, node.context == Context::Scalar ? into : sink_, passed, native,
      want_flags(node.context) | (has_no_handle ? Op::NoHandle : 0U) | (wants_boxes ? Op::PassesBoxes : 0U));
}

}  // namespace skein
