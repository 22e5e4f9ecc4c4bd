// Running a test's C++ on the main thread of a fresh runtime, where it can make values and call Perl.
#pragma once

#include <doctest/doctest.h>

#include "runtime/core/runtime.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"

namespace skein {

inline void in_runtime(const std::function<void()>& test) {
  Scheduler scheduler;
  Runtime runtime(scheduler);
  bool has_finished = false;
  runtime.start({.name = "test", .source = ""}, [&] {
    test();
    has_finished = true;
  });
  scheduler.run();
  CHECK(has_finished);
  CHECK(runtime.exit_status() == 0);
}

inline Value perl(std::string_view source) { return evaluate(*String::make(source)); }

}  // namespace skein
