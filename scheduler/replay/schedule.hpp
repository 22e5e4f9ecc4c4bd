// A recorded schedule, and its file. docs/scheduling.md gives the format; every later Skein must read each version.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "scheduler/core/input_journal.hpp"
#include "scheduler/core/slice.hpp"

namespace skein {

struct Schedule {
  static constexpr int format_version = 2;

  struct Settings {
    std::string text() const;

    std::uint64_t seed = 0;
    bool has_virtual_time = false;
    std::uint64_t compiler = 0;  // The fingerprint of the one whose ops were counted. Format 1 does not say.
    unsigned modules = 0;        // A Preemption::Modules. Unguarded too if there was no preemption.
  };

  // The first six are what a thread does, having run some ops. The rest are an Arrival.
  enum class Action : std::uint8_t {
    Yields,
    IsPreempted,
    Blocks,  // On other threads.
    Finishes,
    Waits,  // For a descriptor or a time. Whether it has to depends on the world, so a replay may differ.
    Runs,   // And goes on, after the arrivals that follow.
    Expires,
    Wakes,
    Signals,
  };

  struct Step {
    static Step of(const Slice& slice);
    static Step of(const Arrival& arrival);
    bool is_arrival() const { return action >= Action::Expires; }
    std::string text() const;
    std::string description() const;  // "thread 2 yields at line 7"

    Action action;
    std::uint64_t subject;   // A thread's id, or an Arrival's subject.
    std::uint64_t ops = 0;   // Or its choice.
    std::uint32_t line = 0;  // Of the program, where the thread then stands.
    std::size_t line_in_file = 0;
  };

  static std::string text_of(const InputJournal::Input& input);

  // Throws std::runtime_error with a message for the user.
  static Schedule read(std::istream& file);

  Settings settings;
  std::vector<Step> steps;
  std::vector<std::pair<InputJournal::Input, std::size_t>> inputs;  // Each with its line in the file.
  std::size_t last_line = 0;
};

}  // namespace skein
