// The Perl files of runtime/lib, compiled into the binary so that a script that uses nothing else needs no library on
// disk. scripts/embed_library.py generates the definition from the list in runtime/lib/meson.build.
#pragma once

#include <optional>
#include <string_view>

namespace skein {

// The text of the file that `require` knows as `path`, such as "Config.pm". It lives as long as the process.
std::optional<std::string_view> embedded_library_file(std::string_view path);

}  // namespace skein
