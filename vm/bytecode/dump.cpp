#include "vm/bytecode/dump.hpp"

#include <array>
#include <cstdio>

#include "vm/bytecode/operation_names.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob.hpp"
#include "vm/object/stash.hpp"

namespace skein {
namespace {

std::string quoted(const String& string) {
  constexpr std::size_t longest = 40;
  const std::size_t end = string.byte_offset(longest);
  std::string text = "\"";
  for (const char byte : String::make(string.view().substr(0, end), string.encoding())->to_utf8()) {
    std::array<char, 8> escaped{byte};
    if (byte == '\n') escaped = {'\\', 'n'};
    else if (byte == '"' || byte == '\\') escaped = {'\\', byte};
    else if (static_cast<unsigned char>(byte) < ' ' || byte == 127)
      std::snprintf(escaped.data(), escaped.size(), "\\x%02X", byte);
    text += escaped.data();
  }
  return text + (end < string.size() ? "\"..." : "\"");
}

std::string operand_name(const Body& body, Operand operand) {
  const std::uint32_t index = index_of(operand);
  switch (space_of(operand)) {
    case Space::Topic: return "$_";
    case Space::Capture: return body.captures[index]->name;
    case Space::Field: return body.fields[index]->name;
    case Space::Constant: return dump_value(body.constants[index]);
    case Space::Slot: break;
  }
  return index < body.slots.size()        ? body.slots[index]->name
         : index == body.arguments_slot() ? "@_"
                                          : "t" + std::to_string(index - body.arguments_slot());
}

std::string operand_text(const Body& body, Operand operand, const OperandReader& read) {
  const std::string name = operand_name(body, operand);
  return read && space_of(operand) != Space::Constant ? name + "=" + dump_value(read(operand)) : name;
}

template <class OperandAt>
std::string operand_list(const Body& body, Operand count, const OperandReader& read, const OperandAt& operand_at) {
  std::string text = "(";
  for (Operand index = 0; index < count; ++index)
    text += (index ? ", " : "") + operand_text(body, operand_at(index), read);
  return text + ")";
}

std::string remarks(const Op& op) {
  const OpInfo& info = info_of(op.code);
  std::string text;
  const auto add = [&](std::string_view remark) { text += (text.empty() ? "  # " : ", ") + std::string(remark); };
  if (op.operation != Overload::Fallback && info.description.empty()) add(operation_name(op.operation));
  if (info.name.starts_with("call")) add(std::string(context_names[op.flags & Op::WantMask]) + " context");
  if (op.has(Op::Negated)) add("negated");
  if (op.has(Op::Modifies)) add("in place");
  if (op.has(Op::AssignedTo)) add("assigned to");
  return text;
}

}  // namespace

std::string dump_value(const Value& slot) {
  const Value& value = peek(slot.is(Tag::Place) ? *slot.as_place() : slot);
  if (!value.is_defined()) return "undef";
  if (value.is_string()) return quoted(value.as_string());
  if (value.is(Tag::Bool)) return value.as_int() ? "true" : "false";
  if (value.is_number() || value.is(Tag::Glob) || value.is(Tag::Regex)) return to_utf8(value);
  if (value.is(Tag::Dual)) return quoted(*value.as<Dual>().string);
  if (value.is(Tag::CodeRef)) return "&" + value.as<Code>().full_name();
  if (value.is(Tag::GlobRef)) return "\\*" + value.as<Glob>().full_name();
  if (!value.is_reference()) return value.is(Tag::Magic) ? "(magical)" : "(internal)";
  return (value.blessed() ? value.blessed()->name->to_utf8() + "=" : "") +
         std::string(reference_type(value.referent()));
}

std::string dump_op(const Body& body, const Op& op, const OperandReader& read) {
  const OpInfo& info = info_of(op.code);
  const std::array operands = op.operands();
  std::string text(info.name);
  if (info.roles[1] == Role::Pieces)
    return text + " " + operand_name(body, op.a) + ", " +
           operand_list(body, op.c, read, [&](Operand index) { return body.operand_lists[op.b + index]; }) +
           remarks(op);
  for (std::size_t position = 0, shown = 0; position < operands.size(); ++position) {
    const Role role = info.roles[position];
    const Operand operand = operands[position];
    if (role == Role::_ || role == Role::Declared || (position == 2 && is_run(info.roles[1]))) continue;
    text += shown++ ? ", " : " ";
    if (role == Role::Number || role == Role::Reason) text += std::to_string(operand);
    else if (role == Role::Jump) text += "-> " + std::to_string(&op - body.ops.data() + operand);
    else if (!is_run(role)) text += operand_text(body, operand, is_read(role) ? read : OperandReader());
    else if (op.has(Op::InScratch)) text += "(list)";
    else text += operand_list(body, op.c, read, [&](Operand at) { return operand + operand_at(Space::Slot, at); });
  }
  return text + remarks(op);
}

std::string dump_ops(const Body& body) {
  std::string text;
  for (const Op& op : body.ops) {
    std::array<char, 48> margin;
    std::snprintf(margin.data(), margin.size(), "%4td  line %-4u ", &op - body.ops.data(), body.sites[op.site].line);
    text += margin.data() + dump_op(body, op) + '\n';
  }
  return text;
}

}  // namespace skein
