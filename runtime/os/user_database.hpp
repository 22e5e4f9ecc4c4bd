// Users and groups.
#pragma once

#include <optional>
#include <string>

namespace skein {

// Of the user with that name or, if it is empty, of the one who runs the process.
std::optional<std::string> home_directory(const std::string& user);

}  // namespace skein
