// Time::Piece's strptime. Unlike the C library's it takes its names from the module, and the text may end early.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <vector>

namespace skein {

struct CalendarNames {
  std::vector<std::string> months, short_months, days, short_days;
  std::vector<std::string> half_days;  // AM and PM.
};

enum class TimeBasis : bool { Universal, Local };

// Takes what it has read off the front of `text`. Gives nothing if that does not fit the format.
std::optional<std::tm> parse_time(std::string_view& text, std::string_view format, const CalendarNames& names,
                                  TimeBasis basis);

}  // namespace skein
