// A request as the application gets it.
#pragma once

#include "runtime/psgi/job.hpp"
#include "vm/object/hash.hpp"

namespace skein::psgi {

// In the running machine. `constants` has what is the same for every request. It takes the request's body.
Ref<Hash> make_environment(const std::shared_ptr<Job>& job, Hash& constants);

}  // namespace skein::psgi
