// Skein::Effect: `handle` and `perform`.
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/resumer.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

class Handlers final : public Prompt {
 public:
  explicit Handlers(Ref<Array> names_and_subs) : table_(std::move(names_and_subs)) {}

  // Null if it has none.
  Code* sub_for(const String& effect) const {
    for (const Value* pair = table_->end(); pair != table_->begin();) {
      pair -= 2;
      if (&pair->as_string() == &effect || equal(pair->as_string().text(), effect.text())) return &pair[1].as<Code>();
    }
    return nullptr;
  }

 private:
  Ref<Continuation> copy(ChainCopy& /*chain*/) override { return make<Handlers>(table_); }
  bool needs_unwinding() const override { return false; }

  const Ref<Array> table_;
};

// Whether all that is left for a frame to do is to return what its call gives.
bool is_at_tail_call(Frame& frame) {
  constexpr int farthest = 8;
  const Op* op = frame.pc + 1;
  for (int count = 0; count < farthest && (op->code == OpCode::jump || op->code == OpCode::clear); ++count)
    op = op->code == OpCode::jump ? op + op->d : op + 1;
  return op->code == OpCode::return_list && (frame.pc->flags & Op::WantMask) == Op::WantOfCaller && !frame.has_saves &&
         !frame.catcher();
}

// What a frame holds, as far as it matters to a call that it ends with.
struct Holdings {
  Holdings(Frame& frame, const Code& called) : callee(called) {
    for (std::uint32_t index = 0; index < frame.body.slot_count; ++index) {
      const Value& slot = frame.slots()[index];
      const bool is_own_array = slot.is(Tag::ArrayRef) && index <= frame.body.arguments_slot() &&
                                (index == frame.body.arguments_slot() || frame.body.slots[index]->sigil() == '@');
      is_own_array ? add(slot.as<Array>()) : add(slot);
    }
    if (frame.own_arguments()) add(*frame.own_arguments());
  }
  void add(const Array& array) {
    if (array.refs > 1 || array.flags) has_others = true;
    else std::ranges::for_each(array, [this](const Value& element) { add(element); });
  }
  void add(const Value& slot) {
    const Value& value = slot.is_box() && slot.counted()->refs == 1 ? slot.as<Scalar>().value : slot;
    if (value.is(Tag::CodeRef) && value.counted() == &callee) ++references;
    else has_others |= value.is_counted() && !value.is_string();
  }

  const Code& callee;
  std::uint32_t references = 0;  // To the callee.
  bool has_others = false;       // Whose destruction the program might notice.
};

class Resumption final : public Resumer {
 public:
  Resumption() : Resumer(resume) {}

 private:
  static void resume(Call& call);
  [[noreturn, gnu::noinline]] void refuse() const {
    fail("Can't resume a continuation a second time" + (obstacle_ ? ": it has " + obstacle_->to_utf8() : "") +
         ". It was called again");
  }
  void resume_copy(Call& call);
  void resume_original(Call& call, Frame* finished);

  Ref<String> obstacle_;  // Why there was no copy to be had. May be null.
};

// A handler mostly ends by calling its $k. Then nothing is copied, and its frame goes, so that a loop of effects runs
// in constant space.
[[gnu::flatten]] void Resumption::resume(Call& call) {
  auto& self = static_cast<Resumption&>(of(call));
  if (!self.suspension) self.refuse();
  if (call.code.flags) return self.resume_copy(call);  // There may be weak references to it.
  if (call.code.refs == 1) return self.resume_original(call, nullptr);
  Frame* caller = as_frame(current_continuation());
  if (!caller || caller->pc->code != OpCode::call || peek((*caller)[caller->pc->d]).counted() != &call.code ||
      !is_at_tail_call(*caller))
    return self.resume_copy(call);
  const Holdings held(*caller, call.code);
  if (call.code.refs != 1 + held.references) return self.resume_copy(call);
  const bool can_go = !held.has_others && !thread_state().is_nested && caller->want == Want::List &&
                      caller->refs == 1 && caller->scratch.size() == (caller->pc->has(Op::InScratch) ? call.size() : 0);
  self.resume_original(call, can_go ? caller : nullptr);
}

void Resumption::resume_copy(Call& call) {
  std::string obstacle;
  Suspension twin = suspension.copy(obstacle);
  if (!twin) obstacle_ = String::from_utf8(obstacle);
  if (!twin) return resume_original(call, nullptr);
  has_resumed = true;
  transfer(call, nullptr, [&] { twin.resume(call.arguments); });
}

void Resumption::resume_original(Call& call, Frame* finished) {
  transfer(call, nullptr, [&] {
    const Ref<Continuation> dropped = finished ? thread_state().interpreter->go_to(finished->caller()) : nullptr;
    suspension.resume(call.arguments);
  });
}

void handle(Call& call) {
  if (call.size() % 2 == 0) fail("handle needs a block, and then pairs of a name and a sub");
  const Ref<Array> table = Array::with_capacity(call.size() - 1);
  for (std::size_t index = 1; index < call.size(); index += 2) {
    table->push(to_string(call[index]));
    table->push(Value::reference(*code_argument(call[index + 1], "handle")));
  }
  Ref<Continuation> block = pending_call(*code_argument(call[0], "handle"), Want::List);
  transfer(call, nullptr, [&] { make<Handlers>(table)->enter(std::move(block)); });
}

Ref<Continuation> call_of_handler(const Call& call, Code& sub, Resumption& resumption) {
  Ref<Code> continuation = Code::make(resumption);
  continuation->package = call.code.package;
  const Ref<Array> arguments = Array::with_capacity(call.size());
  arguments->push(Value::owning(Tag::CodeRef, std::move(continuation)));
  for (const Value& value : call.arguments.subspan(1)) arguments->push(value);
  return pending_call(sub, Want::List, *arguments);
}

// This function's stack may be suspended too, so it must not be left holding the continuation.
void suspend_for(Call& call, Handlers& handlers, Code& sub) {
  Ref<Resumption> resumption = make<Resumption>();
  Ref<Continuation> handler = call_of_handler(call, sub, *resumption);
  transfer(call, &handlers, [&] {
    std::exchange(resumption, nullptr)->suspension = Suspension(handlers);
    Continuation& called = *handler;
    called.set_back(thread_state().interpreter->go_to(std::move(handler)));
  });
}

[[gnu::flatten]] void perform(Call& call) {
  if (!call[0].is_defined()) fail("perform needs the name of an effect");
  const Ref<String> effect = to_string(call[0]);
  for (Saved* record = thread_state().saves; record; record = record->older) {
    Enclosure* enclosure = record->enclosure();
    if (!enclosure || typeid(*enclosure) != typeid(Handlers)) continue;
    auto& handlers = static_cast<Handlers&>(*enclosure);
    if (Code* sub = handlers.sub_for(*effect)) return suspend_for(call, handlers, *sub);
  }
  fail("Unhandled effect \"" + effect->to_utf8() + "\"");
}

}  // namespace

void boot_effect() {
  Resumer::prepare();
  Package effects("Skein::Effect");
  transferring(effects.define_native("handle", handle)).prototype = String::make("&;@");
  transferring(effects.define_native("perform", perform));
}

}  // namespace skein
