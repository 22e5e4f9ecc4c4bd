// The ops of m//, s///, split and tr///, which hand their work to vm/regex.
#include "vm/builtins/language_builtins.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/matching/matching.hpp"
#include "vm/matching/position.hpp"
#include "vm/ops/handler.hpp"
#include "vm/regex/engines/program.hpp"

namespace skein {

const Value& current_match() {
  static const Value none;
  for (Frame& frame : frames_from(current_continuation())) {
    for (std::uint32_t index = frame.site().region; index != Region::none; index = frame.body.regions[index].parent) {
      const std::uint32_t slot = frame.body.regions[index].match_slot;
      if (slot != Region::none && frame.slots()[slot].is_defined()) return frame.slots()[slot];
    }
  }
  return none;
}

Value* innermost_match_slot() {
  Frame* frame = current_frame();
  if (!frame) return nullptr;
  for (std::uint32_t index = frame->site().region; index != Region::none; index = frame->body.regions[index].parent)
    if (const std::uint32_t slot = frame->body.regions[index].match_slot; slot != Region::none)
      return &frame->slots()[slot];
  return nullptr;
}

namespace op {
namespace {

SubstitutionMode mode_of(const Op* op) { return {op->has(Op::Global), op->has(Op::ReturnsCopy)}; }

// A subject with a position of its own. For a temporary or a constant, the op's slot keeps it.
Value& positioned(const Op* op, Frame& frame, const Regex& regex) {
  Value& subject = frame[op->b];
  if (static_cast<const regex::Pattern&>(regex).needs_position()) skein::box(subject);
  return subject;
}

Scalar& global_subject(const Op* op, Frame& frame) { return regex::position_holder(skein::box(frame[op->b])); }

// True if it has matched.
bool match_in_context(const Op* op, Frame& frame, Value& match_slot) {
  Regex& regex = frame[op->c].as<Regex>();
  const OnFailure on_failure = op->has(Op::KeepsPosition) ? OnFailure::KeepPosition : OnFailure::ResetPosition;
  if (want_of(op, frame) != Want::List)
    return op->has(Op::Global) ? match_next(regex, global_subject(op, frame), on_failure, match_slot)
                               : skein::match(regex, positioned(op, frame, regex), match_slot);
  const std::size_t mark = frame.scratch.size();
  if (op->has(Op::Global)) match_all(regex, global_subject(op, frame), on_failure, match_slot, frame.scratch);
  else match_list(regex, positioned(op, frame, regex), match_slot, frame.scratch);
  return frame.scratch.size() > mark;
}

}  // namespace

const Op* pattern(const Op* op, Frame& frame) {
  Value& previous = frame.cell_after(op->d);
  Ref<Regex> compiled = previous.is_defined() ? &previous.as<Regex>() : nullptr;
  if (!op->has(Op::Once) || !compiled) {
    compiled = compile_pattern(run_of(op, frame), std::bit_cast<PatternFlags>(frame[op->d].as_int()), compiled.get());
    if (!previous.is_defined() || previous.counted() != compiled.get())
      previous = Value::owning(Tag::Regex, op->has(Op::Once) ? compiled : without_closures(*compiled));
  }
  drop_run(op, frame);
  return put(op, frame, Value::owning(Tag::Regex, std::move(compiled)));
}

const Op* split_pattern(const Op* op, Frame& frame) {
  const Value& first = run_of(op, frame)[0];
  if (!first.is_string() || first.as_string().view() != " ") return pattern(op, frame);
  drop_run(op, frame);
  return put(op, frame, {});
}

const Op* code_block(const Op* op, Frame& frame) { return put(op, frame, skein::code_block(frame[op->b].as<Code>())); }

const Op* quote_regex(const Op* op, Frame& frame) {
  const Ref<Scalar> scalar = Scalar::make(Value::owning(Tag::Regex, quoted(frame[op->b].as<Regex>())));
  bless(*scalar, machine().stash("Regexp"));
  return put(op, frame, Value::reference(*scalar));
}

const Op* match(const Op* op, Frame& frame) {
  Regex& regex = frame[op->c].as<Regex>();
  if ((op->flags & (Op::WantMask | Op::Global)) == static_cast<unsigned>(Want::Scalar))
    return put(op, frame, skein::match(regex, positioned(op, frame, regex), frame[op->d]));
  const bool matched = match_in_context(op, frame, frame[op->d]);
  return want_of(op, frame) == Want::List ? op + 1 : put(op, frame, matched);
}

// m?...?. Its cell has the Machine::match_once_round in which it last matched.
const Op* match_once(const Op* op, Frame& frame) {
  Value& round = frame[op->d];
  const bool is_spent = round.is_defined() && !has_been_reset_since(static_cast<std::uint32_t>(round.as_int()));
  const bool matched = !is_spent && match_in_context(op, frame, *innermost_match_slot());
  if (matched) round = machine().match_once_round;
  if (is_spent && op->has(Op::Global) && !op->has(Op::KeepsPosition)) regex::reset_position(global_subject(op, frame));
  return want_of(op, frame) == Want::List ? op + 1 : put(op, frame, matched);
}

const Op* capture(const Op* op, Frame& frame) {
  const Value& nearest = frame[op->b];
  const Value& found = nearest.is_defined() ? nearest : current_match();
  return put(op, frame, found.is_defined() ? skein::capture(found, op->c) : Value());
}

const Op* substitute(const Op* op, Frame& frame) {
  Regex& regex = frame[op->c].as<Regex>();
  const Value replacement = std::move(frame[op->a]);
  return put(op, frame, skein::substitute(regex, positioned(op, frame, regex), replacement, mode_of(op), frame[op->d]));
}

const Op* begin_substitution(const Op* op, Frame& frame) {
  Regex& regex = frame[op->c].as<Regex>();
  return put(op, frame, skein::begin_substitution(regex, positioned(op, frame, regex), mode_of(op), frame[op->d]));
}

const Op* next_substitution(const Op* op, Frame& frame) {
  return put(op, frame, continue_substitution(frame[op->b], load(frame[op->c]), frame[op->d]));
}

const Op* finish_substitution(const Op* op, Frame& frame) {
  const Value state = std::move(frame[op->c]);
  return put(op, frame, skein::finish_substitution(state, frame[op->b], mode_of(op)));
}

const Op* transliterate(const Op* op, Frame& frame) {
  return put(op, frame, frame[op->c].as<Transliteration>().apply(frame[op->b]));
}

const Op* split(const Op* op, Frame& frame) {
  const Value& separator = frame[op->c];
  skein::split(separator.is_defined() ? &separator.as<Regex>() : nullptr, frame[op->b], to_int(frame[op->d]),
               frame.scratch);
  return op + 1;
}

}  // namespace op
}  // namespace skein
