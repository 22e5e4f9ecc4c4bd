// What a program has taken from the outside world, in order. --record writes it, and --replay gives it back in place
// of the world. runtime/os/world.hpp has the system calls that go through it.
#pragma once

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace skein {

class InputJournal {
 public:
  struct Input {
    std::string call;
    std::int64_t result = 0;
    int error = 0;        // errno, if the result is negative.
    std::string bytes{};  // What the call filled in.
  };

  virtual bool is_replay() const = 0;
  // The next input. Null while recording, and if that was of another call, which is a departure.
  virtual const Input* replay(std::string_view /*call*/) { return nullptr; }
  virtual void record(const Input& /*input*/) {}

  // For a call that has only a result.
  template <class Action>
  std::int64_t pass(std::string_view call, const Action& perform) {
    const Input* const known = replay(call);
    const Input input = known ? *known : Input{std::string(call), perform(), errno};
    if (!known) record(input);
    if (input.result < 0) errno = input.error;
    return input.result;
  }

  class Pause;

 protected:
  ~InputJournal() = default;
};

inline constinit thread_local InputJournal* active_journal = nullptr;  // Null unless a run is recorded or replayed.

// For a C++ scope whose work is not part of a replay.
class InputJournal::Pause {
 public:
  Pause() = default;
  ~Pause() { active_journal = paused_; }
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;

 private:
  InputJournal* const paused_ = std::exchange(active_journal, nullptr);
};

}  // namespace skein
