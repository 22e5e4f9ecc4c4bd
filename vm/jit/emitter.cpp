#include "vm/jit/emitter.hpp"

namespace skein::jit {

using namespace x86;

namespace {

int number_of(Tag tag) { return static_cast<int>(tag); }

// A guard on these pays for itself in the ops that follow. On any other it would only be a way to miss.
constexpr Tags worth_knowing = tags::numbers | Tag::ArrayRef | Tag::HashRef;

}  // namespace

Emitter::Emitter(asmjit::CodeHolder& code, const Body& translated, const Gates& shared_gates)
    : as(&code),
      body(translated),
      gates(shared_gates),
      known_(body.slot_count + body.captures.size() + body.fields.size() + 1),
      general_{rsi, rdi, r8, r9, r10, r11, rbp, r13, r14, r15},
      real_{xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, xmm8, xmm9, xmm10, xmm11, xmm12, xmm13, xmm14, xmm15} {}

Label Emitter::aside(std::function<void()> emit) { return asides_.emplace_back(as.newLabel(), std::move(emit)).first; }

void Emitter::emit_asides() {
  while (!asides_.empty())
    for (const auto& [label, emit] : std::exchange(asides_, {})) {
      as.bind(label);
      emit();
    }
  as.align(asmjit::AlignMode::kData, sizeof(std::uint64_t));
  for (const auto& [bits, label] : literals_) {
    as.bind(label);
    as.embedUInt64(bits);
  }
}

Mem Emitter::literal(std::uint64_t bits) {
  Label& label = literals_[bits];
  if (!label.isValid()) label = as.newLabel();
  return qword_ptr(label);
}

void Emitter::adopt(const Knowledge& knowledge) {
  known_ = knowledge;
  general_.forget_all();
  real_.forget_all();
  may_divert_ = is_unreachable_ = false;
}

Emitter::Carried Emitter::variables_in_registers() const {
  const auto end = static_cast<int>(body.arguments_slot());
  return {general_.copies_before(end), real_.copies_before(end)};
}

void Emitter::bring(const Carried& carried) {
  const auto fill = [&](auto& cache, const auto& copies, Inst::Id move, Inst::Id load) {
    for (const auto& [slot, holder] : copies) {
      const auto present = cache.find(slot);
      if (present == holder) continue;
      cache.take(holder);
      if (present) as.emit(move, holder, *present);
      else as.emit(load, holder, cell(operand_at(Space::Slot, slot)).bits());
    }
  };
  fill(general_, carried.general, Inst::kIdMov, Inst::kIdMov);
  fill(real_, carried.real, Inst::kIdMovaps, Inst::kIdMovsd);
}

void Emitter::assume(const Carried& carried) {
  for (const auto& [slot, holder] : carried.general) general_.remember(slot, general_.touch(holder));
  for (const auto& [slot, holder] : carried.real) real_.remember(slot, real_.touch(holder));
}

void Emitter::keep(const Datum& datum) {
  for (const Gp& held : {datum.bits, datum.tag})
    if (held.isValid()) general_.touch(held);
}

int Emitter::index_for(Operand operand) const {
  switch (space_of(operand)) {
    case Space::Slot: return static_cast<int>(index_of(operand));
    case Space::Capture: return static_cast<int>(body.slot_count + index_of(operand));
    case Space::Field: return static_cast<int>(body.slot_count + body.captures.size() + index_of(operand));
    case Space::Topic: return static_cast<int>(known_.size() - 1);
    default: return -1;
  }
}

const Value* Emitter::immediate_constant(Operand operand) const {
  const Value* constant = space_of(operand) == Space::Constant ? &body.constants[index_of(operand)] : nullptr;
  return constant && Tags(constant->tag()).within(tags::plain - tags::counted) ? constant : nullptr;
}

Cell Emitter::cell(Operand operand) {
  if (space_of(operand) == Space::Slot) return {frame_register, At::slots + operand, index_for(operand)};
  if (const Value* constant = immediate_constant(operand)) return {{}, 0, -1, {constant->tag()}, constant};
  Cell found{new_register(), operand, index_for(operand)};
  as.mov(found.base, ptr(frame_register, At::base_of(space_of(operand))));
  return found;
}

Tags Emitter::likely_tags(Operand operand, const Shape& seen) const {
  if (const Value* constant = immediate_constant(operand)) return constant->tag();
  if (space_of(operand) == Space::Constant) return peek(body.constants[index_of(operand)]).tag();
  const Tags possible = known_[index_for(operand)].tags;
  if (possible.meets(Tag::Box)) return seen.inner;
  return possible.meets(seen.inner) ? possible & seen.inner : possible;
}

void Emitter::guard(Cell& cell, Tags allowed) {
  Tags& possible = fact_of(cell).tags;
  const Tags passing = possible & allowed, failing = possible - allowed;
  if (failing.empty()) return;
  if (passing.empty()) {
    as.jmp(miss());
    is_unreachable_ = true;
    return;
  }
  const auto compare = [&](Tag tag, CondCode fails) {
    as.cmp(cell.tag(), number_of(tag));
    as.j(fails, miss());
  };
  if (passing.is_single()) compare(passing.first(), CondCode::kNE);
  else if (failing.is_single()) compare(failing.first(), CondCode::kE);
  else if (passing.last() < failing.first()) compare(passing.last(), CondCode::kA);
  else if (passing.first() > failing.last()) compare(passing.first(), CondCode::kB);
  else {
    as.movzx(eax, cell.tag());
    as.mov(edx, passing.mask());
    as.bt(edx, eax);
    as.jnc(miss());
  }
  possible = passing;
}

// Every counted tag has a bit that no other has, so one test does for them all.
void Emitter::guard_uncounted(Operand first, int count, std::uint64_t exceptions) {
  static_assert(std::has_single_bit(static_cast<unsigned>(Tag::Str)));
  bool is_first = true;
  for (int index = 0; index < count; ++index) {
    Cell slot = cell(first + index * At::value_size);
    Tags& possible = fact_of(slot).tags;
    if (exceptions >> index & 1 || !possible.meets(tags::counted) || !possible.meets(tags::uncounted)) continue;
    if (std::exchange(is_first, false)) as.movzx(eax, slot.tag());
    else as.or_(al, slot.tag());
    possible = possible & tags::uncounted;
  }
  if (is_first) return;
  as.cmp(al, number_of(Tag::Str));
  as.jae(miss());
}

void Emitter::guard_flags(Gp referent, unsigned excluded) {
  as.test(dword_ptr(referent, At::flags), excluded << At::flag_shift);
  as.jnz(miss());
}

Cell Emitter::follow(Cell cell, Tags seen, Tag link, unsigned excluded_flags) {
  const Tags possible = tags_of(cell);
  if (!possible.meets(link) || (!seen.meets(link) && possible != link)) return cell;
  const int offset = link == Tag::Box ? At::scalar_value : 0;
  if (seen == link || possible == link) {
    guard(cell, link);
    const Gp pointer = bits(cell);
    if (excluded_flags) guard_flags(pointer, excluded_flags);
    return {pointer, offset, -1, {link == Tag::Box ? tags::plain | Tag::Magic : tags::any}};
  }
  // It may turn out to be the slot itself, which can then change unseen.
  const Gp address = new_register();
  const Label found = as.newLabel();
  as.lea(address, ptr(cell.base, cell.offset - offset));
  as.cmp(cell.tag(), number_of(link));
  as.short_().jne(found);
  as.mov(address, cell.bits());
  if (excluded_flags) guard_flags(address, excluded_flags);
  as.bind(found);
  if (excluded_flags && cell.index >= 0) {
    known_[cell.index] = {};
    general_.forget(cell.index);
    real_.forget(cell.index);
  }
  return {address, offset, -1, {tags::any - link}};
}

Cell Emitter::through_place(Cell cell, Tags seen) { return follow(std::move(cell), seen, Tag::Place, 0); }
Cell Emitter::through_box(Cell cell, Tags seen) { return follow(std::move(cell), seen, Tag::Box, 0); }

Cell Emitter::variable(Cell cell, const Shape& seen) {
  Cell inside = follow(std::move(cell), seen.outer, Tag::Box, Scalar::guarded);
  const bool is_uncounted = seen.inner.within(tags::uncounted) && tags_of(inside).meets(tags::uncounted);
  guard(inside, is_uncounted ? tags::uncounted : tags::any - Tag::Box);
  return inside;
}

Cell Emitter::target(const Shape& seen) {
  Cell slot = cell(op->a);
  if (op->has(Op::Assigns)) return variable(slot, seen);
  if (seen.outer.within(tags::uncounted) && tags_of(slot).meets(tags::uncounted)) guard(slot, tags::uncounted);
  return slot;
}

Gp Emitter::container(Cell cell, Tag tag, unsigned excluded) {
  guard(cell, tag);
  const Gp referent = bits(cell);
  std::uint32_t& lacked = fact_of(cell).lacked_flags;
  if (excluded & ~lacked) guard_flags(referent, excluded);
  lacked |= excluded;
  return referent;
}

Gp Emitter::bits(const Cell& cell) {
  if (const std::optional<Gp> cached = general_.find(cell.index)) return *cached;
  const Gp loaded = new_register();
  if (cell.constant) as.mov(loaded, cell.constant->as_int());
  else as.mov(loaded, cell.bits());
  general_.remember(cell.index, loaded);
  return loaded;
}

Xmm Emitter::real(const Cell& cell) {
  constexpr std::uint64_t exact = std::uint64_t{1} << 53;
  if (const std::optional<Xmm> cached = real_.find(cell.index)) return *cached;
  const Xmm loaded = new_real_register();
  if (cell.constant && (cell.constant->is_num() || cell.constant->as_uint() + exact <= 2 * exact)) {
    const double number =
        cell.constant->is_num() ? cell.constant->as_num() : static_cast<double>(cell.constant->as_int());
    as.movsd(loaded, literal(std::bit_cast<std::uint64_t>(number)));
  } else if (tags_of(cell) == Tag::Num) {
    as.movsd(loaded, cell.bits());
    real_.remember(cell.index, loaded);
  } else {
    const Gp whole = bits(cell);
    as.mov(rax, whole);
    as.sar(rax, std::countr_zero(exact));
    as.inc(rax);
    as.cmp(rax, 1);
    as.ja(miss());
    as.xorps(loaded, loaded);
    as.cvtsi2sd(loaded, whole);
  }
  return loaded;
}

std::optional<std::int32_t> Emitter::immediate(const Cell& cell) const {
  if (!cell.constant || !std::in_range<std::int32_t>(cell.constant->as_int())) return std::nullopt;
  return static_cast<std::int32_t>(cell.constant->as_int());
}

Datum Emitter::plain(Cell cell, Tags seen, Tags allowed) {
  const bool is_steady = seen.is_single() && seen.within(worth_knowing & tags_of(cell));
  guard(cell, is_steady ? seen : allowed);
  return fetch(cell);
}

Datum Emitter::fetch(const Cell& cell) {
  Datum datum{tags_of(cell)};
  datum.immediate = immediate(cell);
  if (datum.immediate) return datum;
  if (datum.tags == Tag::Num) datum.real = real(cell);
  else datum.bits = bits(cell);
  if (!datum.tags.is_single()) {
    datum.tag = new_register();
    as.movzx(datum.tag.r32(), cell.tag());
  }
  return datum;
}

template <class Action>
void Emitter::if_counted(Tags possible, const asmjit::Operand& tag, const Action& action) {
  if (!possible.meets(tags::counted)) return;
  if (possible.within(tags::counted)) return action();
  const Label done = as.newLabel();
  as.emit(Inst::kIdCmp, tag, number_of(Tag::Str));
  as.short_().jb(done);
  action();
  as.bind(done);
}

void Emitter::retain(const Datum& datum) {
  if_counted(datum.tags, datum.tag.r32(), [&] { as.inc(dword_ptr(datum.bits, At::refs)); });
}

void Emitter::count_down(Gp cell, Tags possible) {
  const Label back = as.newLabel();
  as.dec(dword_ptr(cell, At::refs));
  as.jz(aside([this, cell, back, running = op] {
    as.mov(rax, cell);
    as.mov(rdx, running);
    as.call(gates.destroy);
    as.jmp(back);
  }));
  as.bind(back);
  real_.forget_all();
  if (possible.meets(tags::counted - tags::strings)) may_divert_ = true;
}

void Emitter::release(const Datum& datum) {
  if_counted(datum.tags, datum.tag.r32(), [&] { count_down(datum.bits, datum.tags); });
}

void Emitter::write(Cell& cell, const Datum& datum) {
  if (datum.real.isValid()) as.movsd(cell.bits(), datum.real);
  else if (datum.bits.isValid()) as.mov(cell.bits(), datum.bits);
  else if (datum.immediate) as.mov(cell.bits(), *datum.immediate);
  if (!datum.tags.is_single()) as.mov(cell.tag(), datum.tag.r8());
  else if (tags_of(cell) != datum.tags) as.mov(cell.tag(), number_of(datum.tags.first()));

  fact_of(cell) = {datum.tags};
  general_.forget(cell.index);
  real_.forget(cell.index);
  if (datum.real.isValid()) real_.remember(cell.index, datum.real);
  else if (datum.bits.isValid()) general_.remember(cell.index, datum.bits);
}

void Emitter::store(Cell& cell, const Datum& datum) {
  const Datum old{tags_of(cell), rax, rdx};
  if (old.tags.meets(tags::counted)) as.mov(old.bits, cell.bits());
  if (old.tags.meets(tags::counted) && old.tags.meets(tags::uncounted)) as.movzx(old.tag.r32(), cell.tag());
  write(cell, datum);
  release(old);
}

void Emitter::clear(Cell& cell) {
  const Tags old = tags_of(cell);
  if_counted(old, cell.tag(), [&] {
    as.mov(rax, cell.bits());
    if (!old.within(tags::counted)) as.mov(cell.tag(), number_of(Tag::Undef));
    else write(cell, {Tag::Undef});
    count_down(rax, old);
  });
  write(cell, {Tag::Undef});
}

void Emitter::discard(Cell& cell) {
  if (tags_of(cell).meets(tags::counted)) clear(cell);
  else mark_moved(cell);
}

// A temporary that still holds a number does no harm, and is likely to be given another.
void Emitter::mark_moved(Cell& cell) {
  const bool is_temporary = cell.base == frame_register && cell.index > static_cast<int>(body.arguments_slot());
  if (!is_temporary || !tags_of(cell).within(tags::numbers | Tag::Bool)) write(cell, {Tag::Undef});
}

}  // namespace skein::jit
