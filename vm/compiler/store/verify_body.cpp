// Checks that every count, operand, jump and index of a stored body is in range, and that each constant is of the type
// that its op takes on trust. It does not follow values through the slots.
//
// The letters of the op table cover most ops. One whose handler assumes more has a case in `check_assumptions`.
#include "vm/compiler/store/verify_body.hpp"

#include <algorithm>
#include <array>

#include "vm/exec/thread_state.hpp"

namespace skein::skc {
namespace {

constexpr std::size_t op_count =
    std::initializer_list<OpCode>{
#define OP(name, operands, dispatch, description) OpCode::name,
#include "vm/exec/op_table.def"
#undef OP
    }
        .size();

constexpr std::uint32_t most_slots = 1 << 24;

class BodyVerifier {
 public:
  BodyVerifier(const Entries& entries, const CompiledBody& body) : entries_(entries), body_(body) {}

  void run() const {
    require(body_.arguments <= Body::Arguments::Array && body_.role <= Body::Role::Eval, "a sub is of no known kind");
    require(body_.slots.size() < body_.slot_count && body_.slot_count <= most_slots, "a sub has a bad count of slots");
    check_variables(body_.slots, Variable::Storage::Slot);
    check_variables(body_.captures, Variable::Storage::Capture);
    for (const std::uint32_t index : body_.unnamed_captures)
      require(index < body_.captures.size(), "a variable is out of place");
    for (const Setting& site : body_.sites) require(site.region < body_.regions.size(), "a statement is in no region");
    for (std::uint32_t index = 0; index < body_.regions.size(); ++index) check_region(index);
    for (const CompiledBody::Label& label : body_.labels) check_landing(label.op, label.first_temporary, label.mark);
    for (const Operand operand : body_.operand_lists) check_operand(operand);
    for (const Op& op : body_.ops) check_op(op);
    using enum OpCode;
    constexpr OpCode endings[] = {jump, return_value, return_list, die, jump_out};
    require(!body_.ops.empty() && std::ranges::count(endings, body_.ops.back().code) > 0, "a sub runs off its end");
  }

 private:
  void check_variables(const std::vector<Link<Lexical>>& variables, Variable::Storage storage) const {
    for (std::size_t index = 0; index < variables.size(); ++index)
      require(entries_[variables[index]].index == index && entries_[variables[index]].storage == storage,
              "a variable is out of place");
  }

  void check_region(std::uint32_t index) const {
    const Region& region = body_.regions[index].region;
    require(index == 0 ? region.parent == Region::none && region.depth == 0
                       : region.parent < index && region.depth == body_.regions[region.parent].region.depth + 1,
            "the regions do not nest");
    require(region.role <= Region::Role::When && region.site < body_.sites.size(), "a region has a bad role or site");
    require(region.first_slot <= region.end_slot && region.end_slot <= body_.slots.size() &&
                (region.match_slot == Region::none || is_hidden_slot(region.match_slot)),
            "a region has a slot that is out of range");
    for (const std::uint32_t op : {region.last, region.next, region.redo})
      check_landing(op, region.first_temporary, region.mark);
  }

  void check_landing(std::uint32_t op, std::uint32_t first_temporary, Operand mark) const {
    require(op < body_.ops.size() && first_temporary <= body_.slot_count, "a landing is out of range");
    check_mark(mark);
  }

  bool is_hidden_slot(std::uint32_t index) const { return index > body_.slots.size() && index < body_.slot_count; }

  void check_operand(Operand operand) const {
    const std::array<std::size_t, 4> sizes{body_.slot_count, body_.constants.size(), body_.captures.size(), 1};
    require(operand >= 0 && operand == operand_at(space_of(operand), index_of(operand)) &&
                index_of(operand) < sizes[static_cast<std::size_t>(space_of(operand))],
            "an operand is out of range");
  }

  void check_slots(Operand first, Operand count) const {
    require(first >= 0 && first == operand_at(Space::Slot, index_of(first)) && count >= 0 &&
                std::uint64_t{index_of(first)} + count <= body_.slot_count,
            "a run of slots is out of range");
  }

  // Only the compiler's own slots hold globs, patterns, marks and the like without a box round them.
  void check_temporary(Operand operand) const {
    require(space_of(operand) == Space::Slot && is_hidden_slot(index_of(operand)), "an operand is of the wrong kind");
  }

  template <class Kind>
  const Kind* constant(Operand operand) const {
    const bool is_constant = space_of(operand) == Space::Constant && index_of(operand) < body_.constants.size();
    return is_constant ? entries_.find<Kind>(body_.constants[index_of(operand)].number) : nullptr;
  }
  bool is_constant(Operand operand, Tag tag) const {
    const Number* number = constant<Number>(operand);
    return number && number->tag == tag;
  }
  static Operand after(Operand operand) { return operand_at(space_of(operand), index_of(operand) + 1); }

  template <class... Kinds>
  void check_constant(Operand operand) const {
    require((constant<Kinds>(operand) || ...), "a constant is of the wrong kind");
  }
  template <class... Kinds>
  void check_constant_or_temporary(Operand operand) const {
    if (!(constant<Kinds>(operand) || ...)) check_temporary(operand);
  }
  void check_undef_or_temporary(Operand operand) const {
    if (!is_constant(operand, Tag::Undef)) check_temporary(operand);
  }
  void check_mark(Operand mark) const {
    check_operand(mark);
    if (!is_constant(mark, Tag::Int) || constant<Number>(mark)->bits != 0) check_temporary(mark);
  }

  void check_op(const Op& op) const {
    require(static_cast<std::size_t>(op.code) < op_count && static_cast<std::size_t>(op.operation) < overload_count &&
                op.variant <= Variant::NumericInteger,
            "an op is unknown");
    require(op.site < body_.sites.size(), "an op has no statement");
    const std::string_view roles = info_of(op.code).operands;
    const std::array operands{op.a, op.b, op.c, op.d};
    for (std::size_t position = 0; position < operands.size(); ++position) {
      const Operand operand = operands[position];
      const char role = position > 0 && roles[position - 1] == '*' ? 'n' : roles[position];
      const std::int64_t target = &op - body_.ops.data() + operand;
      if (role == 'n') require(operand >= 0, "a count is negative");
      else if (role == 'j') require(target >= 0 && target < std::ssize(body_.ops), "a jump is out of range");
      else if (role == '*') op.has(Op::InScratch) ? check_mark(operand) : check_slots(operand, operands[position + 1]);
      else check_operand(operand);
      if (role == 'w' || role == 'b') require(space_of(operand) != Space::Constant, "a constant is written to");
    }
    check_assumptions(op);
  }

  void check_assumptions(const Op& op) const {
    using enum OpCode;
    switch (op.code) {
      case clear: return check_slots(op.a, op.b);
      case unpack:
      case unpack_arguments: return check_unpacking(op);
      case element_place: return check_slots(op.d, op.has(Op::Alternate) ? 4 : 2);
      case element_path: return check_element_path(op);
      case begin_items:
        if (op.has(Op::InScratch)) check_mark(op.b);
        [[fallthrough]];
      case begin_range: return check_slots(op.a, 3);
      case iterate: check_temporary(op.b); return check_slots(op.b, 3);
      case concat:
        return require(op.c > 0 && std::size_t{0} + op.b + op.c <= body_.operand_lists.size(),
                       "a list of operands is out of range");
      case jump_out:
        return require(op.c >= static_cast<Operand>(PendingUnwind::Reason::Next) &&
                           op.c <= static_cast<Operand>(PendingUnwind::Reason::Continue),
                       "a jump is of no known kind");

      case list_slice:
      case assign_list: check_mark(op.c); return check_mark(op.b);
      case sort:
        if (op.has(Op::Alternate) && op.operation == Overload::Fallback) check_temporary(op.d);
        [[fallthrough]];
      case slice:
      case drop:
      case hold:
      case last_item:
      case reference_items:
      case repeat_list:
      case return_list: return check_mark(op.b);

      case global:
      case global_variable:
      case glob_value:
      case glob_slot:
      case assign_glob:
      case local_variable:
      case bind_global: return check_constant_or_temporary<Symbol, SymbolReference, LateConstant>(op.b);
      case undefine: return check_constant_or_temporary<Symbol, SymbolReference, Sub, ForeignSub>(op.b);
      case dereference: return op.has(Op::Alternate) ? check_constant<Characters>(op.c) : void();
      case hash_field: return check_constant<Characters>(op.c);

      case closure: return check_closure(op);
      case code_block:
      case defer:
      case run_unit:
      case finish_require: return check_temporary(op.b);
      case check_signature: return check_constant<SignatureLimits>(op.c);
      case call_builtin:
        if (op.has(Op::Alternate)) check_has_item(op);
        return check_constant<BuiltinName>(op.d);
      case call_method:
        if (op.has(Op::Alternate)) check_constant<Characters>(after(op.d));
        [[fallthrough]];
      case join: return check_has_item(op);
      case substring:
        require(op.hint < body_.constants.size(), "a constant is out of range");
        return check_constant<BuiltinName>(operand_at(Space::Constant, op.hint));

      case pattern: return check_pattern(op);
      case quote_regex: return check_constant_or_temporary<PatternText>(op.b);
      case match:
      case substitute:
      case begin_substitution: check_temporary(op.d); return check_constant_or_temporary<PatternText>(op.c);
      case next_substitution: check_temporary(op.d); return check_temporary(op.b);
      case finish_substitution: return check_temporary(op.c);
      case capture: return check_undef_or_temporary(op.b);
      case split: return constant<PatternText>(op.c) ? void() : check_undef_or_temporary(op.c);
      case transliterate: return check_constant<CharacterMap>(op.c);
      default: return;
    }
  }

  static void check_has_item(const Op& op) { require(op.has(Op::InScratch) || op.c > 0, "an op has no arguments"); }

  // Its handler may do the work of the next op too.
  void check_element_path(const Op& op) const {
    constexpr OpCode reads[] = {OpCode::array_element, OpCode::hash_field, OpCode::hash_element};
    require(&op != &body_.ops.back() && std::ranges::count(reads, (&op)[1].code) > 0, "a path leads to no element");
  }

  void check_unpacking(const Op& op) const {
    require(op.d > 0 || op.sigil == '$', "a list is assigned to nothing");
    check_slots(op.a, op.d);
  }

  void check_pattern(const Op& op) const {
    if (op.has(Op::Alternate)) check_has_item(op);
    require(is_constant(op.d, Tag::Undef) && is_constant(after(op.d), Tag::Int) &&
                are_pattern_flags(constant<Number>(after(op.d))->bits),
            "a pattern has unknown flags");
  }

  // What the inner sub captures has to be in this one.
  void check_closure(const Op& op) const {
    check_constant<Sub>(op.b);
    const CompiledBody* inner = body_of(entries_, *constant<Sub>(op.b));
    if (!inner) return;
    for (const Link<Lexical>& capture : inner->captures) {
      const EntryNumber number = entries_[capture].source.number;
      const Lexical* source = entries_.find<Lexical>(number);
      const bool is_slot = source && source->storage == Variable::Storage::Slot;
      const std::vector<Link<Lexical>>& own = is_slot ? body_.slots : body_.captures;
      require(!source || (source->index < own.size() && own[source->index].number == number),
              "a closure captures a variable that is not there");
      require(is_slot || !op.has(Op::Alternate), "a constant sub has no variable");
    }
  }

  const Entries& entries_;
  const CompiledBody& body_;
};

}  // namespace

bool are_pattern_flags(std::uint64_t bits) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(PatternFlags)>>(bits);
  static_assert(offsetof(PatternFlags, charset) == sizeof(PatternFlags) - 1);
  return std::all_of(bytes.begin(), bytes.end() - 1, [](std::uint8_t flag) { return flag <= 1; }) &&
         bytes.back() <= static_cast<std::uint8_t>(PatternFlags::Charset::Locale);
}

const CompiledBody* body_of(const Entries& entries, const Sub& sub) {
  return entries.find<CompiledBody>(sub.routine.number);
}

void verify_body(const Entries& entries, const CompiledBody& body) { BodyVerifier(entries, body).run(); }

}  // namespace skein::skc
