// Ops as text: `add $sum, $sum, 1`.
#include "vm/compiler/compiler.hpp"
#include "vm/value/convert.hpp"
#include "vm/value/glob.hpp"

namespace skein {
namespace {

std::string operand_text(const Body& body, Operand operand) {
  const std::uint32_t index = index_of(operand);
  switch (space_of(operand)) {
    case Space::Topic: return "$_";
    case Space::Capture: return body.captures[index]->name;
    case Space::Slot:
      return index < body.slots.size()        ? body.slots[index]->name
             : index == body.arguments_slot() ? "@_"
                                              : "t" + std::to_string(index - body.arguments_slot());
    case Space::Constant: break;
  }
  const Value& constant = peek(body.constants[index]);
  if (constant.is(Tag::CodeRef)) return "&" + constant.as<Code>().full_name();
  if (constant.is_reference()) return std::string(reference_type(constant.referent()));
  return !constant.is_defined() ? "undef" : constant.is_string() ? "\"" + to_utf8(constant) + "\"" : to_utf8(constant);
}

}  // namespace

std::string dump_ops(const Body& body) {
  std::string text;
  for (const Op& op : body.ops) {
    const OpInfo& info = info_of(op.code);
    const Operand operands[] = {op.a, op.b, op.c, op.d};
    text += info.name;
    for (std::size_t position = 0, shown = 0; position < std::size(operands); ++position) {
      const char role = info.operands[position];
      const Operand operand = operands[position];
      if (role == '-') continue;
      text += shown++ ? ", " : " ";
      if (role == 'n') text += std::to_string(operand);
      else if (role == 'j') text += "-> " + std::to_string(&op - body.ops.data() + operand);
      else if (role != '*') text += operand_text(body, operand);
      else
        text += op.has(Op::InScratch) ? "(list)"
                : op.c                ? "(" + std::to_string(op.c) + " from " + operand_text(body, operand) + ")"
                                      : "()";
    }
    text += '\n';
  }
  return text;
}

}  // namespace skein
