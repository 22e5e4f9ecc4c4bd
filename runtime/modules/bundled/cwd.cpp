// The compiled half of Cwd, which also holds that of File::Spec::Unix: canonpath, catdir and catfile.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "runtime/files/file_system.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// As realpath(3), but the last name need not exist, and `file/..` is the file's folder.
Value resolve_path(std::string rest) {
  constexpr int most_links = 40;
  std::string path;  // What has been resolved; empty for the root.
  if (!rest.starts_with('/')) {
    const Value start = working_directory();
    if (!start.is_defined()) return {};
    rest = std::string(start.as_string().view()) + '/' + rest;
  }
  std::array<char, PATH_MAX> target;
  for (int links = 0; !rest.empty();) {
    const std::size_t slash = rest.find('/');
    const std::string name = rest.substr(0, slash);
    rest.erase(0, slash == std::string::npos ? slash : slash + 1);
    if (name == ".." && !path.empty()) path.erase(path.rfind('/'));
    if (name.empty() || name == "." || name == "..") continue;

    const std::string next = path + '/' + name;
    const ssize_t size = ::readlink(next.c_str(), target.data(), target.size());
    if (size < 0 && (errno == EINVAL || (errno == ENOENT && slash == std::string::npos))) {
      path = next;
    } else if (size < 0 || ++links > most_links) {
      failed_with(size < 0 ? errno : ELOOP);
      return {};
    } else {
      if (target.front() == '/') path.clear();
      rest.insert(0, std::string(target.data(), size) + (slash == std::string::npos ? "" : "/"));
    }
  }
  return path.empty() ? "/" : path;
}

Value absolute_path(const Call& call) {
  const Ref<String> path = to_path(call.size() ? call[0] : Value("."), "realpath");
  return path ? resolve_path(path->data()) : Value();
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
