// What --jit and --dump=native have asked for.
#pragma once

#include <cstdint>

namespace skein {

struct JitSettings {
  enum class Mode : std::uint8_t { Off, On, Eager } mode = Mode::On;
  bool dumps_code = false;
};

}  // namespace skein
