// The digits of sprintf's floating-point conversions. Under `use locale` they have its decimal point.
#pragma once

#include <optional>
#include <string>

namespace skein {

struct FloatFormat {
  char conversion;  // One of "aefgAEFG".
  std::optional<std::size_t> precision;
  bool keeps_point = false;  // The # flag.
};

// `magnitude` is finite and not negative. There is no sign, no padding and no "0x".
std::string format_float(double magnitude, const FloatFormat& format);

}  // namespace skein
