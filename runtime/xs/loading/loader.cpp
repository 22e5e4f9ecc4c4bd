#include "runtime/xs/loading/loader.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>

#include "build_config.hpp"
#include "runtime/core/permissions.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/installation.hpp"
#include "runtime/xs/loading/shared_objects.hpp"
#include "runtime/xs/xsub.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/loading.hpp"

namespace skein::xs {
namespace {

struct LastLoad : Object {
  std::string error;
  Ref<Module> module;
};

// The folder that the running file was loaded from, if it is that module's, and then @INC.
std::vector<std::string> folders_to_search(const std::string& file) {
  std::vector<std::string> folders;
  if (const std::string_view own = current_site().file->view(); own.ends_with("/" + file))
    folders.emplace_back(own.substr(0, own.size() - file.size() - 1));
  List include_path;
  copy_elements(machine().glob("INC").array(), include_path);
  for (const Value& folder : include_path)
    if (folder.is_string()) folders.emplace_back(folder.as_string().view());
  return folders;
}

Code& define_xsub(const std::string& name, void* function, Module* module) {
  Glob& glob = machine().glob(name);
  Code& code = Package(glob.home->name->to_utf8()).define_native(glob.name->to_utf8(), nullptr);
  code.routine = make<Xsub>(reinterpret_cast<XSUBADDR_t>(function), module);
  return code;
}

bool wants_global_symbols(const std::string& package) {
  Code* flags = machine().stash(package).find_method("dl_load_flags");
  return flags && to_int(call_scalar(*flags, {package})) & 1;
}

Value address_or_undef(void* address) { return address ? Value(reinterpret_cast<std::uintptr_t>(address)) : Value(); }

}  // namespace

std::string how_to_build(std::string_view package) {
  return "build it for Skein with `skein -S cpanm --reinstall " + std::string(package) + "`";
}

FoundObject find_object(std::string_view package) {
  const std::string file = module_file(package), stem = file.substr(0, file.size() - 3);
  const std::vector<std::string> perls_folders = split_search_path(installed_library_path);
  FoundObject found;
  for (const std::string& folder : folders_to_search(file)) {
    const std::string base = folder + "/auto/" + stem + "/" + stem.substr(stem.rfind('/') + 1) + ".";
    const bool is_perls = std::ranges::count(perls_folders, folder) > 0;
    if (const std::string own = base + std::string(object_extension); !is_perls && ::access(own.c_str(), F_OK) == 0)
      return {own, ""};
    if (found.perls.empty() && ::access((base + "so").c_str(), F_OK) == 0) found.perls = base + "so";
  }
  return found;
}

bool has_usable_object(std::string_view package) {
  return is_permitted(Act::RunNativeCode) && !find_object(package).own.empty();
}

void fail_for_want_of_object(std::string_view package) {
  const std::string perls = is_permitted(Act::UsePath) ? find_object(package).perls : "";
  fail("Can't locate loadable object for module " + std::string(package) + " in @INC (" +
       (perls.empty() ? "" : perls + " was built for perl; ") + how_to_build(package) + ")");
}

void boot_object(const std::string& path, Values arguments) {
  const std::string package = to_utf8(arguments[0]);
  require_permission(Act::RunNativeCode, "Loading the compiled module " + package);
  const Opened opened = open_shared_object(path, wants_global_symbols(package));
  if (!opened.handle)
    fail("Can't load '" + path + "' for module " + package + ": " + opened.error + " (" + how_to_build(package) + ")");
  std::string symbol = "boot_" + package;
  std::ranges::replace(symbol, ':', '_');
  void* boot = ::dlsym(opened.handle, symbol.c_str());
  if (!boot) fail("Can't find '" + symbol + "' symbol in " + path);
  machine().glob("DynaLoader::dl_librefs").array().push(address_or_undef(opened.handle));
  machine().glob("DynaLoader::dl_shared_objects").array().push(path);
  call(define_xsub(package + "::bootstrap", boot, opened.module.get()), arguments, Want::Void);
}

void install_dynamic_linking() {
  Package loader("DynaLoader");
  loader.define("dl_load_file", [](const Value& path, std::optional<int> flags) {
    require_permission(Act::RunNativeCode, "Loading a shared object");
    Opened opened = open_shared_object(std::string(to_string(path)->view()), flags.value_or(0) & 1);
    machine().state<LastLoad>().error = std::move(opened.error);
    machine().state<LastLoad>().module = opened.module;
    return address_or_undef(opened.handle);
  });
  loader.define("dl_find_symbol", [](std::uintptr_t handle, const Value& name, Values /*ignores_errors*/) {
    require_permission(Act::RunNativeCode, "Looking into a shared object");
    void* address = ::dlsym(reinterpret_cast<void*>(handle), to_string(name)->data());
    if (const char* error = address ? nullptr : ::dlerror()) machine().state<LastLoad>().error = error;
    return address_or_undef(address);
  });
  loader.define("dl_install_xsub", [](const Value& name, std::uintptr_t function, Values /*file*/) {
    require_permission(Act::RunNativeCode, "Installing an XSUB");
    return Value::reference(
        define_xsub(to_utf8(name), reinterpret_cast<void*>(function), machine().state<LastLoad>().module.get()));
  });
  loader.define("dl_error", [] { return machine().state<LastLoad>().error; });
}

}  // namespace skein::xs
