// Local improvements to emitted ops. While it works, jumps hold the index of their target.
#include "vm/compiler/compiler.hpp"

namespace skein {
namespace {

bool is_jump(const Op& op) { return info_of(op.code).jumps(); }

class Peephole {
 public:
  explicit Peephole(Body& body) : body_(body), ops_(body.ops), is_target_(ops_.size()), is_kept_(ops_.size()) {}

  void run() {
    for (std::size_t index = 0; index < ops_.size(); ++index)
      if (is_jump(ops_[index])) ops_[index].d += static_cast<Operand>(index);
    thread_jumps();
    keep_reachable();
    std::size_t previous = 0;
    for (std::size_t index = 1; index < ops_.size(); ++index) {
      if (!is_kept_[index]) continue;
      if (ops_[previous].code == OpCode::jump && ops_[previous].d == static_cast<Operand>(index) &&
          !is_target_[previous])
        is_kept_[previous] = false;
      if (is_kept_[previous] && !is_target_[index] && absorb(ops_[previous], ops_[index])) is_kept_[index] = false;
      else previous = index;
    }
    compact();
  }

 private:
  // The ops that an unwind can land on.
  template <class Visit>
  void for_each_landing(const Visit& visit) {
    for (Region& region : body_.regions)
      for (std::uint32_t* landing : {&region.last, &region.next, &region.redo}) visit(*landing);
    for (Body::Label& label : body_.labels) visit(label.op);
  }

  void thread_jumps() {
    constexpr int most_hops = 8;  // A loop of jumps is possible.
    for (Op& op : ops_)
      for (int hop = 0; is_jump(op) && ops_[op.d].code == OpCode::jump && hop < most_hops; ++hop) op.d = ops_[op.d].d;
  }

  void keep_reachable() {
    PooledVector<std::uint32_t> starts{0};
    for_each_landing([&](std::uint32_t landing) { starts.push_back(landing); });
    while (!starts.empty()) {
      std::uint32_t index = starts.back();
      starts.pop_back();
      for (is_target_[index] = true; !is_kept_[index]; ++index) {
        is_kept_[index] = true;
        if (is_jump(ops_[index])) starts.push_back(ops_[index].d);
        if (info_of(ops_[index].code).has(Effect::Stops)) break;
      }
    }
  }

  // Changes the operands of `first` so that `second` is not needed, if that can be done.
  bool absorb(Op& first, const Op& second) const {
    const bool gives_operand = info_of(first.code).roles[0] == Role::Out && first.a == second.b &&
                               !first.has(Op::Assigns | Op::Modifies | Op::Aliases | Op::AssignedTo | Op::PassesBoxes);
    if (second.code == OpCode::take && gives_operand) {
      first.a = second.a;
      first.flags |= second.flags & Op::Assigns;
      return true;
    }
    // `next if ...`: a branch over a jump is the opposite branch.
    if (second.code == OpCode::jump && (info_of(first.code).flags & Op::Negated) && &ops_[first.d] == &second + 1) {
      first.flags ^= Op::Negated;
      first.d = second.d;
      return true;
    }
    if (first.code != OpCode::clear || second.code != OpCode::clear || first.d == 0 || second.d == 0) return false;
    // Slots are cleared from the top down, so the second range must be the lower.
    if (second.a + operand_at(Space::Slot, second.d) != first.a) return first.a == second.a && first.d == second.d;
    first.a = second.a;
    first.d += second.d;
    return true;
  }

  void compact() {
    PooledVector<std::uint32_t> moved_to(ops_.size());
    std::uint32_t count = 0;
    for (std::size_t index = 0; index < ops_.size(); ++index) {
      moved_to[index] = count;
      if (is_kept_[index]) ops_[count++] = ops_[index];
    }
    ops_.resize(count, ops_[0]);
    ops_.shrink_to_fit();
    for (std::uint32_t index = 0; index < count; ++index)
      if (is_jump(ops_[index])) ops_[index].d = static_cast<Operand>(moved_to[ops_[index].d] - index);
    for_each_landing([&](std::uint32_t& landing) { landing = moved_to[landing]; });
  }

  Body& body_;
  std::vector<Op>& ops_;
  PooledVector<std::uint8_t> is_target_, is_kept_;
};

}  // namespace

void peephole(Body& body) { Peephole(body).run(); }

}  // namespace skein
