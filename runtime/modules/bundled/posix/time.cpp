// time.h, and sleep.
#include <sys/times.h>

#include <algorithm>
#include <array>

#include "runtime/modules/bundled/posix/posix.hpp"
#include "runtime/os/calendar.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/waiting.hpp"

namespace skein::posix {
namespace {

std::tm calendar_argument(const Call& call, std::size_t first) {
  constexpr std::size_t fewest_fields = 6, most_fields = 9;
  if (call.size() < first + fewest_fields || call.size() > first + most_fields)
    fail("Usage: " + call.code.full_name() +
         (first ? "(fmt, sec, min, hour, mday, mon, year, wday = -1, yday = -1, isdst = -1)"
                : "(sec, min, hour, mday, mon, year, wday = 0, yday = 0, isdst = -1)"));
  return to_calendar(call.arguments.subspan(first));
}

Value format_time(const Call& call) {
  std::tm time = calendar_argument(call, 1);
  const Text format(call[0]);
  normalize_calendar(time);
  std::optional<TimeZoneInUse> zone;
  if (format.bytes().find_first_of("zZs") != std::string_view::npos) {  // The conversions that need it.
    zone.emplace();
    std::tm local = time;
    std::mktime(&local);
    time.tm_gmtoff = local.tm_gmtoff;
    time.tm_zone = local.tm_zone;
  }
  return format_calendar(format, time);
}

Value describe(const std::tm& time) {
  std::array<char, 26> text;
  return ::asctime_r(&time, text.data()) ? Value(text.data()) : Value();
}

Value describe_local(std::time_t seconds) {
  const TimeZoneInUse zone;
  std::tm time;
  return ::localtime_r(&seconds, &time) ? describe(time) : Value();
}

List reload_time_zone() {
  const TimeZoneInUse zone;
  ::tzset();
  return {::tzname[0], ::tzname[1]};
}

// Unlike the builtin, it gives the seconds that were left.
void sleep_seconds(Call& call) {
  if (call.size() != 1) fail("Usage: POSIX::sleep(seconds)");
  const double seconds = static_cast<unsigned>(to_uint(call[0]));
  if (const std::optional<double> slept = sleep_and_retry(call, seconds))
    call.give(static_cast<std::int64_t>(std::max(seconds - *slept, 0.0)));
}

}  // namespace

void define_time(Package& module) {
  module.define("strftime", [](Call& call) { return format_time(call); });
  module.define("asctime", [](Call& call) { return describe(calendar_argument(call, 0)); });
  module.define("ctime", [](std::time_t seconds) { return describe_local(seconds); });
  module.define("mktime", [](Call& call) {
    std::tm time = calendar_argument(call, 0);
    const TimeZoneInUse zone;
    return system_result(std::mktime(&time));
  });
  module.define("difftime", [](std::time_t later, std::time_t earlier) { return std::difftime(later, earlier); });
  module.define("tzset", [] { reload_time_zone(); });
  module.define("tzname", [] { return reload_time_zone(); });
  module.define("clock", [] { return std::clock(); });
  module.define("times", [] {
    tms used;
    return List{world::times(&used), used.tms_utime, used.tms_stime, used.tms_cutime, used.tms_cstime};
  });
  module.define_native("sleep", sleep_seconds);
}

}  // namespace skein::posix
