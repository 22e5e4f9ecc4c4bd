// Where Skein's own folders are.
#pragma once

#include <string>
#include <vector>

namespace skein {

std::string executable_path();
// That of a module built for Skein, so that in a folder which it shares with perl, each loads only its own.
constexpr std::string_view object_extension = "skein.so";
// It has the headers for compiled modules. It is beside the command, or else where this build was made or installed.
std::string architecture_library();
// Skein's site folders, and then perl's library.
std::vector<std::string> library_folders();
// What a folder in -I or PERL5LIB adds to @INC: the folder with its compiled modules, if it has one, and itself.
std::vector<std::string> with_architecture(const std::string& folder);

}  // namespace skein
