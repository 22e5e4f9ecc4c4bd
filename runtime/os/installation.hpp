// Where Skein's own folders are. Modules that are built for Skein and for perl never share one.
#pragma once

#include <string>
#include <vector>

namespace skein {

std::string executable_path();
// $Config{archname}
std::string architecture_name();
// It has the headers for compiled modules. It is beside the command, or else where this build was made or installed.
std::string architecture_library();
// Skein's site folders, and then perl's library.
std::vector<std::string> library_folders();
// What a folder in -I or PERL5LIB adds to @INC: the folder with the modules built for Skein, if it has one, and itself.
std::vector<std::string> with_architecture(const std::string& folder);

}  // namespace skein
