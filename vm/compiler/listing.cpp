#include "vm/compiler/listing.hpp"

#include <unordered_map>

#include "vm/bytecode/operation_names.hpp"
#include "vm/object/realm.hpp"
#include "vm/syntax/tree.hpp"

namespace skein {
namespace {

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
