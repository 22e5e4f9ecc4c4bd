// Naming the variable in "Use of uninitialized value $x". The address of the undefined operand says which slot it is;
// for a temporary, the op that last wrote it says where it came from.
#include "vm/exec/errors.hpp"
#include "vm/exec/frame.hpp"
#include "vm/value/convert.hpp"

namespace skein {
namespace {

constexpr std::ptrdiff_t most_ops_searched = 64;

std::string global_name(const Glob& glob) {
  const std::string name = glob.name->to_utf8();
  if (name[0] > 0 && name[0] < ' ')
    return name.size() == 1 ? std::string{'^', static_cast<char>(name[0] ^ 64)}
                            : "{^" + (static_cast<char>(name[0] ^ 64) + name.substr(1)) + "}";
  return glob.home == machine().main_stash &&
                 (is_always_in_main(name) || !current_site().pragmas.has(hint::strict_vars) || name == "a" ||
                  name == "b")
             ? name
             : glob.full_name();
}

// With its sigil; empty if it has no name.
std::string name_of(Frame& frame, Operand operand, const Op* before);

std::string element_name(Frame& frame, const Op& op, bool of_hash) {
  const std::string container = name_of(frame, op.b, &op);
  const Value& key = peek(frame[op.c]);
  const bool is_named_key = space_of(op.c) != Space::Slot || index_of(op.c) < frame.body.slots.size();
  if (container.empty() || container.back() == '}' || container.back() == ']') return "";
  if (!is_named_key || !(key.is_string() || key.is_number())) return op.has(Op::Direct) ? "within " + container : "";
  const std::string start = op.has(Op::Direct) ? "$" + container.substr(1) : "$" + container;
  return of_hash ? start + "{\"" + to_utf8(key) + "\"}" : start + "[" + std::to_string(to_int(key)) + "]";
}

std::string name_of(Frame& frame, Operand operand, const Op* before) {
  const Body& body = frame.body;
  const std::uint32_t index = index_of(operand);
  if (space_of(operand) == Space::Topic) return "$_";
  if (space_of(operand) == Space::Capture) return body.captures[index]->name;
  if (space_of(operand) == Space::Constant) return "";
  if (index <= body.slots.size()) return index == body.arguments_slot() ? "@_" : body.slots[index]->name;
  for (const Op* op = before; op != body.ops.data() && before - op < most_ops_searched;) {
    --op;
    if (op->a != operand || info_of(op->code).operands[0] == '-') continue;
    switch (op->code) {
      case OpCode::move:
      case OpCode::box:
      case OpCode::place: return name_of(frame, op->b, op);
      case OpCode::global:
      case OpCode::global_variable: return (op->sigil ? op->sigil : '$') + global_name(frame[op->b].as<Glob>());
      case OpCode::capture: return "$" + std::to_string(op->c);
      case OpCode::argument: return "$_[" + std::to_string(op->b) + "]";
      case OpCode::array_element: return element_name(frame, *op, false);
      case OpCode::hash_element:
      case OpCode::hash_field: return element_name(frame, *op, true);
      case OpCode::element_box: return element_name(frame, *op, op->has(Op::OfHash));
      default: return "";
    }
  }
  return "";
}

std::string name_of(Frame& frame, const Value& slot) {
  const auto is_it = [&](const Value& candidate) { return &candidate == &slot || &peek(candidate) == &slot; };
  if (is_it(topic_slot())) return "$_";
  for (std::uint32_t index = 0; index < frame.body.slot_count; ++index)
    if (is_it(frame.slots()[index])) return name_of(frame, operand_at(Space::Slot, index), frame.pc);
  for (const Ref<Variable>& capture : frame.body.captures)
    if (is_it(frame.code().captures()[capture->index])) return capture->name;
  return "";
}

}  // namespace

void warn_uninitialized(const Value& slot) {
  if (!warning_enabled(Warning::Uninitialized)) return;
  Frame* frame = current_frame();
  const std::string name = frame ? name_of(*frame, slot) : "";
  warn(Warning::Uninitialized,
       "Use of uninitialized value " + name + (name.size() > 0 ? " in " : "in ") + current_operation());
}

}  // namespace skein
