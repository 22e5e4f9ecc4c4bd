// %ENV and the locale are a runtime's own, and C looks for them in the process.
#include <libintl.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <ctime>
#include <set>

#include "runtime/os/environment.hpp"
#include "runtime/os/locale.hpp"
#include "runtime/xs/activation.hpp"
#include "runtime/xs/waits/redirection.hpp"

namespace skein::xs {
namespace {

// C may keep what it is given for as long as it likes.
struct GivenTexts : Object {
  std::set<std::string> all;
};

char* lasting(const std::optional<std::string>& text) {
  return text ? const_cast<char*>(machine().state<GivenTexts>().all.insert(*text).first->c_str()) : nullptr;
}

// %ENV may be tied.
template <class Job>
void deferring_failure(const Job& job) noexcept {
  Activation& activation = Activation::current();
  if (!completes([&] { in_perl(job); })) activation.defer_unwind();
}

char* get_variable(const char* name) {
  if (!Activation::if_in_c()) return std::getenv(name);
  std::optional<std::string> value;
  deferring_failure([&] { value = environment_variable(name); });
  return lasting(value);
}

int set_variable(const char* name, const char* value, int overwrites) {
  if (!Activation::if_in_c()) return ::setenv(name, value, overwrites);
  if (overwrites || !get_variable(name)) deferring_failure([&] { store(machine().glob("ENV").hash(), name, value); });
  return 0;
}

int unset_variable(const char* name) {
  if (!Activation::if_in_c()) return ::unsetenv(name);
  deferring_failure([&] { remove(machine().glob("ENV").hash(), name); });
  return 0;
}

char* set_locale(int category, const char* name) {
  if (!Activation::if_in_c()) return std::setlocale(category, name);
  std::optional<std::string> result;
  deferring_failure([&] { result = name ? select_locale(category, name) : locale_name(category); });
  return lasting(result);
}

// For what reads the environment inside libc.
template <auto function, class Result, class... Parameters>
Result in_environment(Parameters... arguments) {
  if (Activation::if_in_c()) deferring_failure(export_environment);
  return function(arguments...);
}

template <auto function, class Result, class... Parameters>
Result in_time_zone(Parameters... arguments) {
  std::optional<TimeZoneInUse> zone;
  if (Activation::if_in_c()) deferring_failure([&] { zone.emplace(); });
  return function(arguments...);
}

}  // namespace

std::span<const Replacement> environment_calls() {
  using Text = const char*;
  static const Replacement all[] = {
      {"getenv", get_variable},
      {"secure_getenv", get_variable},
      {"setenv", set_variable},
      {"unsetenv", unset_variable},
      {"setlocale", set_locale},
      {"tzset", in_time_zone<::tzset, void>},
      {"localtime", in_time_zone<::localtime, tm*, const time_t*>},
      {"localtime_r", in_time_zone<::localtime_r, tm*, const time_t*, tm*>},
      {"mktime", in_time_zone<::mktime, time_t, tm*>},
      {"gettext", in_environment<::gettext, char*, Text>},
      {"dgettext", in_environment<::dgettext, char*, Text, Text>},
      {"dcgettext", in_environment<::dcgettext, char*, Text, Text, int>},
      {"dcngettext", in_environment<::dcngettext, char*, Text, Text, Text, unsigned long, int>},
      {"system", in_environment<::system, int, Text>},
      {"popen", in_environment<::popen, FILE*, Text, Text>},
      {"fork", in_environment<::fork, pid_t>},
  };
  return all;
}

}  // namespace skein::xs
