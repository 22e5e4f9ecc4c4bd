#include "vm/compiler/emitter.hpp"

#include <algorithm>

#include "vm/base/merge_sort.hpp"

namespace skein {

Ref<Body> emit(SubTree& tree, Body::Arguments arguments) { return Emitter(tree, arguments).finish(); }

Emitter::Emitter(SubTree& tree, Body::Arguments arguments)
    : tree_(tree),
      body_(make<Body>()),
      site_(&tree.start),
      first_temporary_(tree.slot_count + 1 + tree.match_count),
      top_(first_temporary_) {
  body_->arguments = arguments;
  body_->is_lvalue = tree.is_lvalue;
  if (tree.role == SubTree::Role::TopLevel)
    body_->role = tree.is_program ? Body::Role::Program : tree.is_eval ? Body::Role::Eval : Body::Role::File;
  body_->slots = tree.slots;
  body_->captures = tree.captures;
  body_->fields = tree.fields;
  body_->is_method = tree.invocant;
  body_->is_always_true = tree.is_always_true;
  for (const Ref<Variable>& variable : tree.slots)
    if (variable->cell.is_defined()) body_->adoptions.emplace_back(variable->index, std::move(variable->cell));
  // Enough for most subs. The peephole pass gives back what is left over.
  body_->ops.reserve(tree.nodes.size() / 2 + 4);
  body_->sites.reserve(tree.sites.size() + 1);
  body_->sites.emplace_back(tree.start).region = 0;  // The first says what is in force where the text begins.
  labels_.reserve(tree.nodes.size() / 4 + 4);
  sink_ = temporary(Holds::NoReference);
  undef_ = constant({});
  zero_ = constant(0);
  new_label();  // Label 0 means none.
}

Ref<Body> Emitter::finish() {
  enter_region(Region::Role::Block);
  deliver(*tree_.root, {tree_.root->context});
  deliver_nothing({Context::Caller});
  for (std::size_t index = 0; index < body_->ops.size(); ++index)
    if (Op& each = body_->ops[index]; info_of(each.code).jumps())
      each.d = static_cast<Operand>(labels_[each.d] - index);
  for (const Open& open : closed_) {
    Region& each = body_->regions[open.region];
    each.last = labels_[open.last];
    each.next = labels_[open.next];
    each.redo = labels_[open.redo];
  }
  // Of the labels with one name that a `goto` could reach, it takes the first.
  const auto depth_of = [this](const Body::Label& label) {
    return body_->regions[body_->sites[body_->ops[label.op].site].region].depth;
  };
  merge_sort(body_->labels, [&](const auto& left, const auto& right) { return depth_of(left) > depth_of(right); });
  body_->slot_count = static_cast<std::uint32_t>(holds_.size());
  return body_;
}

std::uint32_t Emitter::site_index() {
  if (indexed_site_ != site_ || body_->sites.back().region != open_.back().region) {
    body_->sites.emplace_back(*site_).region = open_.back().region;
    indexed_site_ = site_;
  }
  return static_cast<std::uint32_t>(body_->sites.size() - 1);
}

Op& Emitter::op(OpCode code, Operand a, Operand b, Operand c, Operand d, unsigned flags) {
  return body_->ops.emplace_back(
      Op{.code = code, .flags = flags, .a = a, .b = b, .c = c, .d = d, .site = site_index()});
}

Emitter::Source Emitter::result(OpCode code, Operand into, Holds holds, Operand b, Operand c, Operand d,
                                unsigned flags) {
  if (into == anywhere) into = temporary(holds);
  else if (holds == Holds::Anything) set_dirty(into, true);
  op(code, into, b, c, d, flags);
  return {into, info_of(code).roles[0] != Role::Bound && !(flags & (Op::Aliases | Op::PassesBoxes))};
}

Operand Emitter::constant(Value value) {
  body_->constants.push_back(std::move(value));
  return operand_at(Space::Constant, body_->constants.size() - 1);
}

Operand Emitter::constant_with_cell(Value value, Value cell) {
  const Operand operand = constant(std::move(value));
  constant(std::move(cell));
  return operand;
}

Operand Emitter::temporary(Holds holds) {
  if (top_ >= holds_.size()) holds_.resize(top_ + 1);
  holds_[top_] = holds;
  return operand_at(Space::Slot, top_++);
}

bool Emitter::is_temporary(Operand operand) const {
  return space_of(operand) == Space::Slot && index_of(operand) >= first_temporary_;
}

bool Emitter::is_owned(Operand operand) const {
  return is_temporary(operand) && holds_[index_of(operand)] == Holds::Owned;
}

void Emitter::set_dirty(Operand operand, bool dirty) {
  if (is_temporary(operand) && !(dirty && is_owned(operand)))
    holds_[index_of(operand)] = dirty ? Holds::Anything : Holds::NoReference;
}

void Emitter::set_owned(Operand operand) {
  if (is_temporary(operand) && operand != sink_) holds_[index_of(operand)] = Holds::Owned;
}

// The flag for an op that is the last to use `source`.
unsigned Emitter::takes(Source source) {
  if (!source.is_temporary) return 0;
  set_dirty(source.operand, false);
  return Op::Takes;
}

Emitter::Range Emitter::dirty_range(std::uint32_t from, std::uint32_t end) const {
  while (from < end && holds_[from] == Holds::NoReference) ++from;
  while (from < end && holds_[end - 1] == Holds::NoReference) --end;
  return {from, end > from ? end - from : 0};
}

void Emitter::clear(Range range) {
  if (range.count) op(OpCode::clear, operand_at(Space::Slot, range.first), 0, 0, static_cast<Operand>(range.count));
}

void Emitter::clear(const Ranges& ranges) {
  for (const Range range : ranges) clear(range);
}

// Gives what it cleared, for another path to clear too.
Emitter::Range Emitter::release_temporaries(std::uint32_t base) {
  const Range range = dirty_range(base, top_);
  clear(range);
  top_ = base;
  return range;
}

// The same for those that are not owned. If any is, they are all left for the end of the statement to clear again.
Emitter::Ranges Emitter::release_copies(std::uint32_t base) {
  Ranges ranges;
  std::uint32_t start = base;
  for (std::uint32_t index = base; index <= top_; ++index) {
    if (index < top_ && holds_[index] != Holds::Owned) continue;
    if (const Range range = dirty_range(start, index); range.count) ranges.push_back(range);
    if (index < top_) start = index + 1;
  }
  clear(ranges);
  if (start == base) top_ = base;
  return ranges;
}

Emitter::Label Emitter::new_label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void Emitter::bind(Label label) { labels_[label] = static_cast<std::uint32_t>(body_->ops.size()); }

// An operand that holds the scratch list's size at this point.
Operand Emitter::current_mark() {
  return list_depth_ == 0 ? zero_ : result(OpCode::mark, anywhere, Holds::NoReference).operand;
}

Operand Emitter::open_list() {
  const Operand mark = current_mark();
  ++list_depth_;
  return mark;
}

Emitter::Open& Emitter::enter_region(Region::Role role) {
  Region fresh;
  fresh.role = role;
  fresh.mark = zero_;
  if (!open_.empty()) {
    if (role != Region::Role::Block) fresh.mark = current_mark();
    fresh.parent = open_.back().region;
    fresh.depth = region().depth + 1;
    fresh.site = site_index();
  }
  fresh.first_temporary = top_;
  body_->regions.push_back(fresh);
  return open_.emplace_back(Open{static_cast<std::uint32_t>(body_->regions.size() - 1), list_depth_});
}

// The ops that leave one region.
void Emitter::emit_exit(std::uint32_t index) {
  const Region left = body_->regions[index];
  if (left.has_saves) {
    open_.push_back({index, list_depth_});  // The op finds its region through its site.
    op(OpCode::restore);
    open_.pop_back();
  }
  clear({left.first_slot, left.end_slot - left.first_slot});
  if (left.match_slot != Region::none) clear({left.match_slot, 1});
}

void Emitter::leave_region() {
  const Open open = open_.back();
  open_.pop_back();
  emit_exit(open.region);
  if (open.last) closed_.push_back(open);
}

// For a jump out to an enclosing region, which itself is not left.
void Emitter::exit_to(const Open& outer) {
  for (std::size_t depth = open_.size() - 1; &open_[depth] != &outer; --depth) emit_exit(open_[depth].region);
  clear(dirty_range(body_->regions[outer.region].first_temporary, top_));
}

// The innermost one; a constant undef if no enclosing block has a pattern.
Operand Emitter::match_slot() {
  for (std::size_t depth = open_.size(); depth-- > 0;)
    if (const std::uint32_t slot = body_->regions[open_[depth].region].match_slot; slot != Region::none)
      return operand_at(Space::Slot, slot);
  return undef_;
}

unsigned Emitter::want_flags(Context context) {
  static_assert(static_cast<int>(Context::List) == static_cast<int>(Want::List) &&
                static_cast<int>(Context::Caller) == Op::WantOfCaller);
  return static_cast<unsigned>(context);
}

}  // namespace skein
