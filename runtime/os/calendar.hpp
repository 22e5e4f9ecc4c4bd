// Broken-down times, for POSIX and Time::Piece.
#pragma once

#include <ctime>

#include "vm/object/value.hpp"

namespace skein {

// From values in the order of `localtime`. Those that are left out are zero, but for daylight saving: unknown.
std::tm to_calendar(Values fields);

// Carries fields that are out of range into the next ones, and works out the days of the week and of the year.
// It consults no time zone, and keeps a leap second.
void normalize_calendar(std::tm& time);

// strftime(3) in the runtime's locale.
Value format_calendar(TextView format, const std::tm& time);

}  // namespace skein
