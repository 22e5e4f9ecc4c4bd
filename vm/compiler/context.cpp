// Context propagation. Afterwards:
//  - a node is in List context only if it may give other than one value;
//  - Caller context is left only on calls and on control flow. Anything else that a sub returns, and that differs by
//    context, has become `wantarray ? it : it`;
//  - a scalar range is a FlipFlop, and substr, vec and pos as lvalues are the builtins that assign.
#include <algorithm>

#include "vm/compiler/aliasing.hpp"
#include "vm/compiler/compiler.hpp"
#include "vm/exec/machine.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {
namespace {

bool passes_context_on(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case Block:
    case Statement:
    case Conditional:
    case And:
    case Or:
    case DefinedOr:
    case Try:
    case Given:
    case When:
    case Loop:
    case Foreach:
    case Return:
    case Jump:
    case Nothing:
    case Defer:
    case Signature:
    case Call:
    case Method: return true;
    case List: return node.size() <= 1;
    default: return node.is_builtin("die");
  }
}

// Only a format that the program spells out may write to an argument.
bool stores_a_count(const Node& format) {
  return format.is(NodeKind::Constant) && format.value.is_string() &&
         format.value.as_string().view().find("%n") != std::string_view::npos;
}

// `@a = reverse @a` or `@a = sort @a`
bool rearranges_in_place(const Node& node) {
  if (!node.is(NodeKind::ListAssign)) return false;
  if (node[1].is(NodeKind::Sort) ? node[1].size() != 2 : !node[1].is_builtin("reverse") || node[1].size() != 1)
    return false;
  const Node &target = node[0], &source = *node[1].children.back();
  if (!target.is_variable('@') || !source.is_variable('@') || target.kind != source.kind ||
      target.has(Node::Localized | Node::Declares | Node::Parenthesized))
    return false;
  return target.is(NodeKind::Lexical) ? target.variable == source.variable
                                      : target.is(NodeKind::Global) && target.value.counted() == source.value.counted();
}

// Whether an undefined value there can be given something to refer to.
bool can_vivify(const Node& node) {
  using enum NodeKind;
  if (node.is(List)) return node.size() > 0 && can_vivify(*node.children.back());
  if (node.is(Conditional)) return node[1].is_variable('$') || node[2].is_variable('$');
  return node.is_variable('$') || node.is(Element) || node.is(Call) || node.is(Method);
}

// The statement that gives a block its value, if that is a variable or an element.
Node* final_variable(const Node& block) {
  if (!block.is(NodeKind::Block) || block.size() == 0) return nullptr;
  Node* last = block.children.back();
  return last->is(NodeKind::Statement) && ((*last)[0].is_variable('$') || (*last)[0].is(NodeKind::Element)) ? last
                                                                                                            : nullptr;
}

// Whether a pattern operator needs its subject itself rather than a copy, for the sake of pos().
bool uses_position(const Node& node) {
  if (node.is(NodeKind::Transliterate) || node[0].is(NodeKind::Constant) || is_string_lvalue(node[0])) return false;
  if (node.is(NodeKind::Match) && node.has(Node::Global)) return true;
  return node[0].is(NodeKind::Element) && node[1].is(NodeKind::Constant) && node[1].value.is(Tag::Regex) &&
         needs_position(node[1].value.as<Regex>());
}

// Whether a tree is small enough to be compiled twice. `allowance` counts down its nodes.
bool is_small(const Node& node, int& allowance) {
  return --allowance > 0 &&
         std::ranges::all_of(node.children, [&](const Node* child) { return is_small(*child, allowance); });
}

bool is_logical(const Node& node) {
  return node.is(NodeKind::And) || node.is(NodeKind::Or) || node.is(NodeKind::DefinedOr);
}

// A match in a block or a sub has no effect on the captures outside it.
bool sets_captures(const Node& node) {
  check_stack_headroom();
  if (node.is(NodeKind::Match) || node.is(NodeKind::Substitute)) return true;
  return !node.is(NodeKind::Block) &&
         std::ranges::any_of(node.children, [](const Node* child) { return sets_captures(*child); });
}

// A list holds $1 itself, which shows a match further on in that list. Its Capture would be read too soon.
void name_stale_captures(Node& list) {
  using enum NodeKind;
  if (!list.is(List) && !list.is(AnonArray) && !list.is(AnonHash) && !list.is(Builtin) && !list.is(Binary)) return;
  const auto first = std::ranges::find(list.children, Capture, &Node::kind);
  bool is_stale = false;
  for (auto item = list.children.end(); item != first;) {
    Node& node = **--item;
    is_stale = is_stale || sets_captures(node);
    if (!is_stale || !node.is(Capture)) continue;
    node.kind = Global;
    node.value = Value::sharing(Tag::Glob, machine().glob(std::to_string(node.value.as_int())));
  }
}

class Propagation {
 public:
  explicit Propagation(SubTree& tree) : tree_(tree), return_access_(tree.is_lvalue ? Access::Returned : Access::Read) {}

  void run() {
    const bool is_void = tree_.is_program;
    visit(tree_.root, is_void ? Context::Void : Context::Caller, return_access_);
  }

 private:
  Node* builtin(std::string_view name, NodeList arguments = {}) {
    Node* node = tree_.make(NodeKind::Builtin, std::move(arguments));
    node->builtin = find_builtin(name);
    return node;
  }

  Node* wrap(NodeKind kind, Node* operand, char sigil = 0) {
    Node* node = tree_.make(kind, {operand});
    node->sigil = sigil;
    return node;
  }

  // wantarray ? it : it. An eval can pass void context on, and a `map` keeps nothing in it, so they get a third copy.
  void split_by_want(Node*& node, Access access) {
    Node* choice = tree_.make(NodeKind::Conditional, {builtin("wantarray"), tree_.clone(*node), node});
    if (node->is(NodeKind::Eval) || node->is(NodeKind::EvalString) || node->is(NodeKind::DoFile) ||
        node->is(NodeKind::Map)) {
      Node* inner =
          tree_.make(NodeKind::Conditional, {wrap(NodeKind::Defined, builtin("wantarray")), tree_.clone(*node), node});
      inner->context = Context::Caller;
      visit(inner->children[0], Context::Scalar);
      visit(inner->children[1], Context::Scalar);
      visit(inner->children[2], Context::Void);
      choice->children[2] = inner;
    } else {
      visit(choice->children[2], Context::Scalar, access);
    }
    visit(choice->children[0], Context::Scalar);
    visit(choice->children[1], Context::List, access);
    choice->context = Context::Caller;
    node = choice;
  }

  // The arguments of "substr=" and "\substr" and their kind, less the value.
  NodeList lvalue_arguments(const Node& node) {
    NodeList arguments = node.children;
    if (!node.is_builtin("pos")) arguments[0] = wrap(NodeKind::Reference, arguments[0]);
    if (node.is_builtin("substr") && arguments.size() == 2) arguments.push_back(tree_.constant(INT64_MAX));
    return arguments;
  }

  void rewrite(Node*& node, Context context, Access access) {
    if (node->is(NodeKind::Assign) && is_string_lvalue((*node)[0]) && context == Context::Void &&
        !(*node)[0].has(Node::Localized) && !may_write((*node)[1])) {
      NodeList arguments = lvalue_arguments((*node)[0]);
      arguments.push_back(node->children[1]);
      if (!yields_one(*arguments.back())) arguments.back() = wrap(NodeKind::Scalar, arguments.back());
      node = builtin(std::string((*node)[0].builtin->name) + "=", std::move(arguments));
    } else if (node->is(NodeKind::Assign) && (*node)[0].is_builtin("keys")) {  // Only a hint of the size to come.
      node = tree_.make(NodeKind::List, node->children);
    } else if (node->is_builtin("sprintf") && stores_a_count((*node)[0])) {
      node->builtin = find_builtin("sprintf%n");
    } else if (node->is_builtin("splice") && context == Context::List && access >= Access::Argument) {
      node->builtin = find_builtin("\\splice");
    } else if (context == Context::Void && rearranges_in_place(*node)) {
      if ((*node)[1].is(NodeKind::Sort)) node->flags |= Node::InPlace;
      else node = builtin("reverse=", {wrap(NodeKind::Reference, node->children[0])});
    } else if (access >= Access::Alias && is_string_lvalue(*node)) {
      node =
          wrap(NodeKind::Dereference, builtin("\\" + std::string(node->builtin->name), lvalue_arguments(*node)), '$');
    } else if (node->is(NodeKind::Reference) && (*node)[0].is(NodeKind::List) && (*node)[0].size() > 1) {
      node = node->children[0];
      for (Node*& item : node->children) item = wrap(NodeKind::Reference, item);
    } else if (node->is(NodeKind::Range) && (context == Context::Scalar || context == Context::Void)) {
      node->kind = NodeKind::FlipFlop;
      for (std::size_t side = 0; side < 2; ++side) {
        const Node& end = (*node)[side];
        if (!end.is(NodeKind::Constant) && !(end.is(NodeKind::Global) && end.has(Node::Folded))) continue;
        Node* line = tree_.make(NodeKind::Global);
        line->sigil = '$';
        line->value = Value::sharing(Tag::Glob, machine().glob("."));
        node->children[side] = tree_.make(NodeKind::Binary, {node->children[side], line});
        (*node)[side].operation = Overload::Equal;
      }
    } else if (node->is(NodeKind::RepeatList) && (context == Context::Scalar || context == Context::Void)) {
      node->kind = NodeKind::Binary;
      node->operation = Overload::Repeat;
    }
  }

  void visit_from(Node& node, std::size_t first, Context context, Access access = Access::Read) {
    for (std::size_t index = first; index < node.size(); ++index) visit(node.children[index], context, access);
  }

  // All but the last are void.
  void visit_sequence(Node& node, Context context, Access access) {
    for (Node*& child : node.children) {
      const bool is_last = &child == &node.children.back();
      visit(child, is_last ? context : Context::Void, is_last ? access : Access::Read);
    }
  }

  // `$x || OTHER` as `$x ? $x : OTHER`, whose branches can be passed as variables.
  Node* as_choice(const Node& logical) {
    Node *variable = logical.children[0], *other = logical.children[1], *test = tree_.clone(*variable);
    mark_logical_operand(*other, logical.kind);
    if (logical.is(NodeKind::And)) std::swap(variable, other);
    return tree_.make(NodeKind::Conditional,
                      {logical.is(NodeKind::DefinedOr) ? wrap(NodeKind::Defined, test) : test, variable, other});
  }

  // Boxes are costly. So a sub that is called by name is asked, each time, whether it only reads its arguments.
  void split_by_callee(Node*& argument, const Node& callee) {
    Node* only_reads = wrap(NodeKind::Exists, tree_.clone(callee));
    only_reads->flags = Node::Optional;
    Node* choice = tree_.make(NodeKind::Conditional, {only_reads, tree_.clone(*argument), argument});
    choice->context = yields_one(*argument) ? Context::Scalar : Context::List;
    choice->access = Access::Argument;
    visit(choice->children[0], Context::Scalar);
    visit(choice->children[1], Context::List);
    visit(choice->children[2], Context::List, Access::Argument);
    argument = choice;
  }

  void visit_arguments(Node& call, std::size_t first) {
    using enum NodeKind;
    const bool is_by_name = call.is(Call) && call[0].is(Global);
    for (Node*& argument : std::span(call.children).subspan(first)) {
      const Node& item = *argument;
      if (is_logical(item) && item[0].is_variable('$') && (item[0].is(Lexical) || item[0].is(Global)) &&
          !item[0].has(Node::Declares | Node::Localized))
        argument = as_choice(item);
      int allowance = 64;
      if (is_by_name && needs_boxes(item) && is_small(item, allowance)) split_by_callee(argument, call[0]);
      else visit(argument, Context::List, Access::Argument);
    }
  }

  // The left side is tested before it is handed on, so a variable there is boxed even as an argument.
  void visit_logical(Node& node) {
    const auto access_for = [&](Node& operand, Access access) {
      if (node.access < Access::Argument) return Access::Read;
      return node.access == Access::Argument && !gives_variables(operand) ? Access::Read : access;
    };
    mark_logical_operand(node[0], node.kind);
    if (node.access <= Access::Alias && node.access != Access::Vivify) mark_logical_operand(node[1], node.kind);
    visit(node.children[0], Context::Scalar,
          node[0].is_container() ? Access::Read : access_for(node[0], Access::Alias));
    visit(node.children[1], node.context,
          node.access == Access::Vivify ? Access::Vivify : access_for(node[1], node.access));
  }

  // The items of `sort` and `reverse`.
  void visit_rearranged(Node& node, std::size_t first) {
    const bool is_changed = node.is(NodeKind::Sort) && may_change_items(node[0]);
    const bool aliases = node.context == Context::List && (node.access >= Access::Alias || is_changed);
    node.flags |= is_changed ? Node::Optional : Node::Flag{};
    for (Node* item : std::span(node.children).subspan(first)) mark_as_existing(*item);
    visit_from(node, first, Context::List, aliases ? Access::Alias : Access::Read);
  }

  void visit_builtin(Node& node) {
    if (node.is_builtin("reverse")) return visit_rearranged(node, 0);
    const std::string_view codes = node.builtin->arguments;
    const std::size_t list = codes.find_first_of("@MT");
    const std::size_t scalars = list == std::string_view::npos ? node.size() : list - (codes.find(';') < list);
    // A sub that is passed a substr can assign to it.
    const bool passes_part = node.is_builtin("substr") && node.access == Access::Argument &&
                             (node[0].is_variable('$') || node[0].is(NodeKind::Element)) &&
                             !node[0].is(NodeKind::Capture);
    for (std::size_t index = 0; index < node.size(); ++index) {
      const bool is_place = index < scalars
                                ? index == 0 && passes_part
                                : node.builtin->name.starts_with("formline") || node.is_builtin("sprintf%n") ||
                                      node.is_builtin("tie") || node.is_builtin("open");
      visit(node.children[index], index < scalars ? Context::Scalar : Context::List,
            !is_place                         ? Access::Read
            : node[index].is_builtin("shift") ? Access::Alias
                                              : Access::Argument);
    }
  }

  void visit(Node*& link, Context context, Access access = Access::Read) {
    using enum NodeKind;
    check_stack_headroom();
    if (access == Access::Read) access = link->access;  // From mark_to_vivify.
    if (access == Access::Argument && context == Context::List && needs_boxes(*link)) {
      if (link->is_builtin("tied")) link = wrap(Dereference, builtin("\\tied", link->children), '$');
      else access = Access::Alias;
      mark_as_deferred(*link);
    }
    name_stale_captures(*link);
    rewrite(link, context, access);
    if (context == Context::List && yields_one(*link)) context = Context::Scalar;
    if (context == Context::Caller && !passes_context_on(*link)) {
      if (!yields_one(*link)) return split_by_want(link, access);
      context = Context::Scalar;
    }
    Node& node = *link;
    node.context = context;
    node.access = access;
    const auto child = [&](std::size_t index, Context inner, Access how = Access::Read) {
      const Node& operand = node[index];
      if (inner == Context::Scalar && operand.is(Slice) && operand.sigil == '%' && !node.is(Delete) && site_)
        warn_of_scalar_slice(*site_, operand);
      if (inner == Context::Scalar && operand.is(Sort) && site_)
        warn_at(*site_, Warning::Scalar, "Useless use of sort in scalar context");
      visit(node.children[index], inner, how);
    };
    // A block's result is a copy, unless an lvalue sub is returning it.
    const Access result_access = context == Context::Caller ? access : Access::Read;
    switch (node.kind) {
      case Dereference: {
        // `defined $$reference` creates the scalar too.
        const bool is_probed =
            node.has(Node::Optional) && node.sigil == '$' && (node[0].is(Lexical) || node[0].is(Element));
        const bool creates = (access != Access::Read || is_probed) && node.sigil != '&' && node.sigil != '*' &&
                             !node.has(Node::Localized) && (is_probed || !node.has(Node::Existing));
        // A block's result is a copy, so `@{ ...; $x }` becomes `@{ ${ ...; \$x } }`.
        if (Node* last = creates ? final_variable(node[0]) : nullptr) {
          last->children[0] = wrap(Reference, last->children[0]);
          node.children[0] = wrap(Dereference, node.children[0], '$');
        }
        const bool is_variable = can_vivify(node[0]);
        return child(0, Context::Scalar,
                     node.has(Node::Optional) && access != Access::Read ? Access::Modify
                     : creates && is_variable                           ? Access::Vivify
                                                                        : Access::Read);
      }
      case LastIndex: return child(0, Context::Scalar, Access::Vivify);
      case Element: child(0, Context::Scalar, Access::Vivify); return child(1, Context::Scalar);
      case Slice: child(0, Context::Scalar, Access::Vivify); return child(1, Context::List);
      case ListSlice:
        mark_as_existing(node[0]);
        child(0, Context::List,
              access >= Access::Alias && (passes_variables_on(node) || node[0].is(Call) || node[0].is(Method))
                  ? Access::Alias
                  : Access::Read);
        return child(1, Context::List);
      case AnonArray:
      case AnonHash: return visit_from(node, 0, Context::List);
      case List:
        return context == Context::List ? visit_from(node, 0, context, access) : visit_sequence(node, context, access);
      case Reference: return child(0, yields_one(node) ? Context::Scalar : Context::List, Access::Alias);
      case Scalar: return child(0, Context::Scalar, access == Access::Vivify ? Access::Read : access);
      case And:
      case Or:
      case DefinedOr: return visit_logical(node);
      case Conditional: child(0, Context::Scalar); return visit_from(node, 1, context, access);
      case RepeatList:
        child(0, Context::List, access >= Access::Alias ? access : Access::Read);
        return child(1, Context::Scalar);
      case Assign:
      case Modify:
      case LogicalAssign:
      case AliasAssign: child(0, Context::Scalar, Access::Modify); return child(1, Context::Scalar);
      case ListAssign: child(0, Context::List, Access::Modify); return child(1, Context::List);
      case Step:
      case Undefine: return visit_from(node, 0, Context::Scalar, Access::Modify);
      case Initialize:
        child(0, Context::Scalar);
        child(1, Context::Void);
        return child(2, context, access);
      case Call: child(0, Context::Scalar); return visit_arguments(node, 1);
      case Method:
        child(0, Context::Scalar);
        child(1, Context::Scalar, Access::Argument);
        return visit_arguments(node, 2);
      case Builtin: return visit_builtin(node);
      case Exists:
      case Delete:
        return child(0, context == Context::List ? context : Context::Scalar,
                     node[0].is_variable('&') ? Access::Read : Access::Modify);
      case Sort: child(0, Context::Scalar); return visit_rearranged(node, 1);
      case Map:
      case Grep: {
        child(0, node.is(Map) ? Context::List : Context::Scalar);
        Node topic{.kind = Global,
                   .sigil = '$',
                   .children = {},
                   .value = Value::sharing(Tag::Glob, *machine().topic),
                   .variable = nullptr};
        const bool aliases =
            may_write(node[0]) || writes_to(topic, node[0]) || (node.is(Grep) && access >= Access::Alias);
        node.flags |= aliases ? Node::Optional : Node::Flag{};
        for (std::size_t index = 1; index < node.size(); ++index) mark_to_vivify(node[index]);
        return visit_from(node, 1, Context::List, aliases ? Access::Alias : Access::Read);
      }
      case Match:
      case Substitute:
      case Transliterate: {
        const bool changes = !node.is(Match) && !node.has(Node::ReturnsCopy | Node::Optional);
        child(0, Context::Scalar, changes ? Access::Modify : uses_position(node) ? Access::Alias : Access::Read);
        return visit_from(node, 1, Context::Scalar);
      }
      case Statement: {
        const Site* outer = std::exchange(site_, node.site);
        child(0, context, result_access);
        site_ = outer;
        return;
      }
      case Block: return visit_sequence(node, context, result_access);
      case Loop:
        child(0, Context::Scalar);
        child(1, node.has(Node::Once) && node[2].is(Nothing) ? context : Context::Void, result_access);
        return child(2, Context::Void);
      case Foreach:
        child(0, Context::List, Access::Modify);
        visit_from(node, 2, Context::Void);
        return child(1, Context::List, Access::Alias);
      case Given: {
        child(0, Context::Scalar,
              node[0].is_variable('$') || node[0].is(Element) || node[0].is(Assign) ? Access::Alias : Access::Read);
        const Context outer = std::exchange(given_context_, context);
        child(1, context);
        given_context_ = outer;
        return;
      }
      case When: child(0, Context::Scalar); return child(1, given_context_);
      case Eval: {
        const Context outer = std::exchange(return_context_, context);
        child(0, context);
        return_context_ = outer;
        return;
      }
      case Try:
        child(0, context, result_access);
        child(1, Context::Scalar, Access::Modify);
        return child(2, context, result_access);
      case Return: return child(0, return_context_, return_context_ == Context::Caller ? return_access_ : Access::Read);
      default: return visit_from(node, 0, Context::Scalar);
    }
  }

  SubTree& tree_;
  const Access return_access_;
  const Site* site_ = nullptr;
  Context return_context_ = Context::Caller;  // Inside `eval { }`, `return` leaves the eval.
  Context given_context_ = Context::Void;     // A `when` gives its value to the `given`.
};

}  // namespace

void propagate_context(SubTree& tree) { Propagation(tree).run(); }

}  // namespace skein
