#include "runtime/os/installation.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>

#include "build_config.hpp"
#include "runtime/os/environment.hpp"

namespace skein {
namespace {

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

}  // namespace

std::string executable_path() {
  std::array<char, PATH_MAX> path;
  const ssize_t size = ::readlink("/proc/self/exe", path.data(), path.size());
  return size > 0 ? std::string(path.data(), size) : std::string(program_invocation_name);
}

std::string architecture_library() {
  const std::string beside = parent_of(executable_path());
  const std::string in_build = "/" + std::string(build_archlib), in_prefix = "/" + std::string(installed_archlib);
  const std::string installed = std::string(install_prefix) + in_prefix;
  for (const std::string& folder :
       {beside + in_build, parent_of(beside) + in_prefix, std::string(build_folder) + in_build})
    if (exists(folder + "/CORE/skein/functions.h")) return folder;
  return installed;
}

std::vector<std::string> library_folders() {
  std::vector<std::string> folders{std::string(site_archlib), std::string(site_library)};
  for (std::string& folder : split_search_path(installed_library_path))
    if (!folder.empty()) folders.push_back(std::move(folder));
  return folders;
}

std::vector<std::string> with_architecture(const std::string& folder) {
  const std::string own = folder + "/" + std::string(library_archname);
  if (exists(own)) return {own, folder};
  return {folder};
}

}  // namespace skein
