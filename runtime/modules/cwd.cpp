// The compiled half of Cwd, which also holds that of File::Spec::Unix: canonpath, catdir and catfile.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "runtime/modules/registry.hpp"
#include "runtime/os/file_system.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// As realpath(3), but the last name need not exist, even if a link leads to it.
Value resolve_path(std::string path) {
  constexpr int most_links = 40;
  std::array<char, PATH_MAX> found;
  for (int links = 0; links < most_links; ++links) {
    if (::realpath(path.c_str(), found.data())) return found.data();
    if (errno != ENOENT) break;
    path.erase(path.find_last_not_of('/') + 1);
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    if (const ssize_t size = ::readlink(path.c_str(), found.data(), found.size()); size > 0) {
      path = (found.front() == '/' ? "" : folder) + std::string(found.data(), size);
      continue;
    }
    if (!::realpath((folder + '.').c_str(), found.data())) break;
    const std::string_view parent = found.data();
    return std::string(parent == "/" ? "" : parent) + '/' + path.substr(folder.size());
  }
  failed_with(errno);
  return {};
}

Value absolute_path(const Call& call) {
  const Ref<String> path = to_path(call.size() ? call[0] : Value("."), "realpath");
  if (!path) return {};
  return resolve_path(path->size() ? path->data() : ".");
}

// Drops empty names, `.`, and `..` straight after the root. It does not look at the file system.
Value canonical_path(const Value& value) {
  if (!value.is_defined()) return {};
  const Text text(value);
  std::string_view rest = text.bytes();
  if (rest.empty()) return "";
  std::string path = rest.starts_with('/') ? "/" : "";
  while (!rest.empty()) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    if (name.empty() || name == "." || (name == ".." && path == "/")) continue;
    if (!path.empty() && path != "/") path += '/';
    path += name;
  }
  return TextView{path.empty() ? std::string_view(".") : path, text.encoding()};
}

// A slash follows each name.
Value joined(Values names) {
  StringBuilder path;
  for (const Value& name : names) {
    path.append(Text(name));
    path.append("/");
  }
  return path.finish();
}

Value file_in(const Value& folder, const Value& file) {
  StringBuilder path(to_string(folder));
  if (!path.string().view().ends_with('/')) path.append("/");
  path.append(Text(file));
  return path.finish();
}

Value join_file(Values names) {
  if (names.empty()) return {};
  const Value file = canonical_path(names.back());
  return names.size() == 1 ? file : file_in(canonical_path(joined(names.first(names.size() - 1))), file);
}

// A subclass may override the methods that this one is made of.
Value join_file_by_methods(Values arguments) {
  if (arguments.size() < 2) return {};
  const Value file = call_method("canonpath", {arguments.front(), arguments.back()});
  if (arguments.size() == 2) return file;
  const List folder = call_method("catdir", arguments.first(arguments.size() - 1), Want::Scalar);
  return file_in(folder.empty() ? Value() : folder.back(), file);
}

}  // namespace

void boot_cwd() {
  Package module("Cwd");
  for (const char* name : {"getcwd", "fastcwd"})
    module.define(name, [](Values /*ignored*/) { return working_directory(); });
  module.define("abs_path", [](Call& call) { return absolute_path(call); });

  Package paths("File::Spec::Unix");
  paths.define("canonpath", [](Call& call) { return canonical_path(call[1]); });
  paths.define("catdir",
               [](const Value& self, Values names) { return call_method("canonpath", {self, joined(names)}); });
  paths.define("catfile", [](Values arguments) { return join_file_by_methods(arguments); });
  paths.define("_fn_canonpath", [](Call& call) { return canonical_path(call[0]); });
  paths.define("_fn_catdir", [](Values names) { return canonical_path(joined(names)); });
  paths.define("_fn_catfile", [](Values names) { return join_file(names); });
}

}  // namespace skein
