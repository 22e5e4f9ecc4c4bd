// Where a thread has got to in a system database, for getpwent and its kind. The C library has one position for the
// whole process, so a thread takes a copy of the database as it starts.
#pragma once

#include <deque>
#include <mutex>

#include "runtime/os/database_record.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"

namespace skein {

template <class Entry>
class DatabasePosition final : public Object {
 public:
  // `close` and `look_up` are such as endpwent and getpwent_r. Null at the end.
  template <class LookUp>
  static const Entry* next(void (*close)(), LookUp look_up) {
    DatabasePosition& own = thread_state().own<DatabasePosition>();
    if (own.records_.empty()) own.copy(close, look_up);
    else if (own.records_.size() > 1) own.records_.pop_front();
    return own.records_.front().get();
  }

  // The builtins that start again, such as setpwent and endpwent.
  static void rewind(Call& call) {
    thread_state().own<DatabasePosition>().records_.clear();
    call.give(true);
  }

 private:
  template <class LookUp>
  void copy(void (*close)(), LookUp look_up) {
    static std::mutex position_in_library;
    const std::lock_guard guard(position_in_library);
    constexpr std::size_t usual_size = 256;
    close();
    do records_.emplace_back().read(look_up, usual_size);
    while (records_.back().get());
    close();
  }

  std::deque<DatabaseRecord<Entry>> records_;  // From the one that was last given. The last is empty.
};

}  // namespace skein
