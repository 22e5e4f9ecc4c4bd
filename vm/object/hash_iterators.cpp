// Each thread has its own position of `each`. A hash holds that of the thread that used it last; any others that are
// part of the way through wait in a side table.
//
// New keys go at the end, so a loop that adds one for each that it visits would never finish. The first addition
// therefore limits the iteration to as many more steps as there were keys left.
#include <algorithm>

#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

struct WaitingIterators : FreeHook {
  void freed(Referent& hash) override { by_hash.erase(&hash); }

  using PositionByThread = std::unordered_map<std::uint32_t, std::uint32_t>;
  std::unordered_map<const Referent*, PositionByThread> by_hash;
};

struct StepLimits : FreeHook {
  void freed(Referent& hash) override { steps_left.erase(&hash); }

  std::unordered_map<const Referent*, std::size_t> steps_left;
};

}  // namespace

void Hash::limit_iteration() {
  auto& limits = realm().state<StepLimits>();
  if (!limits.steps_left.contains(this)) on_free(*this, limits);
  limits.steps_left[this] = std::count_if(entries_ + std::min(each_position_, used_), entries_ + used_,
                                          [](const Entry& entry) { return entry.exists(); });
  set(GrewInEach);
}

bool Hash::use_up_step() { return realm().state<StepLimits>().steps_left[this]-- > 0; }

void Hash::take_over_iterator() {
  unset(GrewInEach);
  const std::uint32_t previous = std::exchange(each_owner_, heap().running_thread);
  if (each_position_ == 0 && !has(HasWeakRefs)) return;
  auto& waiting = realm().state<WaitingIterators>();
  if (each_position_ != 0) {
    if (!waiting.by_hash.contains(this)) on_free(*this, waiting);
    waiting.by_hash[this][previous] = std::exchange(each_position_, 0);
  }
  const auto positions = waiting.by_hash.find(this);
  if (positions == waiting.by_hash.end()) return;
  if (const auto own = positions->second.extract(each_owner_)) each_position_ = own.mapped();
}

}  // namespace skein
