// Local improvements to emitted ops. While it works, jumps hold the index of their target.
#include "vm/compiler/compiler.hpp"

namespace skein {
namespace {

bool is_jump(const Op& op) { return info_of(op.code).operands[3] == 'j'; }

bool falls_through(const Op& op) {
  using enum OpCode;
  return op.code != jump && op.code != return_value && op.code != return_list && op.code != die && op.code != jump_out;
}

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
      if (is_kept_[previous] && !is_target_[index] && fuse(ops_[previous], ops_[index])) is_kept_[index] = false;
      else previous = index;
    }
    compact();
    mark_element_paths();
  }

 private:
  // Both ops stay, so that the first can leave the rare cases to the second, and a jump can still reach it.
  void mark_element_paths() {
    using enum OpCode;
    for (std::size_t index = 0; index + 1 < ops_.size(); ++index) {
      Op& first = ops_[index];
      const Op& read = ops_[index + 1];
      const bool is_read = read.code == array_element || read.code == hash_field || read.code == hash_element;
      if (first.code == element_vivify && first.sigil && !first.has(Op::Assigns) && is_read && read.b == first.a &&
          read.c != first.a)
        first.code = element_path;
    }
  }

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
        if (!falls_through(ops_[index])) break;
      }
    }
  }

  // Makes `first` do the work of both, if it can.
  bool fuse(Op& first, const Op& second) const {
    const bool gives_operand = info_of(first.code).operands[0] == 'w' && first.a == second.b &&
                               !first.has(Op::Assigns | Op::Modifies | Op::Aliases);
    if (second.code == OpCode::take && gives_operand) {
      first.a = second.a;
      first.flags |= second.flags & Op::Assigns;
      return true;
    }
    // `next if ...`: a branch over a jump is the opposite branch.
    if (second.code == OpCode::jump && first.code > OpCode::jump && first.code <= OpCode::jump_if_same_string &&
        &ops_[first.d] == &second + 1) {
      first.flags ^= Op::Negated;
      first.d = second.d;
      return true;
    }
    if (second.code == OpCode::jump_if && second.has(Op::Takes) && gives_operand && first.code == OpCode::compare)
      return fuse_comparison(first, second);
    if (first.code != OpCode::clear || second.code != OpCode::clear || first.b == 0 || second.b == 0) return false;
    // Slots are cleared from the top down, so the second range must be the lower.
    if (second.a + operand_at(Space::Slot, second.b) != first.a) return first.a == second.a && first.b == second.b;
    first.a = second.a;
    first.b += second.b;
    return true;
  }

  static bool fuse_comparison(Op& comparison, const Op& jump) {
    using enum Overload;
    switch (comparison.operation) {
      case Less: comparison.code = OpCode::jump_if_less; break;
      case LessEqual: comparison.code = OpCode::jump_if_less_equal; break;
      case Greater: comparison.code = OpCode::jump_if_greater; break;
      case GreaterEqual: comparison.code = OpCode::jump_if_greater_equal; break;
      case Equal:
      case NotEqual: comparison.code = OpCode::jump_if_equal; break;
      case StringEqual:
      case StringNotEqual: comparison.code = OpCode::jump_if_same_string; break;
      default: return false;
    }
    const bool is_inequality = comparison.operation == NotEqual || comparison.operation == StringNotEqual;
    comparison.flags = jump.has(Op::Negated) != is_inequality ? Op::Negated : 0;
    comparison.a = 0;
    comparison.d = jump.d;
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
