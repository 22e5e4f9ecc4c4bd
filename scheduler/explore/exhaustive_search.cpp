#include "scheduler/explore/exhaustive_search.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace skein {
namespace {

using Event = RunLog::Event;

// The accesses in the rest of a run.
class Future {
 public:
  // Gives whether this one, which comes before them, conflicts with another thread's.
  bool add(const Event& access) {
    const std::uint32_t thread = access.deviation.thread;
    const bool writes = access.kind == Event::Kind::Write;
    Uses& uses = uses_[access.object];
    const bool conflicts = (writes ? uses.all : uses.writers).has_other_than(thread) ||
                           uses_[RunLog::everything].all.has_other_than(thread) ||
                           (access.object == RunLog::everything && anything_.has_other_than(thread));
    uses.all.add(thread);
    anything_.add(thread);
    if (writes) uses.writers.add(thread);
    return conflicts;
  }

 private:
  struct Threads {
    void add(std::uint32_t thread) {
      are_several |= one && one != thread;
      one = thread;
    }
    bool has_other_than(std::uint32_t thread) const { return are_several || (one && one != thread); }

    std::uint32_t one = 0;
    bool are_several = false;
  };
  struct Uses {
    Threads all, writers;
  };

  std::unordered_map<std::uintptr_t, Uses> uses_;
  Threads anything_;
};

// What putting some work off could change.
struct Stake {
  bool conflicts = false;
  bool writes = false;  // That matters to a timer, whose thread may not have run in this run at all.
};

}  // namespace

std::optional<Plan> ExhaustiveSearch::next() {
  if (untried_.empty()) return std::nullopt;
  return std::get<Plan>(std::move(untried_.extract(untried_.begin()).value()));
}

void ExhaustiveSearch::learn_from(const RunLog& run) {
  Plan before = run.plan();
  Future future;
  Stake step, slice, put_off;
  for (const Event& event : run.events() | std::views::reverse) {
    switch (event.kind) {
      case Event::Kind::Read:
      case Event::Kind::Write:
        step.conflicts |= future.add(event);
        step.writes |= event.kind == Event::Kind::Write;
        slice = {slice.conflicts || step.conflicts, slice.writes || step.writes};
        break;
      case Event::Kind::Step: put_off = std::exchange(step, {}); break;
      case Event::Kind::Stop: put_off = std::exchange(slice, step = {}); break;
      case Event::Kind::Taken: before.pop_back(); break;
      case Event::Kind::Option:
        if (!put_off.conflicts && !(put_off.writes && event.deviation.target == Deviation::timer)) break;
        const auto cost =
            static_cast<std::size_t>(std::ranges::count(before, false, &Deviation::is_free)) + !event.deviation.is_free;
        if (cost > most_preemptions_) break;
        Plan plan = before;
        plan.push_back(event.deviation);
        if (seen_.insert(plan).second) untried_.emplace(cost, plan.size(), plan);
    }
  }
}

}  // namespace skein
