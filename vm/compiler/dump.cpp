#include "vm/compiler/dump.hpp"

#include <array>
#include <cstdio>

#include "vm/exec/errors.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/operation_names.hpp"
#include "vm/syntax/tree.hpp"
#include "vm/value/convert.hpp"

namespace skein {
namespace {

constexpr std::array<std::string_view, 4> context_names{"void", "scalar", "list", "caller's"};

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
    case Space::Constant: return dump_value(body.constants[index]);
    case Space::Slot: break;
  }
  return index < body.slots.size()        ? body.slots[index]->name
         : index == body.arguments_slot() ? "@_"
                                          : "t" + std::to_string(index - body.arguments_slot());
}

std::string operand_text(const Body& body, Operand operand, const Frame* frame) {
  const std::string name = operand_name(body, operand);
  return frame && space_of(operand) != Space::Constant ? name + "=" + dump_value((*frame)[operand]) : name;
}

template <class OperandAt>
std::string operand_list(const Body& body, Operand count, const Frame* frame, const OperandAt& operand_at) {
  std::string text = "(";
  for (Operand index = 0; index < count; ++index)
    text += (index ? ", " : "") + operand_text(body, operand_at(index), frame);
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

void dump_node(const Node& node, std::size_t depth, std::string& text) {
  check_stack_headroom();
  text += std::string(2 * depth, ' ') + std::string(name_of(node.kind));
  if (node.is(NodeKind::Statement)) text += " line " + std::to_string(node.site->line);
  else if (node.is(NodeKind::Lexical)) text += (node.has(Node::Declares) ? " my " : " ") + node.variable->name;
  else if (node.is(NodeKind::Builtin)) text += " " + std::string(node.builtin->name);
  else if (node.is(NodeKind::Global)) text += std::string{' ', node.sigil} + node.value.as<Glob>().full_name();
  else if (node.is(NodeKind::Constant) || node.value.is_defined()) text += " " + dump_value(node.value);
  else if (node.sigil) text += std::string{' ', node.sigil};
  if (node.operation != Overload::Fallback) text += " " + std::string(operation_name(node.operation));
  text += " [" + std::string(context_names[static_cast<std::size_t>(node.context)]);
  text += node.access >= Access::Alias ? ", lvalue]\n" : "]\n";
  for (const Node* child : node.children) dump_node(*child, depth + 1, text);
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

std::string dump_op(const Body& body, const Op& op, const Frame* frame) {
  const OpInfo& info = info_of(op.code);
  const std::array operands = op.operands();
  std::string text(info.name);
  if (info.roles[1] == Role::Pieces)
    return text + " " + operand_name(body, op.a) + ", " +
           operand_list(body, op.c, frame, [&](Operand index) { return body.operand_lists[op.b + index]; }) +
           remarks(op);
  for (std::size_t position = 0, shown = 0; position < operands.size(); ++position) {
    const Role role = info.roles[position];
    const Operand operand = operands[position];
    if (role == Role::_ || role == Role::Declared || (position == 2 && is_run(info.roles[1]))) continue;
    text += shown++ ? ", " : " ";
    if (role == Role::Number || role == Role::Reason) text += std::to_string(operand);
    else if (role == Role::Jump) text += "-> " + std::to_string(&op - body.ops.data() + operand);
    else if (!is_run(role)) text += operand_text(body, operand, is_read(role) ? frame : nullptr);
    else if (op.has(Op::InScratch)) text += "(list)";
    else text += operand_list(body, op.c, frame, [&](Operand at) { return operand + operand_at(Space::Slot, at); });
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

std::string dump_tree(const SubTree& tree) {
  std::string text;
  dump_node(*tree.root, 1, text);
  return text;
}

void Listing::begin(std::string file, Form form) {
  file_ = std::move(file);
  form_ = form;
}

void Listing::add(const SubTree& tree, Body& body) {
  if (!file_.empty() && tree.start.file && tree.start.file->view() == file_)
    subs_.emplace_back(body, form_ == Form::Tree ? dump_tree(tree) : dump_ops(body));
}

std::string Listing::text() const {
  using Names = std::unordered_map<const Routine*, const Code*>;
  Names names;
  heap().for_each_referent(
      [](Referent& referent, void* found) {
        if (referent.kind != Kind::Code) return;
        const auto& code = static_cast<Code&>(referent);
        (*static_cast<Names*>(found))[code.routine.get()] = &code;
      },
      &names);
  std::string text;
  for (const auto& [body, listing] : subs_) {
    const auto code = names.find(body.get());
    if (code == names.end()) continue;
    text += (text.empty() ? "" : "\n");
    text += (body->role == Body::Role::Sub ? "sub " + code->second->full_name() : "main program") + ":\n" + listing;
  }
  return text;
}

}  // namespace skein
