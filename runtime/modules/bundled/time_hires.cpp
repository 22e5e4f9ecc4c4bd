// Time::HiRes. Every sleep parks only the calling thread.
#include <array>
#include <cmath>
#include <cstdio>

#include "runtime/files/file_status.hpp"
#include "runtime/files/file_system.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/time.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

constexpr double microsecond = 1e-6;
constexpr double nanosecond = 1e-9;

struct Constant {
  std::string_view name;
  long value;
};
constexpr Constant constants[] = {
    {"CLOCKS_PER_SEC", CLOCKS_PER_SEC},
    {"CLOCK_BOOTTIME", CLOCK_BOOTTIME},
    {"CLOCK_MONOTONIC", CLOCK_MONOTONIC},
    {"CLOCK_MONOTONIC_COARSE", CLOCK_MONOTONIC_COARSE},
    {"CLOCK_MONOTONIC_RAW", CLOCK_MONOTONIC_RAW},
    {"CLOCK_PROCESS_CPUTIME_ID", CLOCK_PROCESS_CPUTIME_ID},
    {"CLOCK_REALTIME", CLOCK_REALTIME},
    {"CLOCK_REALTIME_COARSE", CLOCK_REALTIME_COARSE},
    {"CLOCK_THREAD_CPUTIME_ID", CLOCK_THREAD_CPUTIME_ID},
    {"ITIMER_PROF", ITIMER_PROF},
    {"ITIMER_REAL", ITIMER_REAL},
    {"ITIMER_VIRTUAL", ITIMER_VIRTUAL},
    {"TIMER_ABSTIME", TIMER_ABSTIME},
};

constexpr std::string_view capabilities[] = {"d_clock",       "d_clock_getres", "d_clock_gettime", "d_clock_nanosleep",
                                             "d_futimens",    "d_getitimer",    "d_gettimeofday",  "d_hires_stat",
                                             "d_hires_utime", "d_nanosleep",    "d_setitimer",     "d_ualarm",
                                             "d_usleep",      "d_utimensat"};

// The module's AUTOLOAD asks for a name that is not a sub, and gets the reason.
std::string explain_missing(const std::string& name) {
  if (name.starts_with("CLOCK_") || name.starts_with("ITIMER_"))
    return "Your vendor has not defined Time::HiRes macro " + name + ", used";
  return name + " is not a valid Time::HiRes macro";
}

// Dies with the call as it was made: "Time::HiRes::alarm(-1, 0): reason".
[[noreturn]] void refuse(const Call& call, std::initializer_list<double> shown, std::string_view reason) {
  std::string list;
  for (const double number : shown) {
    std::array<char, 32> digits;
    std::snprintf(digits.data(), digits.size(), "%g", number);
    list += (list.empty() ? "" : ", ") + std::string(digits.data());
  }
  fail(call.code.full_name() + "(" + list + "): " + std::string(reason));
}

void refuse_negative(const Call& call, std::initializer_list<double> arguments) {
  for (const double number : arguments)
    if (number < 0) refuse(call, arguments, "negative time not invented yet");
}

// Sleeps for `amount` of a unit, and gives how many of them passed.
void sleep_in_units(Call& call, double amount, double unit) {
  refuse_negative(call, {amount});
  if (const std::optional<double> slept = sleep_and_retry(call, amount * unit)) call.give(*slept / unit);
}

void sleep_seconds(Call& call) {
  if (call.size()) return sleep_in_units(call, to_double(call[0]), 1);
  if (const std::optional<double> slept = sleep_and_retry(call, std::nullopt)) call.give(*slept);
}

double read_clock(int (*query)(clockid_t, timespec*), clockid_t clock) {
  if (is_time_virtual() && query == world::clock_gettime && (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC))
    return clock == CLOCK_REALTIME ? to_seconds(wall_clock()) : scheduler_time();
  timespec time;
  return succeeded(query(clock, &time)) ? to_seconds(time) : -1;
}

// Gives the nanoseconds that passed.
double sleep_on_clock(clockid_t clock, double nanoseconds, int flags) {
  if (nanoseconds < 0)
    fail("Time::HiRes::clock_nanosleep(..., " + to_utf8(nanoseconds) + "): negative time not invented yet");
  const double start = read_clock(world::clock_gettime, clock);
  if (start < 0) return 0;
  const double end = nanoseconds * nanosecond + (flags & TIMER_ABSTIME ? 0 : start);
  if (wait_for({}, std::max(end - start, 0.0)) != Wake::Interrupted) return nanoseconds;
  return nanoseconds - std::max(end - read_clock(world::clock_gettime, clock), 0.0) / nanosecond;
}

double alarm_in_units(const Call& call, double amount, double interval, double unit) {
  refuse_negative(call, {amount, interval});
  if (amount >= 0x1p63 || interval >= 0x1p63)
    refuse(call, {amount, interval}, "seconds or interval too large to split correctly");
  return Thread::current().set_alarm(amount * unit, interval * unit) / unit;
}

void give_timer(Call& call, const itimerval& timer) {
  call.results.push(to_seconds(timer.it_value));
  if (call.wants_list()) call.results.push(to_seconds(timer.it_interval));
}

void set_timer(Call& call, int which, double seconds, double interval) {
  refuse_negative(call, {static_cast<double>(which), seconds, interval});
  if (is_guest()) fail("Can't set the process's timer in a worker or an embedded runtime");
  if (which == ITIMER_REAL && Tenant::current().scheduler.is_shared())
    return give_timer(call, {{}, to_timeval(Thread::current().set_alarm(seconds, interval))});
  require_whole_process("Setting this timer");
  const itimerval wanted{to_timeval(interval), to_timeval(seconds)};
  itimerval previous;
  if (succeeded(::setitimer(static_cast<__itimer_which_t>(which), &wanted, &previous))) give_timer(call, previous);
}

void give_time_of_day(Call& call) {
  const timespec now = wall_clock();
  const timeval coarse{now.tv_sec, now.tv_nsec / 1000};
  if (call.wants_list()) call.results = {coarse.tv_sec, coarse.tv_usec};
  else call.give(to_seconds(coarse));
}

void give_precise_status(Call& call, Links links) {
  constexpr std::size_t first_time = 8;
  give_file_status(call, links);
  if (call.results.empty()) return;
  const struct stat& file = last_file_status().fields;
  std::size_t index = first_time;
  for (const timespec& time : {file.st_atim, file.st_mtim, file.st_ctim}) call.results[index++] = to_seconds(time);
}

int set_precise_times(const Call& call, const Value& accessed, const Value& modified, Values files) {
  if (!accessed.is_defined() && !modified.is_defined()) return set_file_times(nullptr, files);
  const double access_time = to_double(accessed), modification_time = to_double(modified);
  refuse_negative(call, {access_time, modification_time});
  const std::array times{to_timespec(access_time), to_timespec(modification_time)};
  return set_file_times(times.data(), files);
}

void define_sleeps(Package& module) {
  module.define("sleep", ";@", [](Call& call) { sleep_seconds(call); });
  module.define("usleep", "$", [](Call& call, double amount) { sleep_in_units(call, amount, microsecond); });
  module.define("nanosleep", "$", [](Call& call, double amount) { sleep_in_units(call, amount, nanosecond); });
  module.define("clock_nanosleep", "$$;$", [](clockid_t clock, double nanoseconds, std::optional<int> flags) {
    return sleep_on_clock(clock, nanoseconds, flags.value_or(0));
  });
}

void define_timers(Package& module) {
  module.define("alarm", "$;$", [](Call& call, double seconds, std::optional<double> interval) {
    return alarm_in_units(call, seconds, interval.value_or(0), 1);
  });
  module.define("ualarm", "$;$", [](Call& call, double amount, std::optional<double> interval) {
    return std::llround(alarm_in_units(call, amount, interval.value_or(0), microsecond));
  });
  module.define("setitimer", "$$;$", [](Call& call, int which, double seconds, std::optional<double> interval) {
    set_timer(call, which, seconds, interval.value_or(0));
  });
  module.define("getitimer", "$", [](Call& call, int which) {
    itimerval timer;
    if (succeeded(::getitimer(static_cast<__itimer_which_t>(which), &timer))) give_timer(call, timer);
  });
}

void define_clocks(Package& module) {
  module.define("time", "", [](Call& /*call*/) { return to_seconds(wall_clock()); });
  module.define("gettimeofday", "", [](Call& call) { give_time_of_day(call); });
  module.define("clock", "", [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; });
  module.define("clock_gettime", ";$", [](std::optional<clockid_t> clock) {
    return read_clock(world::clock_gettime, clock.value_or(CLOCK_REALTIME));
  });
  module.define("clock_getres", ";$", [](std::optional<clockid_t> clock) {
    return read_clock(::clock_getres, clock.value_or(CLOCK_REALTIME));
  });
}

}  // namespace

void boot_time_hires() {
  Package module("Time::HiRes");
  for (const auto& [name, value] : constants) module.constant(name, value);
  for (const std::string_view name : capabilities) module.constant(name, 1);
  module.define("constant", "$", [](const Value& name) { return explain_missing(to_utf8(name)); });
  define_sleeps(module);
  define_timers(module);
  define_clocks(module);
  module.define("stat", ";$", [](Call& call) { give_precise_status(call, Links::Follow); });
  module.define("lstat", ";$", [](Call& call) { give_precise_status(call, Links::Examine); });
  module.define("utime", "$$@", [](Call& call, const Value& accessed, const Value& modified, Values files) {
    return set_precise_times(call, accessed, modified, files);
  });
}

}  // namespace skein
