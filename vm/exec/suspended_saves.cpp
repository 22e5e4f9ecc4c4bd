#include "vm/exec/suspended_saves.hpp"

#include <typeinfo>

#include "vm/exec/machine.hpp"

namespace skein {
namespace {

class Mark final : public Saved {
  void restore() override {}
};

}  // namespace

void SuspendedSaves::mark() {
  Saved* mark = new Mark;
  mark->older = std::exchange(thread_state().saves, mark);
}

SuspendedSaves SuspendedSaves::take() {
  SuspendedSaves saves;
  for (ThreadState& thread = thread_state();;) {
    Saved* record = std::exchange(thread.saves, thread.saves->older);
    if (typeid(*record) == typeid(Mark)) {
      release(record);
      return saves;
    }
    record->swap_with_chain();
    record->older = std::exchange(saves.oldest_, record);
  }
}

SuspendedSaves SuspendedSaves::take_through(const Saved& oldest) {
  SuspendedSaves saves;
  for (ThreadState& thread = thread_state(); saves.oldest_ != &oldest;) {
    Saved* record = std::exchange(thread.saves, thread.saves->older);
    record->swap_with_chain();
    record->older = std::exchange(saves.oldest_, record);
  }
  return saves;
}

Saved* SuspendedSaves::add_after(Saved* newest, Ref<Saved> record) {
  return (newest ? newest->older : oldest_) = static_cast<Saved*>(record.leak_counted());
}

void SuspendedSaves::put_back() {
  while (Saved* record = oldest_) {
    oldest_ = std::exchange(record->older, std::exchange(thread_state().saves, record));
    record->at_switch = Saved::AtSwitch::Undecided;
    record->swap_with_chain();
  }
}

void SuspendedSaves::discard() {
  while (oldest_) release(std::exchange(oldest_, oldest_->older));
}

}  // namespace skein
