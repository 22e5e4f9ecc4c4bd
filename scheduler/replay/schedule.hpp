// A recorded schedule, and its file. docs/scheduling.md gives the format; every later Skein must read each version.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "scheduler/core/slice.hpp"

namespace skein {

struct Schedule {
  static constexpr int format_version = 2;

  struct Settings {
    std::string text() const;

    std::uint64_t seed = 0;
    bool has_virtual_time = false;
    std::uint64_t compiler = 0;  // The fingerprint of the one whose ops were counted. Format 1 does not say.
  };

  // All but the last are what a thread does, having run some ops.
  enum class Action : std::uint8_t {
    Yields,
    IsPreempted,
    Blocks,  // On other threads.
    Finishes,
    Waits,  // For a descriptor or a time. Whether it has to depends on the world, so a replay may differ.
    Runs,   // And goes on, after the timers that follow.
    Expires,
  };

  struct Step {
    static Step of(const Slice& slice);
    std::string text() const;
    std::string description() const;  // "thread 2 yields at line 7"

    Action action;
    std::uint64_t subject;  // A thread's id, or a timer's label.
    std::uint64_t ops = 0;
    std::uint32_t line = 0;  // Of the program, where the thread then stands.
  };

  // Throws std::runtime_error with a message for the user.
  static Schedule read(std::istream& file);

  Settings settings;
  std::size_t header_lines = 3;
  std::vector<Step> steps;
};

}  // namespace skein
