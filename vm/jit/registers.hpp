// Machine registers as a cache of slots. Every write goes through to the frame, so a register can be taken back, and
// native code left, at any time and with nothing to save.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/jit/gates.hpp"

namespace skein::jit {

template <class Register>
class RegisterCache {
 public:
  RegisterCache(std::initializer_list<Register> registers) : by_age_(registers) {}

  // The one that has gone unused for longest. So an op can hold as many as there are, and has nothing to give back.
  Register take() {
    const Register oldest = by_age_.front();
    std::erase_if(copies_, [&](const Copy& copy) { return copy.holder == oldest; });
    return touch(oldest);
  }
  Register touch(Register used) {
    const auto place = std::ranges::find(by_age_, used);
    std::rotate(place, place + 1, by_age_.end());
    return used;
  }

  std::optional<Register> find(int slot) {
    const auto copy = std::ranges::find(copies_, slot, &Copy::slot);
    return copy == copies_.end() ? std::nullopt : std::optional(touch(copy->holder));
  }
  void remember(int slot, Register holder) {
    if (slot >= 0) copies_.push_back({slot, holder});
  }
  void forget(int slot) {
    std::erase_if(copies_, [&](const Copy& copy) { return copy.slot == slot; });
  }
  void forget_all() { copies_.clear(); }

 private:
  struct Copy {
    int slot;
    Register holder;
  };

  std::vector<Register> by_age_;
  std::vector<Copy> copies_;
};

}  // namespace skein::jit
