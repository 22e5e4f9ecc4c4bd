// The ops of m//, s///, split and tr///, which hand their work to vm/regex.
#include "vm/exec/builtins.hpp"
#include "vm/exec/ops/handler.hpp"
#include "vm/regex/position.hpp"
#include "vm/regex/program.hpp"
#include "vm/regex/regex.hpp"

namespace skein {

const Value& current_match() {
  static const Value none;
  for (Continuation* current = thread_state().interpreter->continuation(); current; current = current->back()) {
    if (!current->is_frame()) continue;
    auto& frame = static_cast<Frame&>(*current);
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

SubstitutionMode mode_of(const Op* op) { return {op->has(Op::Global), op->has(Op::Alternate)}; }

// A subject with a position of its own. For a temporary or a constant, the op's slot keeps it.
Value& positioned(const Op* op, Frame& frame, const Regex& regex) {
  Value& subject = frame[op->b];
  if (static_cast<const regex::Pattern&>(regex).needs_position()) skein::box(subject);
  return subject;
}

Scalar& global_subject(const Op* op, Frame& frame) { return regex::position_holder(skein::box(frame[op->b])); }

}  // namespace

// The flags are the constant after d. With Alternate, as for split, a single space gives undef.
const Op* pattern(const Op* op, Frame& frame) {
  Value& previous = frame[op->d];
  const Values pieces = run_of(op, frame);
  const bool is_space = op->has(Op::Alternate) && pieces[0].is_string() && pieces[0].as_string().view() == " ";
  const bool is_once = op->has(Op::KeepsPosition);  // That flag is /o here.
  Ref<Regex> compiled = previous.is_defined() ? &previous.as<Regex>() : nullptr;
  if (!is_space && !(is_once && compiled)) {
    compiled = compile_pattern(pieces, std::bit_cast<PatternFlags>((&previous)[1].as_int()), compiled.get());
    if (!previous.is_defined() || previous.counted() != compiled.get())
      previous = Value::owning(Tag::Regex, is_once ? compiled : without_closures(*compiled));
  }
  drop_run(op, frame);
  return put(op, frame, is_space ? Value() : Value::owning(Tag::Regex, std::move(compiled)));
}

const Op* code_block(const Op* op, Frame& frame) { return put(op, frame, skein::code_block(frame[op->b].as<Code>())); }

const Op* quote_regex(const Op* op, Frame& frame) {
  const Ref<Scalar> scalar = Scalar::make(Value::owning(Tag::Regex, quoted(frame[op->b].as<Regex>())));
  bless(*scalar, machine().stash("Regexp"));
  return put(op, frame, Value::reference(*scalar));
}

// With Alternate it is m?...?, and `hint` is the round in which it last matched.
const Op* match(const Op* op, Frame& frame) {
  Regex& regex = frame[op->c].as<Regex>();
  if ((op->flags & (Op::WantMask | Op::Global | Op::Alternate)) == static_cast<unsigned>(Want::Scalar))
    return put(op, frame, skein::match(regex, positioned(op, frame, regex), frame[op->d]));
  const bool wants_list = want_of(op, frame) == Want::List;
  const OnFailure on_failure = op->has(Op::KeepsPosition) ? OnFailure::KeepPosition : OnFailure::ResetPosition;
  const std::size_t mark = frame.scratch.size();
  bool matched = false;
  if (!op->has(Op::Alternate) || op->hint == 0 || has_been_reset_since(op->hint)) {
    if (op->has(Op::Global) && wants_list)
      match_all(regex, global_subject(op, frame), on_failure, frame[op->d], frame.scratch);
    else if (op->has(Op::Global)) matched = match_next(regex, global_subject(op, frame), on_failure, frame[op->d]);
    else if (wants_list) match_list(regex, positioned(op, frame, regex), frame[op->d], frame.scratch);
    else matched = skein::match(regex, positioned(op, frame, regex), frame[op->d]);
    if (op->has(Op::Alternate) && (matched || frame.scratch.size() > mark)) op->hint = machine().match_once_round;
  } else if (op->has(Op::Global) && on_failure == OnFailure::ResetPosition) {
    regex::reset_position(global_subject(op, frame));
  }
  return wants_list ? op + 1 : put(op, frame, matched);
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
