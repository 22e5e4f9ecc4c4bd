// Which engine runs a pattern. They all give the same answer, so this is only a matter of speed.
#pragma once

#include "vm/regex/engines/engine.hpp"

namespace skein::regex {

// The engine that is quickest for the tree, or null if that is the backtracking engine.
struct ChosenEngine {
  std::unique_ptr<Engine> engine;
  bool is_cheap_to_enter = false;
};
enum class PcreUse : std::uint8_t { Allowed, Forbidden };
ChosenEngine choose_engine(const Tree& tree, PcreUse pcre);

// For tests that compare the engines: "jit", "interpreter" or "backtracker" is used wherever it can be, for the
// patterns that are first matched from now on, until the name is "automatic".
void prefer_engine(std::string_view name);

}  // namespace skein::regex
