// Every schedule up to a number of preemptions, fewest first, with dynamic partial-order reduction: a run's option is
// followed only if what it would put off conflicts with something that another thread did later in that run.
#pragma once

#include <set>

#include "scheduler/explore/plan.hpp"

namespace skein {

class ExhaustiveSearch {
 public:
  explicit ExhaustiveSearch(std::size_t most_preemptions) : most_preemptions_(most_preemptions) {}

  std::optional<Plan> next();
  void learn_from(const RunLog& run);

 private:
  const std::size_t most_preemptions_;
  std::set<std::tuple<std::size_t, std::size_t, Plan>> untried_{{0, 0, {}}};  // By preemptions, and then by length.
  std::set<Plan> seen_;
};

}  // namespace skein
