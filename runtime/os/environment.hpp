// %ENV is a hash of strings, filled once from the process's environment. Changing it changes nothing else, so each
// runtime has its own, and `local $ENV{X}` is private to a thread. Whoever needs the environment reads it from here.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace skein {

std::optional<std::string> environment_variable(std::string_view name);
// As "NAME=value", for a new program.
std::vector<std::string> environment_entries();
// Makes it the process's environment, for C code that reads that. A guest leaves it alone.
void export_environment();

// Makes the C library follow $ENV{TZ} for a C++ scope, which must not wait. The library takes the zone from nowhere but
// the process's environment, so runtimes take turns, and a guest puts back what it found.
class TimeZoneInUse {
 public:
  TimeZoneInUse();
  ~TimeZoneInUse();
  TimeZoneInUse(const TimeZoneInUse&) = delete;
  TimeZoneInUse& operator=(const TimeZoneInUse&) = delete;

 private:
  std::unique_lock<std::recursive_mutex> guard_;
  std::optional<std::string> found_;
  bool must_restore_ = false;
};

// The parts of a list of folders such as $ENV{PATH}, empty ones included.
std::vector<std::string> split_search_path(std::string_view folders);

}  // namespace skein
