// time, times, localtime, gmtime and sleep.
#include "runtime/os/time.hpp"

#include <sys/times.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdio>

#include "runtime/os/environment.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

enum class Zone : std::uint8_t { Local, Universal };

// Beyond these the year does not fit an int.
constexpr double earliest_time = -67768100567755201.0;
constexpr double latest_time = 67767976233316800.0;

std::string whole_number(double number) {
  if (!std::isfinite(number)) return to_utf8(number);
  std::array<char, 320> digits;
  std::snprintf(digits.data(), digits.size(), "%.0f", number);
  return digits.data();
}

std::optional<std::tm> split_time(double when, Zone zone) {
  const bool is_in_range = when >= earliest_time && when <= latest_time;
  if (is_in_range) {
    const auto seconds = static_cast<std::time_t>(when);
    std::tm fields;
    std::optional<TimeZoneInUse> local;
    if (zone == Zone::Local) local.emplace();
    if (zone == Zone::Local ? ::localtime_r(&seconds, &fields) : ::gmtime_r(&seconds, &fields)) return fields;
  }
  const std::string call = (zone == Zone::Local ? "localtime(" : "gmtime(") + whole_number(when) + ")";
  if (!is_in_range) warn(Warning::Overflow, call + (when < 0 ? " too small" : " too large"));
  warn(Warning::Overflow, call + " failed");
  return std::nullopt;
}

// As ctime(3) writes it, but for any year and in any locale.
std::string calendar_text(const std::tm& time) {
  constexpr std::array days{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
  constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  std::array<char, 96> text;
  std::snprintf(text.data(), text.size(), "%s %s %2d %02d:%02d:%02d %lld", days[time.tm_wday], months[time.tm_mon],
                time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec, time.tm_year + 1900LL);
  return text.data();
}

void give_calendar_time(Call& call, Zone zone) {
  const double when = call.size() ? std::floor(to_double(call[0])) : static_cast<double>(wall_clock().tv_sec);
  const std::optional<std::tm> time = split_time(when, zone);
  if (!time) return;
  if (call.wants_list()) call.results = calendar_fields(*time);
  else call.give(calendar_text(*time));
}

void give_processor_times(Call& call) {
  tms used;
  world::times(&used);
  const auto ticks_per_second = static_cast<double>(::sysconf(_SC_CLK_TCK));
  for (const clock_t ticks : {used.tms_utime, used.tms_stime, used.tms_cutime, used.tms_cstime}) {
    call.results.push(static_cast<double>(ticks) / ticks_per_second);
    if (!call.wants_list()) break;
  }
}

void sleep_whole_seconds(Call& call) {
  std::optional<double> seconds;
  if (call.size()) seconds = static_cast<double>(to_int(call[0]));
  if (seconds && *seconds < 0) {
    warn_by_default(Warning::Misc, "sleep() with negative argument");
    failed_with(EINVAL);
    return call.give(0);
  }
  if (const std::optional<double> slept = sleep_and_retry(call, seconds)) call.give(std::llround(*slept));
}

}  // namespace

timespec to_timespec(double seconds) {
  const double whole = std::floor(seconds);
  return {number_to_int(whole), std::min(std::lround((seconds - whole) * 1e9), 999'999'999L)};
}

timeval to_timeval(double seconds) {
  const timespec exact = to_timespec(seconds);
  return {exact.tv_sec, exact.tv_nsec / 1000};
}

timespec wall_clock() {
  struct VirtualCalendar : Object {
    const std::time_t start = world::time();
  };
  timespec now;
  if (!is_time_virtual()) return world::clock_gettime(CLOCK_REALTIME, &now), now;
  double whole = 0;
  now.tv_nsec = static_cast<long>(std::modf(scheduler_time(), &whole) * 1e9);
  now.tv_sec = machine().state<VirtualCalendar>().start + static_cast<std::time_t>(whole);
  return now;
}

List calendar_fields(const std::tm& time) {
  return {time.tm_sec,  time.tm_min,  time.tm_hour, time.tm_mday, time.tm_mon,
          time.tm_year, time.tm_wday, time.tm_yday, time.tm_isdst};
}

void install_time() {
  Package builtins = Package::builtins();
  builtins.define("time", [] { return wall_clock().tv_sec; });
  builtins.define("localtime", [](Call& call) { give_calendar_time(call, Zone::Local); });
  builtins.define("gmtime", [](Call& call) { give_calendar_time(call, Zone::Universal); });
  builtins.define_native("times", give_processor_times);
  builtins.define_native("sleep", sleep_whole_seconds);
}

}  // namespace skein
