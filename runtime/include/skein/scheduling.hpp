// skein::Policy, skein::RunLoop and skein::Continuation, for a host to derive from. Give them to a runtime with its
// `set_policy`, `set_run_loop` and `define_continuation`.
#pragma once

#include "api/scheduling.hpp"
#include "skein.hpp"
