#include "vm/bytecode/verifier.hpp"

#include <algorithm>

#include "vm/object/class.hpp"

namespace skein {
namespace {

using Constant = Outline::Constant;

constexpr std::uint32_t most_slots = 1 << 24;

struct Fault {
  std::string_view what;
};

void require(bool holds, std::string_view fault) {
  if (!holds) throw Fault{fault};
}

class Verifier {
 public:
  explicit Verifier(const Outline& body) : body_(body) {}

  void run() const {
    require(body_.variable_count < body_.slot_count && body_.slot_count <= most_slots,
            "a sub has a bad count of slots");
    for (const std::uint32_t region : body_.site_regions)
      require(region < body_.regions.size(), "a statement is in no region");
    for (std::uint32_t index = 0; index < body_.regions.size(); ++index) check_region(index);
    for (const Outline::Landing& label : body_.labels) check_landing(label);
    for (const Operand operand : body_.operand_lists) check_operand(operand);
    for (const Op& op : body_.ops) check_op(op);
    require(!body_.ops.empty() && info_of(body_.ops.back().code).has(Effect::Stops), "a sub runs off its end");
  }

 private:
  void check_region(std::uint32_t index) const {
    const Region& region = body_.regions[index];
    require(index == 0 ? region.parent == Region::none && region.depth == 0
                       : region.parent < index && region.depth == body_.regions[region.parent].depth + 1,
            "the regions do not nest");
    require(region.role <= Region::Role::When && region.site < body_.site_regions.size(),
            "a region has a bad role or site");
    require(region.first_slot <= region.end_slot && region.end_slot <= body_.variable_count &&
                (region.match_slot == Region::none || is_hidden_slot(region.match_slot)),
            "a region has a slot that is out of range");
    for (const std::uint32_t op : {region.last, region.next, region.redo})
      check_landing({op, region.first_temporary, region.mark});
  }

  void check_landing(const Outline::Landing& landing) const {
    require(landing.op < body_.ops.size() && landing.first_temporary <= body_.slot_count, "a landing is out of range");
    check_temporary_or(landing.mark, Constant::Zero);
  }

  void check_op(const Op& op) const {
    require(static_cast<std::size_t>(op.code) < op_count && static_cast<std::size_t>(op.operation) < overload_count &&
                op.variant <= Variant::NumericInteger,
            "an op is unknown");
    require(op.site < body_.site_regions.size(), "an op has no statement");
    const OpInfo& info = info_of(op.code);
    require(!op.has(~info.flags), "an op has a flag that it does not take");
    require(!op.has(Op::NoHandle) || op.has(Op::InScratch) || op.c > 0, "an op has no arguments");
    for (std::size_t position = 0; position < info.roles.size(); ++position)
      check_role(op, info.roles[position], op.operands()[position]);
  }

  void check_role(const Op& op, Role role, Operand operand) const {
    switch (role) {
      case Role::_: return;
      case Role::Number:
      case Role::Declared: return require(operand >= 0, "a count is negative");
      case Role::Jump: {
        const std::int64_t target = &op - body_.ops.data() + operand;
        return require(target >= 0 && target < std::ssize(body_.ops), "a jump is out of range");
      }
      case Role::Reason:
        return require(operand >= static_cast<Operand>(UnwindReason::Next) &&
                           operand <= static_cast<Operand>(UnwindReason::Continue),
                       "a jump is of no known kind");
      case Role::Pieces:
        return require(operand >= 0 && op.c > 0 && std::size_t{0} + operand + op.c <= body_.operand_lists.size(),
                       "a list of operands is out of range");

      case Role::Out:
      case Role::Bound:
        check_operand(operand);
        return require(space_of(operand) != Space::Constant, "a constant is written to");
      case Role::Slots:
        require(op.d > 0 || !op.sigil || op.sigil == '$', "a list is assigned to nothing");
        require(op.sigil || op.code == OpCode::clear, "a variable has no sigil");
        return check_slots(operand, op.d);
      case Role::TwoSlots: return check_slots(operand, 2);
      case Role::LoopState: check_temporary(operand); return check_slots(operand, 3);
      case Role::FourSlots: return check_slots(operand, 4);
      case Role::FullRun: require(op.has(Op::InScratch) || op.c > 0, "an op has no arguments"); [[fallthrough]];
      case Role::Run:
        return op.has(Op::InScratch) ? check_temporary_or(operand, Constant::Zero) : check_slots(operand, op.c);

      case Role::In:
      case Role::InOut: return check_operand(operand);
      case Role::Mark: return check_temporary_or(operand, Constant::Zero);
      case Role::Temporary: return check_temporary(operand);
      case Role::MaybeMatch: return check_temporary_or(operand, Constant::Undef);
      case Role::Glob: return check_temporary_or(operand, Constant::Glob);
      case Role::Pattern: return check_temporary_or(operand, Constant::Pattern);
      case Role::MaybePattern:
        return check_temporary_or(operand, is(operand, Constant::Undef) ? Constant::Undef : Constant::Pattern);
      case Role::Key:
        check_operand(operand);
        if (space_of(operand) == Space::Constant && (op.has(Op::OfHash) || op.code == OpCode::hash_store))
          check_constants(operand_after(operand), {Constant::Zero});
        return;

      case Role::Field: return check_constants(operand, {Constant::String, Constant::Zero});
      case Role::Name: return check_constants(operand, {Constant::String});
      case Role::Sub: return check_constants(operand, {Constant::Sub});
      case Role::Builtin: return check_constants(operand, {Constant::Builtin});
      case Role::CharacterMap: return check_constants(operand, {Constant::Map});
      case Role::Class: return check_constants(operand, {Constant::Class});
      case Role::Limits: return check_constants(operand, {Constant::Limits});
      case Role::Method: return check_constants(operand, {Constant::String, Constant::Undef});
      case Role::SuperMethod: return check_constants(operand, {Constant::String, Constant::Undef, Constant::String});
      case Role::Modifiers:
        return check_constants(operand,
                               {is(operand, Constant::Zero) ? Constant::Zero : Constant::Integer, Constant::Undef});
      case Role::Cache: return check_constants(operand, {Constant::Undef});
    }
  }

  void check_operand(Operand operand) const {
    const std::array<std::size_t, 8> sizes{body_.slot_count, body_.constants.size(), body_.capture_count, 1,
                                           body_.field_count};
    require(operand >= 0 && operand == operand_at(space_of(operand), index_of(operand)) &&
                index_of(operand) < sizes[static_cast<std::size_t>(space_of(operand))],
            "an operand is out of range");
  }

  void check_slots(Operand first, Operand count) const {
    require(first >= 0 && first == operand_at(Space::Slot, index_of(first)) && count >= 0 &&
                std::uint64_t{index_of(first)} + count <= body_.slot_count,
            "a run of slots is out of range");
  }

  bool is_hidden_slot(std::uint32_t index) const { return index > body_.variable_count && index < body_.slot_count; }

  // Only the compiler's own slots hold globs, patterns, marks and the like without a box round them.
  void check_temporary(Operand operand) const {
    check_operand(operand);
    require(space_of(operand) == Space::Slot && is_hidden_slot(index_of(operand)), "an operand is of the wrong kind");
  }

  bool is(Operand operand, Constant kind) const {
    check_operand(operand);
    return space_of(operand) == Space::Constant && body_.constants[index_of(operand)] == kind;
  }

  void check_temporary_or(Operand operand, Constant kind) const {
    if (!is(operand, kind)) check_temporary(operand);
  }

  void check_constants(Operand first, std::initializer_list<Constant> kinds) const {
    for (const Constant kind : kinds)
      require(is(std::exchange(first, operand_after(first)), kind), "a constant is of the wrong kind");
  }

  const Outline& body_;
};

Constant kind_of(const Value& value) {
  switch (value.tag()) {
    case Tag::Undef: return Constant::Undef;
    case Tag::Int: return value.as_int() == 0 ? Constant::Zero : Constant::Integer;
    case Tag::Str:
    case Tag::NumericStr: return Constant::String;
    case Tag::Glob:
    case Tag::GlobRef: return Constant::Glob;
    case Tag::Regex: return Constant::Pattern;
    case Tag::Object: return value.object_if<Class>() ? Constant::Class : Constant::Map;
    case Tag::ArrayRef: return Constant::Limits;
    case Tag::CodeRef: {
      const Ref<Routine>& routine = value.as<Code>().routine;
      return routine && routine->form == Routine::Form::Native ? Constant::Builtin : Constant::Sub;
    }
    default: return Constant::Other;
  }
}

}  // namespace

Outline outline_of(const Body& fresh) {
  Outline outline{fresh.ops,          fresh.operand_lists,   fresh.slot_count,
                  fresh.slots.size(), fresh.captures.size(), fresh.fields.size()};
  std::ranges::transform(fresh.constants, std::back_inserter(outline.constants), kind_of);
  for (const Site& site : fresh.sites) outline.site_regions.push_back(site.region);
  outline.regions = fresh.regions;
  for (const Body::Label& label : fresh.labels) outline.labels.push_back({label.op, label.first_temporary, label.mark});
  return outline;
}

std::string_view find_fault(const Outline& body) {
  try {
    Verifier(body).run();
    return {};
  } catch (const Fault& fault) {
    return fault.what;
  }
}

}  // namespace skein
