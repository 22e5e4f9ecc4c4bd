// When a read of a terminal returns, which poll(2) does not always know; and waiting for its output to be sent.
#pragma once

#include <cstddef>
#include <optional>

#include "scheduler/core/waiting.hpp"

namespace skein {

// VMIN and VTIME, as termios(3) describes them.
struct RawMode {
  // Nothing if a read returns just when poll(2) says that it would.
  static std::optional<RawMode> of(int terminal);

  // Waits for as long as a read of `size` bytes would. Ready when that is over, even if nothing has come.
  Wake await_input(int terminal, std::size_t size) const;
  bool is_met_by(std::size_t available, std::size_t size) const;

  std::size_t least;
  double seconds;
};

// Nothing if the terminal has hung up.
std::optional<std::size_t> available_input(int terminal);
// Then a read does not wait for input: it stops the process, or fails.
bool is_in_background_of(int terminal);

// Waits, while other threads run, until the driver holds no more output. False, with $! set, if a signal ends that.
bool await_sent_output(int terminal);

}  // namespace skein
