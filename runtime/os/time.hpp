// Conversions between seconds and the system's forms of time.
#pragma once

#include <sys/time.h>

#include <ctime>

#include "vm/object/list.hpp"

namespace skein {

inline double to_seconds(const timeval& time) { return static_cast<double>(time.tv_sec) + time.tv_usec / 1e6; }
inline double to_seconds(const timespec& time) { return static_cast<double>(time.tv_sec) + time.tv_nsec / 1e9; }
timeval to_timeval(double seconds);
timespec to_timespec(double seconds);

timespec wall_clock();

// The nine values of `localtime`.
List calendar_fields(const std::tm& time);

}  // namespace skein
