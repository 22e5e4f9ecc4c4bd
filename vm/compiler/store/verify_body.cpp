// The verifier of vm/bytecode checks the ops. What is left here is how a body fits the other entries.
#include "vm/compiler/store/verify_body.hpp"

#include <algorithm>
#include <array>

#include "vm/bytecode/verifier.hpp"

namespace skein::skc {
namespace {

using Constant = Outline::Constant;

Constant kind_of(const Entries& entries, EntryNumber number) {
  if (const auto* plain = entries.find<Number>(number); plain && plain->tag == Tag::Int)
    return plain->bits == 0 ? Constant::Zero : Constant::Integer;
  if (const auto* plain = entries.find<Number>(number); plain && plain->tag == Tag::Undef) return Constant::Undef;
  if (entries.find<Symbol>(number) || entries.find<SymbolReference>(number) || entries.find<LateConstant>(number))
    return Constant::Glob;
  return entries.find<Characters>(number)        ? Constant::String
         : entries.find<Sub>(number)             ? Constant::Sub
         : entries.find<BuiltinName>(number)     ? Constant::Builtin
         : entries.find<PatternText>(number)     ? Constant::Pattern
         : entries.find<CharacterMap>(number)    ? Constant::Map
         : entries.find<SignatureLimits>(number) ? Constant::Limits
                                                 : Constant::Other;
}

Outline outline_of(const Entries& entries, const CompiledBody& body) {
  Outline outline{body.ops, body.operand_lists, body.slot_count, body.slots.size(), body.captures.size()};
  for (const ValueLink& constant : body.constants) outline.constants.push_back(kind_of(entries, constant.number));
  for (const Setting& site : body.sites) outline.site_regions.push_back(site.region);
  for (const CompiledBody::LabelledRegion& labelled : body.regions) outline.regions.push_back(labelled.region);
  for (const CompiledBody::Label& label : body.labels)
    outline.labels.push_back({label.op, label.first_temporary, label.mark});
  return outline;
}

void check_variables(const Entries& entries, const std::vector<Link<Lexical>>& variables, Variable::Storage storage) {
  for (std::size_t index = 0; index < variables.size(); ++index)
    require(entries[variables[index]].index == index && entries[variables[index]].storage == storage,
            "a variable is out of place");
}

// What the inner sub captures has to be in the outer one.
void check_closure(const Entries& entries, const CompiledBody& outer, const Op& op) {
  const CompiledBody* inner = body_of(entries, *entries.find<Sub>(outer.constants[index_of(op.b)].number));
  if (!inner) return;
  for (const Link<Lexical>& capture : inner->captures) {
    const EntryNumber number = entries[capture].source.number;
    const Lexical* source = entries.find<Lexical>(number);
    const bool is_slot = source && source->storage == Variable::Storage::Slot;
    const std::vector<Link<Lexical>>& own = is_slot ? outer.slots : outer.captures;
    require(!source || (source->index < own.size() && own[source->index].number == number),
            "a closure captures a variable that is not there");
    require(is_slot || op.code != OpCode::constant_closure, "a constant sub has no variable");
  }
}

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

void verify_body(const Entries& entries, const CompiledBody& body) {
  require(body.arguments <= Body::Arguments::Array && body.role <= Body::Role::Eval, "a sub is of no known kind");
  check_variables(entries, body.slots, Variable::Storage::Slot);
  check_variables(entries, body.captures, Variable::Storage::Capture);
  for (const std::uint32_t index : body.unnamed_captures)
    require(index < body.captures.size(), "a variable is out of place");
  if (const std::string_view fault = find_fault(outline_of(entries, body)); !fault.empty()) reject_as_damaged(fault);
  for (const Op& op : body.ops) {
    const std::array<Role, 4>& roles = info_of(op.code).roles;
    if (roles[1] == Role::Sub) check_closure(entries, body, op);
    if (roles[3] == Role::Modifiers)
      require(are_pattern_flags(entries.find<Number>(body.constants[index_of(op.d)].number)->bits),
              "a pattern has unknown flags");
  }
}

}  // namespace skein::skc
