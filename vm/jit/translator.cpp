#include "vm/jit/translator.hpp"

#include "vm/bytecode/dump.hpp"
#include "vm/jit/families.hpp"
#include "vm/jit/steps.hpp"
#include "vm/ops/specializations.hpp"

namespace skein::jit {

using namespace x86;

namespace {

// Translating has no safepoints, so this bounds how long it keeps other threads waiting.
constexpr std::size_t most_ops_emitted = 2000;

// What a handler gives is in the same body, so its low half tells it from any other.
std::int32_t low_half(const Op* op) { return static_cast<std::int32_t>(reinterpret_cast<std::uintptr_t>(op)); }

void add_successors(const Op* op, std::vector<const Op*>& successors) {
  const OpInfo& info = info_of(op->code);
  if (!info.has(Effect::Stops)) successors.push_back(op + 1);
  if (info.jumps()) successors.push_back(op + op->d);
}

}  // namespace

Translator::Translator(asmjit::CodeHolder& code, const Body& translated, const Gates& shared_gates,
                       const Profile& profile, MissHandler on_miss)
    : Emitter(code, translated, shared_gates),
      profile_(profile),
      on_miss_(on_miss),
      nothing_(known_),
      places_(body.ops.size()) {}

// The interpreter can enter at the start, at the top of a loop, after a call, and where a failure lands.
void Translator::survey() {
  places_[0].is_entry = true;
  std::vector<const Op*> successors;
  std::vector<int> loops_begun(places_.size() + 1);
  for (const Op& from : body.ops) {
    if (count_of(&from) == 0) continue;
    if (catches_error(from)) place_of(&from).is_entry = true;
    successors.clear();
    add_successors(&from, successors);
    for (const Op* to : successors) {
      Place& place = place_of(to);
      place.predecessors = std::min(place.predecessors + 1, 2);
      if (to <= &from || info_of(from.code).has(Effect::Calls)) place.is_entry = true;
      if (to > &from) continue;
      place.predecessors = 2;
      ++loops_begun[number_of(to)];
      --loops_begun[number_of(&from) + 1];
    }
  }
  int depth = 0;
  for (std::size_t index = 0; index < places_.size(); ++index)
    places_[index].is_in_loop = (depth += loops_begun[index]);
}

Translator::Entrances Translator::translate() {
  survey();
  report_miss_ = aside([this] {
    as.mov(rsi, frame_register);
    as.call(on_miss_);
    as.jmp(gates.leave);
  });
  Entrances entrances;
  if (count_of(body.ops.data()) > 0 && body.arguments != Body::Arguments::Array && body.role == Body::Role::Sub) {
    adopt(nothing_);
    std::fill_n(known_.begin(), body.slot_count, Fact{Tag::Undef});
    entrances.start = label_for(body.ops.data());
    emit_pending();
  }

  std::vector<const Op*> entries;
  for (const Op& entry : body.ops)
    if (place_of(&entry).is_entry && count_of(&entry) > 0) entries.push_back(&entry);
  sort_by_count(entries);
  for (const Op* entry : entries) {
    if (ops_emitted_ >= most_ops_emitted) break;
    if (entry != body.ops.data() && has_landing(entry[-1]))
      entrances.landings.emplace_back(number_of(entry) - 1, emit_landing(entry - 1));
    adopt(nothing_);
    entrances.entries.emplace_back(number_of(entry), label_for(entry));
    emit_pending();
  }

  while (!retries_.empty()) {
    const Retry retry = std::move(retries_.front());
    retries_.pop_front();
    as.bind(retry.label);
    adopt(retry.knowledge);
    emit_from(retry.op, retry.which_case);
    emit_pending();
  }
  emit_asides();
  return entrances;
}

void Translator::sort_by_count(std::vector<const Op*>& ops) const {
  std::ranges::sort(ops, {}, [&](const Op* one) { return std::pair(~count_of(one), one); });
}

double Translator::share_of_handlers() const {
  double all = 0, handled = 0;
  for (std::size_t index = 0; index < places_.size(); ++index) {
    all += profile_.counts[index];
    if (places_[index].has_no_native_form) handled += profile_.counts[index];
  }
  return handled / all;
}

// Versions

bool Translator::has_room_for_copy(const Place& place) const {
  constexpr std::uint8_t most_in_loop = 3;
  return place.is_in_loop ? place.copies < most_in_loop : place.copies == 0 && place.predecessors < 2;
}

Translator::Version& Translator::version_for(const Op* target) {
  Place& place = place_of(target);
  Version* general = nullptr;
  for (Version& version : place.versions) {
    if (version.knowledge == nothing_) general = &version;
    else if (std::ranges::equal(known_, version.knowledge, &Fact::implies)) return version;
  }
  const bool is_special = known_ != nothing_ && has_room_for_copy(place);
  if (general && !is_special) return *general;
  place.copies += is_special;
  Version& version = place.versions.emplace_back(Version{is_special ? known_ : nothing_, as.newLabel()});
  pending_.emplace_back(target, &version);
  return version;
}

Label Translator::label_for(const Op* target) {
  return count_of(target) == 0 ? missed_at(target) : version_for(target).label;
}

Label Translator::exit_to(const Op* target) {
  std::optional<Label>& exit = place_of(target).exit;
  if (!exit)
    exit = aside([this, target] {
      as.mov(rax, target);
      as.jmp(gates.leave);
    });
  return *exit;
}

Label Translator::missed_at(const Op* target) {
  std::optional<Label>& missed = place_of(target).missed;
  if (!missed)
    missed = aside([this, target] {
      as.mov(rdi, target);
      as.jmp(report_miss_);
    });
  return *missed;
}

// Straight runs of ops

void Translator::emit_pending() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const auto [first, version] = pending_.front();
    if (std::exchange(version->is_emitted, true)) continue;
    as.bind(version->label);
    adopt(version->knowledge);
    emit_from(first, 0);
  }
}

void Translator::emit_from(const Op* first, std::size_t which_case) {
  for (next_ = first; next_; which_case = 0) {
    if (ops_emitted_ >= most_ops_emitted) return void(as.jmp(exit_to(next_)));
    begin_op(next_, which_case);
    if (as.logger()) as.commentf("; %zu %s", number_of(op), dump_op(body, *op).c_str());
    if (case_ == by_handler) {
      call_handler();
    } else if (!seen().has_been_usual || !translate_op(*this)) {
      place_of(op).has_no_native_form = true;
      call_handler();
    }
    finish_op();
  }
}

void Translator::begin_op(const Op* next_op, std::size_t which_case) {
  op = next_op;
  next_ = op + 1;
  known_before_ = known_;
  miss_.reset();
  case_ = which_case;
  case_count_ = 1;
  expects_misses_ = seen().has_been_unusual;
  ++ops_emitted_;
}

void Translator::finish_op() {
  if (is_unreachable_) stop();
  if (next_ && may_divert_) {
    as.cmp(dword_ptr(machine_register, At::diversion), 0);
    as.jne(exit_to(next_));
  }
  may_divert_ = false;
  if (next_ && !arrive_at(next_)) stop();
}

// True if the op is to be emitted here, and false if this has jumped to it.
bool Translator::arrive_at(const Op* target) {
  if (count_of(target) == 0) {
    as.jmp(missed_at(target));
    return false;
  }
  if (Place& place = place_of(target); place.predecessors < 2 && known_ != nothing_ && has_room_for_copy(place)) {
    ++place.copies;
    return true;
  }
  Version& version = version_for(target);
  if (std::exchange(version.is_emitted, true)) {
    bring(version.carried);
    as.jmp(version.top.isValid() ? version.top : version.label);
    return false;
  }
  if (target <= op && version.knowledge == known_ && known_ != nothing_) {
    begin_loop(version);
  } else {
    as.bind(version.label);
    adopt(version.knowledge);
  }
  return true;
}

// At the end of a loop's first turn, what is in registers is likely to be wanted in the next.
void Translator::begin_loop(Version& version) {
  constexpr std::uint32_t alignment = 16;
  version.carried = variables_in_registers();
  version.top = as.newLabel();
  as.jmp(version.top);
  as.bind(version.label);
  adopt(version.knowledge);
  bring(version.carried);
  as.align(asmjit::AlignMode::kCode, alignment);
  as.bind(version.top);
  assume(version.carried);
}

// A handler can run Perl, or let other threads run, so nothing is known after it.
void Translator::call_handler() {
  const OpInfo& info = info_of(op->code);
  const Step step = step_for(*op, body);
  as.mov(rdi, op);
  as.mov(rsi, frame_register);
  as.call(step.function);
  adopt(nothing_);

  std::vector<const Op*> successors;
  if (step.may_run_next_op &&
      (op::specialized::feeds_jump(op) || op::specialized::feeds_jump(op, OpCode::jump_if_defined)))
    add_successors(op + 1, successors);
  else if (step.may_run_next_op && op->code == OpCode::element_vivify) successors.push_back(op + 2);
  sort_by_count(successors);
  add_successors(op, successors);
  if (info.has(Effect::Calls | Effect::Stops) && info.has(Effect::Leaves)) {
    emit_dispatch(as, gates.leave);
    return stop();
  }
  if (info.has(Effect::Leaves)) {
    as.cmp(rdx, frame_register);
    as.jne(gates.dispatch);
  }
  if (info.jumps() && count_of(successors.back()) > count_of(successors.front()))
    std::swap(successors.front(), successors.back());
  next_ = successors.front();
  const std::vector<const Op*> others(successors.begin() + 1, successors.end());
  const Label straight_on = as.newLabel();
  as.cmp(eax, low_half(next_));
  if (others.empty()) return void(as.jne(gates.dispatch));
  as.short_().je(straight_on);
  for (const Op* other : others) {
    as.cmp(eax, low_half(other));
    go_if(CondCode::kE, other);
  }
  as.jmp(gates.dispatch);
  as.bind(straight_on);
}

Label Translator::emit_landing(const Op* call) {
  const Label landing = as.newLabel();
  as.bind(landing);
  adopt(nothing_);
  begin_op(call, 0);
  miss_ = aside([this] { as.jmp(gates.receive); });
  translate_landing(*this);
  may_divert_ = true;  // The callee has cleared its variables.
  finish_op();
  emit_from(next_, 0);
  return landing;
}

// For the families

Label Translator::miss() {
  if (miss_) return *miss_;
  const bool has_other_case = case_ + 1 < case_count_;
  if (!has_other_case && !expects_misses_) return *(miss_ = missed_at(op));
  retries_.push_back({op, known_before_, as.newLabel(), has_other_case ? case_ + 1 : by_handler});
  return *(miss_ = retries_.back().label);
}

std::size_t Translator::choose_case(std::size_t count) {
  case_count_ = count;
  return case_;
}

void Translator::fuse_next() {
  miss();
  next_ = ++op + 1;
}

const Op* Translator::jump_fed(OpCode kind) const { return op::specialized::feeds_jump(op, kind) ? op + 1 : nullptr; }

void Translator::go_if(CondCode condition, const Op* target) {
  if (!is_unreachable_) as.j(condition, label_for(target));
}

void Translator::jump(const Op* from) {
  next_ = from + from->d;
  if (next_ > from) return;
  as.dec(dword_ptr(machine_register, At::budget));
  as.jle(aside([this, exit = exit_to(next_)] {
    as.mov(dword_ptr(machine_register, At::diversion), Machine::diverted);
    as.jmp(exit);
  }));
}

void Translator::branch(const Op* jump_op, CondCode holds) {
  const CondCode jumps = jump_op->has(Op::Negated) ? negateCond(holds) : holds;
  const Op *target = jump_op + jump_op->d, *after = jump_op + 1;
  if (target <= jump_op || 2 * count_of(after) < count_of(jump_op)) {
    go_if(negateCond(jumps), after);
    return jump(jump_op);
  }
  go_if(jumps, target);
  next_ = after;
}

}  // namespace skein::jit
