// Each node stands for the operators that perl checks against the mask as it compiles such code. It does not check all:
// those that it makes out of others, such as gvsv, enterloop and nextstate, are no more subject to the mask here.
#include "vm/compiler/operation_mask.hpp"

#include <algorithm>
#include <vector>

#include "vm/bytecode/operation_names.hpp"
#include "vm/compiler/perl_operations.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/code.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/tree.hpp"

namespace skein {
namespace {

struct MaskInForce : Object {
  std::string bits;
};

std::string_view dereference_for(char sigil) {
  return sigil == '$' ? "rv2sv" : sigil == '@' ? "rv2av" : sigil == '%' ? "rv2hv" : sigil == '&' ? "rv2cv" : "rv2gv";
}

// The parser gives a reference to builtins such as `push` and `close`, where perl has none.
bool only_passes_variable(const Node& parent, const Node& child) {
  return child.is(NodeKind::Reference) && parent.is(NodeKind::Builtin) &&
         parent.builtin->arguments.find_first_of("LACVM*NB") != std::string_view::npos;
}

class MaskCheck {
 public:
  explicit MaskCheck(const std::string& mask) : mask_(mask) {}

  void check(const SubTree& tree) {
    site_ = &tree.start;
    need(tree.role == SubTree::Role::TopLevel ? (tree.is_program ? "enter leave" : "leaveeval")
         : tree.is_lvalue                     ? "leavesublv"
                                              : "leavesub");
    // Operands come before their operator, as when perl builds them. Generated code is too deep for recursion.
    std::vector<Visit> path{{tree.root, site_}};
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.node->is(NodeKind::Statement)) visit.site = visit.node->site;
      site_ = visit.site;
      if (visit.next_child < visit.node->size()) {
        const Node* child = visit.node->children[visit.next_child++];
        path.push_back({child, site_});
      } else {
        const Node& node = *visit.node;
        path.pop_back();
        if (path.empty() || !only_passes_variable(*path.back().node, node)) check(node);
        else if (node[0].is_variable('*')) need("gv");
      }
    }
  }

 private:
  struct Visit {
    const Node* node;
    const Site* site;
    std::size_t next_child = 0;
  };

  [[noreturn]] void refuse(const std::string& message) const {
    fail(message + " at " + site_->file->to_utf8() + " line " + std::to_string(std::max(site_->line, 1U)) + ".\n");
  }

  void need(std::optional<std::size_t> position, std::string_view shown) const {
    if (!position) refuse("Can't check '" + std::string(shown) + "' against the operation mask");
    if (mask_[*position / 8] >> *position % 8 & 1)
      refuse("'" + std::string(perl_operations()[*position].description) + "' trapped by operation mask");
  }
  void need_described(std::string_view description) const { need(operation_described(description), description); }
  // Any number of names, with spaces between.
  void need(std::string_view names) const {
    for (std::size_t start = 0, end = 0; start < names.size(); start = end + 1) {
      end = std::min(names.find(' ', start), names.size());
      need(operation_named(names.substr(start, end - start)), names.substr(start, end - start));
    }
  }

  void check_operator(const Node& node) const {
    if (node.variant == Variant::Numeric || node.variant == Variant::NumericInteger)
      return need_described("numeric " + std::string(operation_name(node.operation)));
    need_described(operation_name(node.operation));
    if (node.variant == Variant::Integer) need_described(integer_operation_name(node.operation));
  }

  void check_builtin(const Node& node) const {
    const std::string_view name = node.builtin->name;
    if (name == "-X") return need_described("-" + to_utf8(node[0].value));
    if (node.builtin->arguments.find_first_of("@TM") != std::string_view::npos) need("pushmark");
    need_described(name == "formline~~" ? "formline" : builtin_description(name));
  }

  // Perl has operators for the functions of `builtin`. A dynamic variable is a way to look at the callers.
  void check_known_sub(const Code& code) const {
    if (!code.package || !code.name) return;
    if (code.package == machine().builtins && code.name->view() == "$*") need("caller");
    if (code.package->name->view() == "builtin" && operation_named(code.name->view())) need(code.name->view());
  }

  void check_method(const Node& node) const {
    need("pushmark entersub");
    if (!node[0].is(NodeKind::Constant) || !node[0].value.is_string()) return need("method");
    const std::string_view name = node[0].value.as_string().view();
    need(name.starts_with("SUPER::")           ? "method_super"
         : name.find("::SUPER::") != name.npos ? "method_redir_super"
         : name.find("::") != name.npos        ? "method_redir"
                                               : "method_named");
  }

  // There is no default, so that a new kind of node cannot go unchecked.
  void check(const Node& node) const {
    using enum NodeKind;
    const bool of_hash = node.size() > 0 && node[0].sigil == '%';
    switch (node.kind) {
      case Nothing: return;
      case Constant:
        if (node.value.is(Tag::CodeRef)) check_known_sub(node.value.as<Code>());
        return node.value.is(Tag::Regex) ? void() : need("const");
      case Lexical: return need(node.sigil == '&' ? "padcv" : "padany");
      case Global:
        if (const Code* code = node.value.as<Glob>().code(); code && node.sigil == '&') check_known_sub(*code);
        [[fallthrough]];
      case Dereference: return need(dereference_for(node.sigil));
      case Arguments: return need("rv2av");
      case Capture: return need("rv2sv");
      case LastIndex: return need("av2arylen");
      case Element:
        return need(of_hash                                            ? "helem multideref"
                    : node[1].is(Constant) && !node[0].is(Dereference) ? "aelem"
                                                                       : "aelem multideref");
      case Slice: return need(node.sigil == '%' ? (of_hash ? "kvhslice" : "kvaslice") : of_hash ? "hslice" : "aslice");
      case ListSlice: return need("lslice");
      case GlobSlot: return need("gelem");
      case List: return need(node.size() == 0 ? "stub" : node.size() > 1 ? "pushmark list" : "");
      case AnonArray: return need("pushmark anonlist");
      case AnonHash: return need("pushmark anonhash");
      case Closure: return need("anoncode refgen");
      case CurrentSub: return need("runcv");
      case Reference: return need("refgen");
      case Scalar: return need("scalar");
      case Interpolation: return need(node.size() > 1 ? "concat" : "stringify");
      case Binary:
      case Unary:
      case Modify: return check_operator(node);
      case Chain: return need("cmpchain_and cmpchain_dup null");
      case Isa: return need("isa");
      case And: return need("and null");
      case Or: return need("or null");
      case DefinedOr: return need("dor null");
      case Xor: return need("xor");
      case Conditional: return need(node[2].is(Block) ? "cond_expr null enter" : "cond_expr null");
      case Range:
      case FlipFlop: return need("flip flop null");
      case RepeatList: return need("repeat");
      case Assign: return need("sassign");
      case ListAssign: return need("aassign");
      case AliasAssign: return need(node[0].sigil == '&' && node[0].is(Lexical) ? "introcv clonecv" : "refassign");
      case LogicalAssign: need("sassign null"); [[fallthrough]];
      case Step: return need_described(describe(node));
      case Initialize: return need("once cond_expr null");
      case Call: return need("pushmark entersub");
      case Method: return check_method(node);
      case Builtin: return check_builtin(node);
      case Defined: return need("defined");
      case Exists: return need("exists");
      case Delete: return need("delete");
      case Undefine: return need("undef");
      case Sort: return need("sort");
      case Map: return need("mapstart null");
      case Grep: return need("grepstart null");
      case Signature: return need("argcheck argelem");
      case Pattern: return need("regcreset regcomp");
      case BindFields:
      case CodeBlock: return;
      case QuoteRegex: return need("qr");
      case Match: return need("match");
      case Substitute: return need(node[2].is(Constant) ? "subst" : "subst substcont");
      case Transliterate: return need(node.has(Node::ReturnsCopy) ? "transr" : "trans");
      case Split: return need("match split");
      case Statement: return need("lineseq");
      case Block: return;
      case Loop:
        return need(node.has(Node::Once)       ? "leaveloop"
                    : node.has(Node::Modifier) ? "and null unstack"
                                               : "and null unstack leaveloop");
      case Foreach: return need("enteriter iter and null unstack leaveloop");
      case Given: return need("entergiven leavegiven");
      case When: return need("enterwhen leavewhen");
      case Eval: return need("entertry");
      case Try: return need("entertrycatch poptry catch leavetrycatch");
      case Defer: return need("pushdefer");
      case EvalString: return need("entereval");
      case Require: return need("require");
      case DoFile: return need("dofile");
      case Return: return need("return");
      case Jump: return need(jump_name(static_cast<PendingUnwind::Reason>(node.value.as_int())));
    }
  }

  const std::string& mask_;
  const Site* site_ = nullptr;
};

}  // namespace

std::string& operation_mask() { return machine().state<MaskInForce>().bits; }

void enforce_operation_mask(const SubTree& tree) {
  if (const std::string& mask = operation_mask(); !mask.empty()) MaskCheck(mask).check(tree);
}

}  // namespace skein
