// Skein's C++ API: Perl runtimes, and the values that go in and out of them. docs/embedding.md is the manual.
// Include <skein/asio.hpp> instead to run Perl on an Asio executor.
#pragma once

#include "api/containers.hpp"
#include "api/conversions.hpp"
#include "api/error.hpp"
#include "api/runtime.hpp"
#include "api/value.hpp"

// The VM has classes of the same names. So the API lives in skein::api, which the library's own code can tell apart
// from them by leaving out this file, and a host knows it simply as skein.
namespace skein {
using namespace api;
}
