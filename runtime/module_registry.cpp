// The tables made from modules.def, and XSLoader and DynaLoader, which look in them for what has not been built.
#include "runtime/modules/registry.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "build_config.hpp"
#include "runtime/core/embedded_library.hpp"
#include "runtime/core/permissions.hpp"
#include "runtime/modules/bundled/opcode/compartment.hpp"
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/xs/loading/loader.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/number.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

struct BootedModules : Object {
  std::vector<void (*)()> functions;
};

// Its subs would be put in the compartment, and no operation mask reaches into them.
void refuse_in_compartment(std::string_view module) {
  if (is_in_compartment()) fail("Can't load the native module " + std::string(module) + " inside a Safe compartment");
}

// A built-in module can be required again after its %INC entry is deleted.
void boot_once(const NativeModule& module) {
  // A compartment has a %INC of its own, and so needs its own copy of a pragma.
  const bool is_pragma = module.name == "strict.pm" || module.name == "warnings.pm" || module.name == "feature.pm";
  if (is_pragma && is_in_compartment()) return module.boot();
  refuse_in_compartment(module.name);
  auto& booted = machine().state<BootedModules>().functions;
  if (std::find(booted.begin(), booted.end(), module.boot) != booted.end()) return;
  module.boot();
  booted.push_back(module.boot);
}

const NativeModule* find_module(std::span<const NativeModule> modules, std::string_view name) {
  for (const NativeModule& module : modules)
    if (module.name == name) return &module;
  return nullptr;
}

// Programs resolve and open the paths in %INC, so a module that stands in for one of perl's own is entered under that
// one's file. Perl's own folders are those that have strict.pm or Config.pm.
void name_installed_file(std::string_view path) {
  for (const std::string& folder : split_search_path(installed_library_path)) {
    const auto holds = [&](std::string_view file) { return ::access((folder + "/").append(file).c_str(), F_OK) == 0; };
    if (!folder.empty() && holds(path) && (holds("strict.pm") || holds("Config.pm")))
      return store(machine().glob("INC").hash(), String::make(path), (folder + "/").append(path));
  }
}

// As in perl, the version is the one that the loader is given, or else $XS_VERSION or $VERSION.
void check_fit(const NativeModule& native, Values arguments) {
  const std::string package(native.name);
  Value version = arguments.size() > 1 ? arguments[1] : Value();
  for (const char* variable : {"::XS_VERSION", "::VERSION"})
    if (const Glob* glob = version.is_defined() ? nullptr : machine().find_glob(package + variable))
      version = load(glob->body->scalar);
  if (!version.is_defined()) return;
  const std::string text = to_utf8(version);
  const auto number_in = [](std::string_view digits) { return number_to_double(parse_number(digits).value); };
  if (number_in(text) >= number_in(native.oldest) &&
      number_in(text.substr(0, native.newest.size())) <= number_in(native.newest))
    return;
  fail(package + " object version " + std::string(native.newest) + " does not match its Perl half, which is " + text +
       ": Skein's own half fits " + std::string(native.oldest) + " to " + std::string(native.newest) + " (" +
       xs::how_to_build(package) + ")");
}

// A module that the user has built is the user's, even if Skein has it too.
bool bootstrap(Values arguments) {
  if (arguments.empty()) fail("Usage: DynaLoader::bootstrap(module)");
  const std::string package = to_utf8(arguments[0]);
  const NativeModule* native = find_module(compiled_halves(), package);
  const std::string object = native && !is_permitted(Act::RunNativeCode) ? "" : xs::find_object(package).own;
  if (object.empty()) {
    if (native) check_fit(*native, arguments);
    load_compiled_half(package);
  } else {
    refuse_in_compartment(package);
    xs::boot_object(object, arguments);
  }
  thread_state().os_error = ENOENT;  // Perl has looked for a .bs file. The exit status of a later `die` shows that.
  machine().glob("DynaLoader::dl_modules").array().push(String::from_utf8(package));
  return true;
}

// The built-in IO::Socket::SSL stands in for a module that needs Net::SSLeay.
bool is_superseded(std::string_view path) {
  if (path != "Net/SSLeay.pm" && !path.starts_with("IO/Socket/SSL")) return false;
  if (!xs::has_usable_object("Net::SSLeay")) return false;
  List folders;
  copy_elements(machine().glob("INC").array(), folders);
  return std::ranges::any_of(folders, [&](const Value& folder) {
    return folder.is_string() &&
           ::access((std::string(folder.as_string().view()) + "/").append(path).c_str(), F_OK) == 0;
  });
}

}  // namespace

std::span<const NativeModule> compiled_halves() {
#define MODULE(package, name, oldest, newest) {package, boot_##name, oldest, newest},
#define BUILTIN_MODULE(path, name)
  static constexpr NativeModule modules[] = {
#include "runtime/modules/modules.def"
  };
#undef MODULE
#undef BUILTIN_MODULE
  return modules;
}

std::span<const NativeModule> builtin_modules() {
#define MODULE(package, name, oldest, newest)
#define BUILTIN_MODULE(path, name) {path, boot_##name},
  static constexpr NativeModule modules[] = {
#include "runtime/modules/modules.def"
  };
#undef MODULE
#undef BUILTIN_MODULE
  return modules;
}

void install_core_packages() {
  install_builtin();
  install_universal();
  install_internals();
  install_utf8();
  install_version();
  // Scripts test for this sub to tell a full perl from miniperl.
  Package("DynaLoader").define("boot_DynaLoader", [](Values /*module*/) { return true; });
}

std::optional<std::string_view> builtin_module_source(std::string_view path) {
  if (is_superseded(path)) return std::nullopt;
  const NativeModule* module = find_module(builtin_modules(), path);
  if (!module) return embedded_library_file(path);
  boot_once(*module);
  name_installed_file(path);
  return embedded_library_file(path).value_or("1;");
}

void load_compiled_half(std::string_view package) {
  const NativeModule* module = find_module(compiled_halves(), package);
  if (!module) xs::fail_for_want_of_object(package);
  // As in perl, loading leaves a `bootstrap` sub, so a package that has been wiped is loaded afresh.
  Package loaded(package);
  if (loaded.stash().find_glob("bootstrap") && loaded.stash().find_glob("bootstrap")->code()) return;
  refuse_in_compartment(package);
  module->boot();
  loaded.define("bootstrap", [](Values /*module*/) { return true; });
}

void boot_xsloader() {
  machine().glob("XSLoader::VERSION").scalar().set(library_release().xsloader);
  Package loader("XSLoader");
  loader.define("load", [](Values arguments) {
    return bootstrap(arguments.empty() ? Values(List{current_site().package->name}) : arguments);
  });
  loader.define("bootstrap_inherit", [](Values arguments) { return bootstrap(arguments); });
}

void boot_dynaloader() {
  machine().glob("DynaLoader::VERSION").scalar().set(library_release().dynaloader);
  Package loader("DynaLoader");
  loader.define("bootstrap", [](Values arguments) { return bootstrap(arguments); });
  loader.define("bootstrap_inherit", [](Values arguments) { return bootstrap(arguments); });
  xs::install_dynamic_linking();
  loader.define("dl_load_flags", [](Values /*module*/) { return 0; });
}

}  // namespace skein
