// This folder searches for schedules that make a program fail. A Guide (guide.hpp) is the policy of one run, and leaves
// a RunLog for the process that explores. That one shrinks a failure's Plan, or asks exhaustive_search.hpp for the
// next.
//
// In the usual schedule a thread runs until it stops by itself, and then the one that has been ready longest runs. A
// Plan is any other schedule, given by where it deviates from that.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skein {

struct Deviation {
  static constexpr std::uint32_t timer = 0;  // As a target: the earliest expires now, and whoever it wakes runs.
  auto operator<=>(const Deviation&) const = default;

  std::uint32_t thread;  // The one that ran last,
  std::uint32_t step;    // and how many ops it has run and stops it has made.
  std::uint32_t target;
  bool preempts;  // Otherwise that thread has stopped by itself.
  bool is_free;   // Of the bound on preemptions: that thread cannot go on.
};
using Plan = std::vector<Deviation>;

std::string text_of(const Plan& plan);  // "2p14-3,3s20-0"
std::optional<Plan> parse_plan(std::string_view text);

// Tries ever shorter plans, until no one deviation can be left out of the last that failed, or patience runs out.
void shrink(Plan failing, const std::function<bool(const Plan&)>& fails, const std::function<bool()>& is_patient);

// It is in memory that two processes share, so that it is whole however the run ends.
struct RunLog {
  struct Event {
    enum class Kind : std::uint8_t {
      Taken,   // A deviation.
      Option,  // One that could have been, before the next Step or Stop.
      Step,    // The accesses up to the next are not divided.
      Stop,    // A thread has stopped by itself, and so the next is chosen.
      Read,
      Write,
    } kind;
    Deviation deviation;    // For an access, only its thread.
    std::uintptr_t object;  // Of an access.
  };
  static constexpr std::uintptr_t the_world = 1, everything = 2;  // Objects.

  std::span<const Event> events() const { return {all_events.data(), event_count}; }
  Plan plan() const;

  // From the explorer.
  std::uint64_t most_ops;
  bool wants_accesses;
  // From the run.
  std::uint64_t ops, choices, timer_choices;
  bool is_cut_short;  // There was no room for all its events.
  std::size_t event_count, story_size;
  std::array<char, 65536> story;  // A line for each deviation.
  std::array<Event, 1 << 22> all_events;
};

}  // namespace skein
