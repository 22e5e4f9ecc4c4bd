// %ENV, and the @INC that a runtime starts with.
#include "runtime/os/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "runtime/os/environment_hash.hpp"
#include "runtime/os/installation.hpp"
#include "runtime/os/os.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"

namespace skein {
namespace {

// The environment is the process's, and so is its lock.
std::recursive_mutex process_environment_mutex;

void set_process_time_zone(const std::optional<std::string>& zone) {
  if (zone) ::setenv("TZ", zone->c_str(), 1);
  else ::unsetenv("TZ");
  ::tzset();
}

struct Environment : Object {
  Ref<Glob> glob = machine().glob("ENV");
  Ref<Hash> first = glob->hash();
};

// `local %ENV` makes another hash the environment, but one that is assigned to the glob is only a hash.
Hash& environment_hash() {
  const Environment& environment = machine().state<Environment>();
  Hash& current = environment.glob->hash();
  return current.has(Referent::Magical) ? current : *environment.first;
}

// Characters that all fit a byte go out as bytes, others as UTF-8. A C string ends at its first NUL.
std::string exported_bytes(const Value& value) {
  if (!value.is_defined()) return {};
  const Ref<String> text = to_string(value);
  const Ref<String> narrow = downgraded(*text);
  return (narrow ? narrow : text)->data();
}

void import_environment() {
  const Ref<EnvironmentHash> variables = make<EnvironmentHash>();
  set_magic(environment_hash(), variables);
  const std::lock_guard guard(process_environment_mutex);
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    const Value name = text.substr(0, equals);
    // Of two with one name, getenv finds the first.
    if (!variables->storage->find(name.as_string())) variables->store(name, text.substr(equals + 1));
  }
}

void fill_include_path() {
  Array& include_path = machine().glob("INC").array();
  const std::string given = environment_variable("PERL5LIB").value_or(environment_variable("PERLLIB").value_or(""));
  for (const std::string& folder : split_search_path(given))
    if (!folder.empty())
      for (const std::string& added : with_architecture(folder)) include_path.push(added);
  for (const std::string& folder : library_folders()) include_path.push(folder);
  if (environment_variable("PERL_USE_UNSAFE_INC") == "1") include_path.push(".");
}

}  // namespace

std::optional<std::string> environment_variable(std::string_view name) {
  Hash& variables = environment_hash();
  const Value key(name);
  if (!exists(variables, key)) return std::nullopt;
  return exported_bytes(fetch(variables, key));
}

std::vector<std::string> environment_entries() {
  Hash& variables = environment_hash();
  const TranslatedHash* untied = translation_of(variables);
  List pairs;
  if (untied) alias_elements(*untied->storage, HashPart::Pairs, pairs);
  else copy_elements(variables, HashPart::Pairs, pairs);
  std::vector<std::string> entries;
  entries.reserve(pairs.size() / 2);
  for (std::size_t index = 0; index + 1 < pairs.size(); index += 2)
    if (const std::optional<Value> text = EnvironmentHash::exported(pairs[index + 1]))
      entries.push_back(exported_bytes(pairs[index]) + '=' + exported_bytes(*text));
  return entries;
}

void export_environment() {
  static std::vector<std::string> exported;
  std::vector<std::string> entries = environment_entries();
  const std::lock_guard guard(process_environment_mutex);
  if (is_guest() || entries == exported) return;
  ::clearenv();
  for (const std::string& entry : exported = std::move(entries))
    ::setenv(entry.substr(0, entry.find('=')).c_str(), entry.c_str() + entry.find('=') + 1, 1);
}

TimeZoneInUse::TimeZoneInUse() {
  const std::optional<std::string> wanted = environment_variable("TZ");
  guard_ = std::unique_lock(process_environment_mutex);
  if (const char* current = std::getenv("TZ")) found_ = current;
  if (wanted == found_) return;
  must_restore_ = is_guest();
  set_process_time_zone(wanted);
}

TimeZoneInUse::~TimeZoneInUse() {
  if (must_restore_) set_process_time_zone(found_);
}

std::vector<std::string> split_search_path(std::string_view folders) {
  std::vector<std::string> parts;
  for (std::size_t colon; (colon = folders.find(':')) != std::string_view::npos; folders.remove_prefix(colon + 1))
    parts.emplace_back(folders.substr(0, colon));
  parts.emplace_back(folders);
  return parts;
}

void install_environment() {
  import_environment();
  fill_include_path();
}

}  // namespace skein
