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
  struct Copy {
    int slot;
    Register holder;
  };

  RegisterCache(std::initializer_list<Register> registers) : by_age_(registers) {}

  // The one that has gone unused for longest. So an op can hold as many as there are, and has nothing to give back.
  Register take() { return take(by_age_.front()); }
  Register take(Register wanted) {
    std::erase_if(copies_, [&](const Copy& copy) { return copy.holder == wanted; });
    return touch(wanted);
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
  // Those of the slots before `end`, one to a register.
  std::vector<Copy> copies_before(int end) const {
    std::vector<Copy> found;
    for (const Copy& copy : copies_)
      if (copy.slot < end && std::ranges::count(found, copy.holder, &Copy::holder) == 0) found.push_back(copy);
    return found;
  }
  void forget_all() { copies_.clear(); }

 private:
  std::vector<Register> by_age_;
  std::vector<Copy> copies_;
};

}  // namespace skein::jit
