#include "vm/exec/shelf.hpp"

#include <typeinfo>

#include "vm/exec/machine.hpp"

namespace skein {
namespace {

class Mark final : public Saved {
  void restore() override {}
};

}  // namespace

void Shelf::mark() {
  Saved* mark = new Mark;
  mark->older = std::exchange(thread_state().saves, mark);
}

Shelf Shelf::take() {
  Shelf shelf;
  for (ThreadState& thread = thread_state();;) {
    Saved* record = std::exchange(thread.saves, thread.saves->older);
    if (typeid(*record) == typeid(Mark)) {
      release(record);
      return shelf;
    }
    record->shelve();
    record->older = std::exchange(shelf.oldest_, record);
  }
}

void Shelf::put_back() {
  while (Saved* record = oldest_) {
    oldest_ = std::exchange(record->older, std::exchange(thread_state().saves, record));
    record->at_switch = Saved::AtSwitch::Undecided;
    record->shelve();
  }
}

void Shelf::discard() {
  while (oldest_) release(std::exchange(oldest_, oldest_->older));
}

}  // namespace skein
