// Whoever parks a thread says what for. Deadlock reports, traces and recordings all read that.
#pragma once

#include <cstdint>

namespace skein {

// What a thread is blocked on. Threads that only other threads could wake are what a deadlock is made of.
struct Awaited {
  enum class Source : std::uint8_t { Threads, World };

  const char* kind;  // One word, for Skein::Thread::waits_for.
  const char* description;
  Source source = Source::Threads;
};

}  // namespace skein
