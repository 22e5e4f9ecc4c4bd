// The values that Syntax::Keyword::Dynamically has given to variables, as an async sub inherits them.
#pragma once

#include <vector>

#include "vm/exec/saved.hpp"

namespace skein {

// Records that are not in force, whose `swap` puts in place what the running thread has set `dynamically` so far.
std::vector<Ref<Saved>> inherit_dynamic_values();

// An enclosure that holds some.
class DynamicValueHeir {
 public:
  std::vector<Ref<Saved>> inherited;

 protected:
  ~DynamicValueHeir() = default;
};

}  // namespace skein
