// Reaching variables, elements and containers, for reading or for writing.
#include <algorithm>

#include "vm/compiler/emitter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"

namespace skein {

// Whether a node is an @_ that has no array behind it.
bool Emitter::is_viewed(const Node& node) const {
  return node.is(NodeKind::Arguments) && body_->arguments != Body::Arguments::Array;
}

// Holds a glob or a reference to one.
Operand Emitter::glob_of(Node& node) {
  if (!node.is(NodeKind::Dereference)) return constant(node.value);
  const Operand name = value(node[0]).operand;
  const bool is_local = node.has(Node::Localized) && node.sigil != '*';
  const Source glob =
      result(is_local ? OpCode::glob_to_localize : OpCode::dereference, anywhere, Holds::Anything, name);
  last_op().sigil = is_local ? node.sigil : '*';
  return glob.operand;
}

// The flags that say what to do if the reference is undefined.
unsigned Emitter::vivification(const Node& dereference) {
  using enum NodeKind;
  if (dereference.access == Access::Read || dereference.has(Node::Existing)) return 0;
  const Node* reference = &dereference[0];
  while (reference->is(List) && reference->size() == 1) reference = reference->children[0];
  switch (reference->kind) {
    case Call:
    case Method:
    case Builtin:
    case ListSlice:
    case Delete:
    case Eval:
    case Or:
    case DefinedOr:
    case Undefine: return Op::Vivifies | Op::OnlyBoxes;
    default: return Op::Vivifies;
  }
}

// What a call of an & variable goes by: a glob, or a value that should be a code reference.
Operand Emitter::callee(Node& node) {
  if (node.is(NodeKind::Lexical)) return operand_of(*node.variable);
  return node.is(NodeKind::Global) ? constant(node.value) : value(node[0]).operand;
}

Emitter::Source Emitter::localize(Node& node, unsigned flags) {
  Source fresh{};
  if (node.is(NodeKind::Arguments)) {
    fresh.operand = op(OpCode::local_slot, operand_at(Space::Slot, body_->arguments_slot())).a;
  } else if (node.is(NodeKind::Element)) {
    const Container from = container_of(node);
    fresh = result(OpCode::local_element, anywhere, Holds::Anything, from.operand, key_of(node), 0, from.flags | flags);
  } else {
    fresh = result(OpCode::local_variable, anywhere, Holds::Anything, glob_of(node), 0, 0, flags);
    last_op().sigil = node.sigil;
  }
  last_op().d = declared();
  return fresh;
}

// The operand that holds a reference which is about to be followed to a variable of that sigil.
Operand Emitter::followed(Node& reference, char sigil) {
  if (!reference.is(NodeKind::Element) || reference.access != Access::Vivify || reference.has(Node::Localized)) {
    const Operand operand = value(reference).operand;
    const bool is_shared_undef =
        space_of(operand) == Space::Constant && !body_->constants[index_of(operand)].is_defined();
    return is_shared_undef ? result(OpCode::move, anywhere, Holds::Anything, operand).operand : operand;
  }
  Source source{};
  if (is_viewed(reference[0])) {
    source = result(OpCode::argument, anywhere, Holds::Anything, static_cast<Operand>(reference[1].value.as_int()));
  } else {
    const Container from = container_of(reference);
    source = result(OpCode::element_vivify, anywhere, Holds::Anything, from.operand, key_of(reference), 0, from.flags);
  }
  last_op().sigil = sigil;
  return source.operand;
}

Emitter::Container Emitter::container(Node& node) {
  const unsigned type = node.sigil == '%' ? Op::OfHash : 0U;
  if (node.has(Node::Localized)) return {localize(node, 0).operand, type | Op::Direct};
  if (node.is(NodeKind::Dereference)) return {followed(node[0], node.sigil), type | vivification(node)};
  if (node.is(NodeKind::Arguments)) return {operand_at(Space::Slot, body_->arguments_slot()), Op::Direct};
  if (node.is(NodeKind::Global)) {
    const Source source = result(OpCode::global_variable, anywhere, Holds::Anything, constant(node.value));
    last_op().sigil = node.sigil;
    return {source.operand, type | Op::Direct};
  }
  if (node.has(Node::Declares) && node.variable->storage == Variable::Storage::Slot)
    declared_slots_ = node.variable->index + 1;
  return {operand_of(*node.variable), type | Op::Direct};
}

// Perl follows a reference before it runs the operands after it, which may assign to the variable that held it.
Emitter::Container Emitter::container_before(Node& node, Nodes later) {
  const Container from = container(node);
  if (!node.is(NodeKind::Dereference) || (from.flags & Op::Direct) || !node[0].is_variable('$') ||
      std::ranges::none_of(later, [&](const Node* operand) { return may_assign(*operand, node[0]); }))
    return from;
  return found(from, node.sigil);
}

// Follows the reference now.
Emitter::Container Emitter::found(Container from, char sigil) {
  const Source target = result(OpCode::dereference, anywhere, Holds::Anything, from.operand, 0, 0, from.flags);
  last_op().sigil = sigil;
  return {target.operand, (from.flags & Op::OfHash) | Op::Direct};
}

// Also an array or a hash in scalar context, and a glob's value.
Emitter::Source Emitter::scalar_variable(Node& node, Operand into, Timing timing) {
  if (is_viewed(node)) return result(OpCode::argument_count, into, Holds::NoReference);
  if (node.is_container()) {
    const Container from = container(node);
    if (node.context == Context::Void) return {undef_};
    return result(node.sigil == '@' ? OpCode::array_size : OpCode::hash_size, into, Holds::NoReference, from.operand, 0,
                  0, from.flags);
  }
  if (node.is(NodeKind::Dereference) && node.has(Node::Optional) && node.access == Access::Read) {  // Under `defined`.
    const Source probed = result(OpCode::probe, into, Holds::Anything, followed(node[0], node.sigil), 0, 0,
                                 node[0].access == Access::Vivify ? Op::Vivifies : 0U);
    last_op().sigil = node.sigil;
    return probed;
  }
  if (node.sigil == '*' && (node.access == Access::Returned || node.access == Access::Alias)) {
    const Source glob = result(OpCode::dereference, into, Holds::Anything, reference(node, anywhere).operand);
    last_op().sigil = '$';
    return glob;
  }
  if (node.sigil == '*')
    return result(OpCode::glob_value, into, Holds::Anything,
                  node.has(Node::Localized) ? localize(node, 0).operand : glob_of(node));
  if (node.has(Node::Localized)) return localize(node, 0);
  if (node.is(NodeKind::Lexical)) return {container(node).operand};
  if (node.is(NodeKind::Capture) && node.access == Access::Read)
    return result(OpCode::capture, into, Holds::NoReference, match_slot(), static_cast<Operand>(node.value.as_int()));
  Source source{};
  if (node.is(NodeKind::Dereference)) {
    source = result(OpCode::dereference, anywhere, Holds::Anything, followed(node[0], '$'), 0, 0, vivification(node));
  } else {
    Glob& glob =
        node.is(NodeKind::Capture) ? machine().glob(std::to_string(node.value.as_int())) : node.value.as<Glob>();
    if (&glob == machine().topic.get()) return {operand_at(Space::Topic, 0)};
    const Operand name = constant(Value::sharing(Tag::Glob, glob));
    if (node.access == Access::Read && timing == Timing::Now)
      return result(OpCode::global, into, Holds::Anything, name);
    source = result(OpCode::global_variable, anywhere, Holds::Anything, name);
  }
  last_op().sigil = '$';
  return source;
}

// A constant hash key is made the one shared string, so that look-ups compare pointers.
Operand Emitter::key_of(Node& element) {
  Node& key = element[1];
  if (element[0].sigil != '%') return value(key).operand;
  if (key.is(NodeKind::Constant) && (key.value.is_string() || key.value.is_int()))
    return constant_with_cell(Ref<String>(machine().intern(*to_string(key.value))), 0);
  const Operand operand = value(key).operand;
  return space_of(operand) == Space::Constant ? constant_with_cell(body_->constants[index_of(operand)], 0) : operand;
}

Emitter::Source Emitter::element(Node& node, Operand into, Timing timing) {
  if (node.has(Node::Localized)) return localize(node, 0);
  if (is_viewed(node[0]))
    return result(OpCode::argument, into, Holds::Anything, static_cast<Operand>(node[1].value.as_int()), 0, 0,
                  node.access == Access::Argument ? Op::Places : 0U);
  const Container from = container_of(node);
  const Operand key = key_of(node);
  if (node.access >= Access::Argument && node.has(Node::Existing))
    return result(OpCode::existing_element, into, Holds::Anything, from.operand, key, 0, from.flags);
  if (node.access >= Access::Alias || timing == Timing::Late) {
    const bool creates = (node.access == Access::Alias || node.access == Access::Modify) && !node.has(Node::Deferred);
    const OpCode code = creates                       ? OpCode::element_box
                        : node.access == Access::Read ? OpCode::late_element
                                                      : OpCode::deferred_element;
    return result(code, anywhere, Holds::Anything, from.operand, key, 0, from.flags);
  }
  if (node.access == Access::Argument) {
    const Operand pair = temporary();
    temporary();
    return {result(OpCode::element_place, into, Holds::NoReference, from.operand, key, pair, from.flags).operand, true};
  }
  const bool is_field = space_of(key) == Space::Constant && body_->constants[index_of(key)].is_string();
  return result(node[0].sigil == '@' ? OpCode::array_element
                : is_field           ? OpCode::hash_field
                                     : OpCode::hash_element,
                into, Holds::Anything, from.operand, key, 0, from.flags);
}

// \node, for a node that stands for one variable.
Emitter::Source Emitter::reference(Node& node, Operand into) {
  const auto typed = [&](OpCode code, Operand operand, unsigned flags = 0, Operand name = 0) {
    const Operand slot = result(code, into, Holds::Anything, operand, name, 0, flags).operand;
    last_op().sigil = node.sigil;
    return Source{slot, true};
  };
  if (node.is_container()) {
    const Container from = container(node);
    return typed(OpCode::dereference, from.operand, from.flags);
  }
  if (node.is_variable('&')) return typed(OpCode::code_reference, callee(node));
  if (node.is_variable('*')) {
    if (node.has(Node::Optional)) return typed(OpCode::handle_to_open, value(node[0]).operand, 0, constant(node.value));
    if (node.has(Node::Localized)) return {localize(node, 0).operand, true};
    return node.is(NodeKind::Global) ? Source{constant(Value::reference(node.value.referent()))}
                                     : Source{glob_of(node), true};
  }
  if (node.is(NodeKind::Element) && node[0].sigil == '%' && !node.has(Node::Localized)) {
    const Container from = container_of(node);
    return {result(OpCode::element_reference, into, Holds::Anything, from.operand, key_of(node), 0, from.flags).operand,
            true};
  }
  const Operand variable = value(node).operand;
  set_dirty(variable, true);
  return result(OpCode::reference, into, Holds::Anything, variable);
}

}  // namespace skein
