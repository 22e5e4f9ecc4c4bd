#include "runtime/xs/loading/shared_objects.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "runtime/os/environment.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/xs/loading/link.hpp"
#include "runtime/xs/waits/redirection.hpp"

namespace skein::xs {
namespace {

// The object that the process has opened first stays, and keeps the libraries under it. The copies go with their
// runtimes.
struct OpenObjects : Object {
  ~OpenObjects() override {
    for (void* handle : copies) ::dlclose(handle);
  }

  std::map<std::string, Opened> by_path;
  std::vector<void*> copies;
};

// Not through `world`, as a recording does not hold code.
std::string contents_of(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

// The dynamic linker knows an object by its name, and descriptors are used again. So each name is spelt differently.
std::string unique_name_for(int descriptor) {
  static std::uint64_t copies = 0;
  std::string name = "/proc/self/fd/";
  for (std::uint64_t bits = ++copies; bits; bits >>= 1) name += bits & 1 ? "./" : "/";
  return name + std::to_string(descriptor);
}

void* open_copy(const std::string& path, int mode) {
  const std::string bytes = contents_of(path);
  const ScopedDescriptor copy(::memfd_create(path.substr(path.rfind('/') + 1).c_str(), MFD_CLOEXEC));
  if (!copy || ::write(copy.number(), bytes.data(), bytes.size()) != std::ssize(bytes)) return nullptr;
  void* handle = ::dlopen(unique_name_for(copy.number()).c_str(), mode & ~RTLD_GLOBAL);
  if (handle) machine().state<OpenObjects>().copies.push_back(handle);
  return handle;
}

Opened failure() {
  const char* message = ::dlerror();
  return {.error = message ? message : std::strerror(errno)};
}

Opened open_module(const std::string& path, int mode) {
  static std::mutex loading;
  const std::lock_guard guard(loading);
  void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD) ? open_copy(path, mode) : ::dlopen(path.c_str(), mode);
  void* link = handle ? ::dlsym(handle, "skein_link") : nullptr;
  if (!link) return failure();
  if (const std::string missing = fill_link(link); !missing.empty())
    return {.error = "it was built for a Skein that has " + missing + ", and this one does not"};
  redirect_calls(handle);
  return {handle, make<Module>()};
}

}  // namespace

BuiltFor built_for(const std::string& path) {
  const std::string bytes = contents_of(path);
  const std::string_view abi = SKEIN_ABI;
  if (bytes.find(abi) != bytes.npos) return BuiltFor::Skein;
  if (bytes.find(abi.substr(0, abi.rfind(' '))) != bytes.npos) return BuiltFor::AnotherSkein;
  return bytes.find("Perl_xs_handshake") != bytes.npos ? BuiltFor::Perl : BuiltFor::Other;
}

Opened open_shared_object(const std::string& path, bool is_global) {
  std::error_code ignored;
  const std::string real_path = std::filesystem::canonical(path, ignored);
  auto& known = machine().state<OpenObjects>().by_path;
  if (const auto found = known.find(real_path); found != known.end()) return found->second;
  const int mode = (environment_variable("PERL_DL_NONLAZY").value_or("0") == "0" ? RTLD_LAZY : RTLD_NOW) |
                   (is_global ? RTLD_GLOBAL : RTLD_LOCAL);
  switch (built_for(path)) {
    case BuiltFor::Skein: break;
    case BuiltFor::AnotherSkein: return {.error = "it was built for another version of Skein's ABI"};
    case BuiltFor::Perl: return {.error = path + " was built for perl"};
    case BuiltFor::Other: {
      void* handle = ::dlopen(path.c_str(), mode);
      return handle ? Opened{handle} : failure();
    }
  }
  const Opened opened = open_module(real_path, mode);
  return opened.handle ? known[real_path] = opened : opened;
}

}  // namespace skein::xs
