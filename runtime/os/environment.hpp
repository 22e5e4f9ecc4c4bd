// %ENV is an ordinary hash, filled once from the process's environment. Changing it changes nothing else, so each
// runtime has its own, and `local $ENV{X}` is private to a thread. Whoever needs the environment reads it from here.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace skein {

std::optional<std::string> environment_variable(std::string_view name);
// As "NAME=value", for a new program.
std::vector<std::string> environment_entries();

// Makes the C library follow $ENV{TZ}. It takes the zone from nowhere but the process's environment.
void apply_time_zone();

// The parts of a list of folders such as $ENV{PATH}, empty ones included.
std::vector<std::string> split_search_path(std::string_view folders);

}  // namespace skein
