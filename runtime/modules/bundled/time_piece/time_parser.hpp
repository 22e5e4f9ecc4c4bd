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

std::tm start_of_1970();

// The versions of the module that pass defaults also take more forms, and give a time with a zone as local.
// Takes what it has read off the front of `text`. Gives nothing if that does not fit the format.
std::optional<std::tm> parse_time(std::string_view& text, std::string_view format, const CalendarNames& names,
                                  TimeBasis basis, const std::optional<std::tm>& defaults);

}  // namespace skein
