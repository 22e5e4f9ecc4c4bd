// Each thread has its own position of `each`. A hash holds that of the thread that used it last; any others that are
// part of the way through wait in a side table.
#include "vm/exec/machine.hpp"
#include "vm/value/side_tables.hpp"

namespace skein {
namespace {

struct WaitingIterators : FreeHook {
  void freed(Referent& hash) override { by_hash.erase(&hash); }

  using PositionByThread = std::unordered_map<std::uint32_t, std::uint32_t>;
  std::unordered_map<const Referent*, PositionByThread> by_hash;
};

}  // namespace

void Hash::take_over_iterator() {
  const std::uint32_t previous = std::exchange(each_owner_, heap().running_thread);
  if (each_position_ == 0 && !has(HasWeakRefs)) return;
  auto& waiting = machine().state<WaitingIterators>();
  if (each_position_ != 0) {
    if (!waiting.by_hash.contains(this)) on_free(*this, waiting);
    waiting.by_hash[this][previous] = std::exchange(each_position_, 0);
  }
  const auto positions = waiting.by_hash.find(this);
  if (positions == waiting.by_hash.end()) return;
  if (const auto own = positions->second.extract(each_owner_)) each_position_ = own.mapped();
}

}  // namespace skein
