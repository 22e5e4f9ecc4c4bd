// This folder compiles hot bodies to x86-64. Native code works on the same Frame as the standard loop, and leaves for
// it whenever something has to be attended to, so nothing else in the VM knows of it. Read this file, then profile.hpp,
// emitter.hpp and translator.hpp.
//
// A body is interpreted until the budget has run out in it a few times, then observed for a while, and then translated.
// If its code keeps missing, or its time goes to ops that had not run, it is observed and translated again.
#include "vm/ops/tier.hpp"

#include <cassert>
#include <cstdio>

#include "vm/jit/translator.hpp"
#include "vm/ops/specialize.hpp"

namespace skein::jit {
namespace {

constexpr std::size_t most_ops = 20'000, most_slots = 1000;
// The standard loop has the handlers inline, and so is the quicker for a body that calls them for more of its ops.
constexpr double most_by_handlers = 0.3;
constexpr std::uint32_t most_translations = 12;  // After that it is interpreted for good.

// A sample stands for about 2,000 calls and turns of loops. Translating pays for itself in a few. Samples can keep
// falling in the same places, so a body also gains a little heat whenever native code has to leave for it.
constexpr std::uint32_t heat_of_sample = 256, heat_of_exit = 1;

std::size_t heat_needed(std::size_t ops) {
  constexpr std::size_t fewest_samples = 4, ops_per_sample = 16, most_samples = 32;
  if (machine().jit.mode == JitSettings::Mode::Eager) return heat_of_sample;
  return heat_of_sample * std::min(fewest_samples + ops / ops_per_sample, most_samples);
}

struct NativeTier {
  CodeSpace space;
  const std::optional<Gates> gates = Gates::build(space);
};

struct TierHolder : Object {
  std::unique_ptr<NativeTier> tier;
};

NativeTier& native_tier() {
  std::unique_ptr<NativeTier>& tier = machine().state<TierHolder>().tier;
  if (!tier) tier = std::make_unique<NativeTier>();
  return *tier;
}

bool can_translate(const Body& body) {
  if (body.ops.size() > most_ops || body.slot_count + body.captures.size() + body.fields.size() > most_slots)
    return false;
  const NativeTier& tier = native_tier();
  return tier.gates && tier.space.is_open();
}

std::string name_of(const Frame& frame) {
  const Site& first = frame.body.sites[frame.body.ops[0].site];
  const std::string place = first.file->to_utf8() + ":" + std::to_string(first.line);
  return frame.body.role == Body::Role::Sub ? frame.code().full_name() + " " + place : place;
}

class ErrorFlag final : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error /*error*/, [[maybe_unused]] const char* message,
                   asmjit::BaseEmitter* /*origin*/) override {
    assert(!message);
    is_raised = true;
  }

  bool is_raised = false;
};

const Op* report_miss(const Op* op, Frame& frame);

}  // namespace

class HotBody {
 public:
  explicit HotBody(Body& hot)
      : body_(hot), gates_(*native_tier().gates), ways_(hot.ops.size(), {gates_.leave, gates_.receive}) {
    forget_profile();
  }

  void take_sample(const Op* op);
  void observe(const Op* op, Frame& frame);
  void note_miss(const Op* op, Frame& frame);
  void translate_unseen(Frame& frame);
  void begin_observing();

  op::Next run(const Op* op, Frame& frame) const {
    const Onward onward = gates_.enter(&frame, &machine(), ways_[number_of(op)].entry);
    op::Next next(nullptr);
    next.op = reinterpret_cast<const Op*>(onward.op);
    next.frame = onward.frame;
    return next;
  }

 private:
  enum class Stage : std::uint8_t { Interpreted, Observed, Guessed, Translated, Declined };

  std::size_t number_of(const Op* op) const { return op - body_.ops.data(); }
  void forget_profile() {
    profile_ = {std::vector<Seen>(body_.ops.size()), std::vector<std::uint32_t>(body_.ops.size())};
  }
  void route_all(Route way);
  bool translate(Frame& frame);
  void open(const Translator::Entrances& entrances, const asmjit::CodeHolder& code);

  Body& body_;
  const Gates gates_;
  std::vector<Ways> ways_;
  Profile profile_;
  Stage stage_ = Stage::Interpreted;
  std::uint32_t translations_ = 0;
  std::size_t size_ = 0;  // Of the last, in ops.
  std::size_t left_to_observe_ = 0;
  std::size_t misses_ = 0;
};

void HotBody::route_all(Route way) {
  for (Op& op : body_.ops) route(op, body_, way);
  std::ranges::fill(ways_, Ways{gates_.leave, gates_.receive});
  body_.native_start = nullptr;
}

void HotBody::begin_observing() {
  constexpr std::size_t ops_observed = 1000;
  const bool goes_on = translations_ < most_translations && can_translate(body_);
  if (stage_ == Stage::Guessed) forget_profile();
  for (std::uint32_t& count : profile_.counts) count -= count / 2;
  stage_ = goes_on ? Stage::Observed : Stage::Interpreted;
  route_all(goes_on ? Route::Observed : Route::Interpreted);
  left_to_observe_ = ops_observed * (1 + translations_);
  misses_ = body_.heat = 0;
}

void HotBody::take_sample(const Op* op) {
  constexpr std::size_t misses_forgiven = 2;
  if (stage_ == Stage::Guessed) return begin_observing();
  if (stage_ != Stage::Translated && stage_ != Stage::Declined) return;
  misses_ -= std::min(misses_, misses_forgiven);
  if (profile_.counts[number_of(op)] == 0 && (body_.heat += heat_of_sample) >= heat_needed(size_)) begin_observing();
}

// For as long as it keeps coming to new ops, it goes on.
void HotBody::observe(const Op* op, Frame& frame) {
  constexpr std::size_t more_for_new_op = 10;
  profile_.seen[number_of(op)].note(op, frame);
  if (profile_.counts[number_of(op)]++ == 0) left_to_observe_ += more_for_new_op;
  if (--left_to_observe_ == 0) stage_ = translate(frame) ? Stage::Translated : Stage::Declined;
}

void HotBody::translate_unseen(Frame& frame) {
  std::ranges::fill(profile_.seen, Seen::guess());
  std::ranges::fill(profile_.counts, 1);
  if (translate(frame)) stage_ = Stage::Guessed;
}

// A miss that the tags do not explain, such as an overflow, is given to the handler next time.
void HotBody::note_miss(const Op* op, Frame& frame) {
  constexpr std::size_t fewest_misses = 100, most_surprises = 8;
  if (stage_ != Stage::Translated) return;
  if (profile_.counts[number_of(op)] > 0) {
    Seen& seen = profile_.seen[number_of(op)];
    Seen now = seen;
    now.note(op, frame);
    if (now == seen && ++seen.surprises == most_surprises) seen.has_been_unusual = true;
  }
  if (++misses_ > (fewest_misses + 2 * size_) * translations_) begin_observing();
}

bool HotBody::translate(Frame& frame) {
  route_all(Route::Interpreted);
  if (!can_translate(body_)) return false;
  CodeSpace& space = native_tier().space;
  asmjit::CodeHolder code;
  space.begin(code);
  ErrorFlag error;
  code.setErrorHandler(&error);
  asmjit::StringLogger listing;
  if (machine().jit.dumps_code) code.setLogger(&listing);

  Translator translator(code, body_, gates_, profile_, report_miss);
  const Translator::Entrances entrances = translator.translate();
  ++translations_;
  size_ = translator.ops_emitted();
  if (machine().jit.mode != JitSettings::Mode::Eager && translator.share_of_handlers() > most_by_handlers) return false;
  if (error.is_raised || !space.install(code, name_of(frame))) return false;
  open(entrances, code);
  if (machine().jit.dumps_code) std::fprintf(stderr, "%s:\n%s\n", name_of(frame).c_str(), listing.data());
  return true;
}

void HotBody::open(const Translator::Entrances& entrances, const asmjit::CodeHolder& code) {
  const auto address = [&](const Label& label) {
    return reinterpret_cast<const void*>(code.baseAddress() + code.labelOffsetFromBase(label));
  };
  for (const auto& [number, label] : entrances.entries) {
    ways_[number].entry = address(label);
    route(body_.ops[number], body_, Route::Native);
  }
  for (const auto& [number, label] : entrances.landings) ways_[number].landing = address(label);
  if (entrances.start) body_.native_start = address(*entrances.start);
  body_.native_ways =
      reinterpret_cast<std::uintptr_t>(ways_.data()) - reinterpret_cast<std::uintptr_t>(body_.ops.data()) / 2;
}

namespace {

const Op* report_miss(const Op* op, Frame& frame) {
  frame.body.hot->note_miss(op, frame);
  return op;
}

void warm(Body& body, std::uint32_t heat) {
  if ((body.heat += heat) < heat_needed(body.ops.size()) || !can_translate(body)) return;
  body.hot = std::make_shared<HotBody>(body);
  body.hot->begin_observing();
}

}  // namespace

void prepare() { machine().state<TierHolder>(); }

void take_sample(const Op* op, Body& body) {
  if (body.hot) return body.hot->take_sample(op);
  const JitSettings::Mode mode = machine().jit.mode;
  const bool is_about_to_be_translated = mode == JitSettings::Mode::Eager && op == body.ops.data();
  if (mode != JitSettings::Mode::Off && !is_about_to_be_translated) warm(body, heat_of_sample);
}

// Under --jit=eager, a body's first op is observed from the start.
void observe(const Op* op, Frame& frame) {
  Body& body = frame.body;
  if (body.hot) return body.hot->observe(op, frame);
  route(body.ops[0], body, Route::Interpreted);
  if (!can_translate(body)) return;
  body.hot = std::make_shared<HotBody>(body);
  body.hot->translate_unseen(frame);
}

op::Next run(const Op* op, Frame& frame) {
  const op::Next next = frame.body.hot->run(op, frame);
  if (next.op && !next.frame->body.hot) warm(next.frame->body, heat_of_exit);
  return next;
}

}  // namespace skein::jit
