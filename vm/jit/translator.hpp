// Translates the ops of a body that have run, by basic-block versioning: an op is emitted once for each of the first
// few states of knowledge in which it is reached, and once more for all others.
#pragma once

#include <deque>

#include "vm/jit/emitter.hpp"
#include "vm/jit/profile.hpp"

namespace skein::jit {

class Translator final : public Emitter {
 public:
  // Native code calls it before it leaves for want of a translation. It gives the op back.
  using MissHandler = const Op* (*)(const Op* op, Frame& frame);
  struct Entrances {
    std::vector<std::pair<std::size_t, Label>> entries, landings;  // By the op's number: see Ways.
    std::optional<Label> start;                                    // See Body::native_start.
  };

  Translator(asmjit::CodeHolder& code, const Body& translated, const Gates& shared_gates, const Profile& profile,
             MissHandler on_miss);
  Entrances translate();
  double share_of_handlers() const;  // Among the ops that were observed, by how often they ran.
  std::size_t ops_emitted() const { return ops_emitted_; }

  // The rest is for the families of ops.

  const Seen& seen() const { return profile_.seen[number_of(op)]; }
  const Shape& shape(std::size_t operand) const { return seen().operands[operand]; }
  Label miss() override;
  // Which of so many cases to emit. A miss in one goes on to the next.
  std::size_t choose_case(std::size_t count);
  // A miss is nothing out of the ordinary, so it calls the handler, and does not leave native code.
  void expect_misses() { expects_misses_ = true; }

  // Goes on to the next op as part of this one, so that a miss still starts again here.
  void fuse_next();
  const Seen& seen_next() const { return profile_.seen[number_of(op) + 1]; }
  // The jump that the op's result serves only to decide, or null.
  const Op* jump_fed(OpCode kind) const;
  // These end the op, which otherwise goes on to the next.
  void jump(const Op* from);
  void branch(const Op* jump, x86::CondCode holds);  // By its flag Negated.
  void stop() { next_ = nullptr; }                   // Control has gone elsewhere.
  // Goes to `target` if the condition holds. The op then carries on as if it did not.
  void go_if(x86::CondCode condition, const Op* target);

 private:
  struct Version {
    Knowledge knowledge;
    Label label;
    bool is_emitted = false;
    Label top{};  // If it carries variables: past the code that loads them.
    Carried carried{};
  };
  struct Place {
    std::deque<Version> versions;
    std::uint8_t copies = 0;  // Of the op, that assume something.
    std::uint8_t predecessors = 0;
    bool is_in_loop = false;
    bool is_entry = false;
    bool has_no_native_form = false;
    std::optional<Label> exit, missed;
  };
  // A way to run an op after a guard has failed.
  struct Retry {
    const Op* op;
    Knowledge knowledge;
    Label label;
    std::size_t which_case;
  };
  static constexpr std::size_t by_handler = ~std::size_t{0};

  std::size_t number_of(const Op* any) const { return any - body.ops.data(); }
  Place& place_of(const Op* any) { return places_[number_of(any)]; }
  std::uint32_t count_of(const Op* any) const { return profile_.counts[number_of(any)]; }
  void sort_by_count(std::vector<const Op*>& ops) const;  // The most frequent first.
  void survey();
  bool has_room_for_copy(const Place& place) const;
  Version& version_for(const Op* target);
  Label label_for(const Op* target);
  Label exit_to(const Op* target);
  Label missed_at(const Op* target);

  void emit_pending();
  void emit_from(const Op* first, std::size_t which_case);
  bool arrive_at(const Op* target);
  void begin_loop(Version& version);
  void begin_op(const Op* next_op, std::size_t which_case);
  void finish_op();
  void call_handler();
  Label emit_landing(const Op* call);

  const Profile& profile_;
  const MissHandler on_miss_;
  const Knowledge nothing_;
  std::vector<Place> places_;
  std::deque<std::pair<const Op*, Version*>> pending_;
  std::deque<Retry> retries_;
  std::size_t ops_emitted_ = 0;
  Label report_miss_;

  // Of the op that is being translated.
  Knowledge known_before_;
  std::optional<Label> miss_;
  std::size_t case_ = 0, case_count_ = 1;
  bool expects_misses_ = false;
  const Op* next_ = nullptr;
};

}  // namespace skein::jit
