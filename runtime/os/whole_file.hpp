// Reading all of a file at once, as source text is read. These block every thread, and need no running machine.
#pragma once

#include <optional>
#include <string>

namespace skein {

// Each gives nothing if it fails, and leaves the reason in errno.
std::optional<std::string> read_to_end(int descriptor);
std::optional<std::string> read_whole_file(const std::string& path);

}  // namespace skein
