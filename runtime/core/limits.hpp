// What a script that is not trusted may use and do. Runtime::set_limits applies them; docs/limits.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace skein {

// Classes of operation that can be denied. Combine them with |.
enum class Denied : std::uint8_t { Nothing = 0, Files = 1, Network = 2, Process = 4, All = 7 };

constexpr Denied operator|(Denied left, Denied right) {
  return static_cast<Denied>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}
constexpr Denied operator&(Denied left, Denied right) {
  return static_cast<Denied>(static_cast<unsigned>(left) & static_cast<unsigned>(right));
}

// Zero is no limit.
struct Limits {
  std::size_t max_memory = 0;   // Bytes of the runtime's heap.
  std::uint64_t max_ops = 0;    // Of all its threads together, from the time that it is set.
  std::uint64_t max_depth = 0;  // Calls in progress in one thread.
  Denied denied = Denied::Nothing;
};

}  // namespace skein
