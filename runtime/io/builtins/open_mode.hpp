// What the second argument of `open` asks for.
#pragma once

#include "runtime/io/handle.hpp"

namespace skein {

struct OpenMode {
  enum class Target : std::uint8_t {
    Path,
    Command,    // "-|" and "|-"
    Duplicate,  // "<&"
    Alias,      // "<&="
    Standard,   // "-" and ">-"
  };

  // Two-argument open, where `text` ends in the path, command or handle name.
  static OpenMode from_specification(std::string_view text);
  // Three-argument open, where it ends in layers. Fails if it is not a mode.
  static OpenMode from_mode(std::string_view text);

  Target target = Target::Path;
  FileAccess access = FileAccess::Read;
  bool truncates = false;
  std::string rest;  // What follows the mode's own characters.
};

[[noreturn]] void fail_unknown_mode(std::string_view text);

}  // namespace skein
