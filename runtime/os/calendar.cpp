// Normalising and formatting of broken-down times.
#include "runtime/os/calendar.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "runtime/os/locale.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/convert.hpp"

namespace skein {

std::tm to_calendar(Values fields) {
  std::tm time{};
  time.tm_isdst = -1;
  const std::array targets{&time.tm_sec,  &time.tm_min,  &time.tm_hour, &time.tm_mday, &time.tm_mon,
                           &time.tm_year, &time.tm_wday, &time.tm_yday, &time.tm_isdst};
  for (std::size_t index = 0; index < std::min(fields.size(), targets.size()); ++index)
    *targets[index] = static_cast<int>(to_int(fields[index]));
  return time;
}

void normalize_calendar(std::tm& time) {
  const bool is_leap_second = time.tm_sec == 60;
  const int daylight_saving = time.tm_isdst;
  time.tm_sec -= is_leap_second;
  ::timegm(&time);
  time.tm_sec += is_leap_second;
  time.tm_isdst = daylight_saving;
}

Value format_calendar(TextView format, const std::tm& time) {
  constexpr std::size_t longest_text = std::size_t{1} << 24;
  // Without the space, an empty result could not be told from one that does not fit.
  const std::string pattern = ' ' + std::string(format.bytes);
  std::string text;
  std::size_t size = 0;
  for (std::size_t room = 128; size == 0; room *= 4) {
    if (room > longest_text) return format;
    text.resize(room);
    size = ::strftime_l(text.data(), room, pattern.c_str(), &time, current_locale());
  }
  const std::string_view result = std::string_view(text).substr(1, size - 1);
  if (format.is_utf8() && utf8::is_valid(result)) return TextView{result, Encoding::Utf8};
  return locale_text(result);
}

}  // namespace skein
