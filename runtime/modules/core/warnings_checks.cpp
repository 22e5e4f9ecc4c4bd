// warnings::enabled, warnings::warnif and their kind, by which a module warns only if its user has asked for it.
//
// The user is the statement that Carp's `carp` would blame. It is found here by Carp's rules, so that Carp is loaded
// only when there is a warning to give.
#include <algorithm>
#include <vector>

#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/core/warnings.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

enum class Action : std::uint8_t { TestEnabled, TestFatal, Warn, WarnIfEnabled };

Array* nonempty_array(Stash& package, std::string_view name) {
  Glob* glob = package.find_glob(name);
  Array* array = glob ? glob->body->array.get() : nullptr;
  return array && size_of(*array) > 0 ? array : nullptr;
}

// A package trusts those in its @CARP_NOT or, failing that, its @ISA, and all that they trust.
bool trusts(Stash& start, Stash& other) {
  std::vector<Stash*> reached{&start};
  for (std::size_t index = 0; index < reached.size(); ++index) {
    if (reached[index] == &other) return true;
    Array* trusted = nonempty_array(*reached[index], "CARP_NOT");
    if (!trusted) trusted = nonempty_array(*reached[index], "ISA");
    if (!trusted) continue;
    List names;
    copy_elements(*trusted, names);
    for (const Value& name : names) {
      Stash* package = name.is_defined() ? machine().find_stash(*to_string(name)) : nullptr;
      if (package && std::find(reached.begin(), reached.end(), package) == reached.end()) reached.push_back(package);
    }
  }
  return false;
}

bool is_listed(std::string_view table, Stash& package) {
  Glob* glob = machine().find_glob(table);
  return glob && glob->body->hash && truth(fetch(glob->hash(), package.name));
}

const Site* blamed_site() {
  Glob* carp_level = machine().find_glob("Carp::CarpLevel");
  std::int64_t to_skip = carp_level && truth(carp_level->body->scalar) ? to_int(carp_level->body->scalar) : 0;
  Stash* called = current_site().package;
  for (std::size_t level = 0;; ++level) {
    const Site* site = caller_at(level).site;
    if (!site) return nullptr;
    Stash& caller = *site->package;
    const bool is_excused = &caller == called || is_listed("Carp::Internal", caller) ||
                            is_listed("Carp::CarpInternal", caller) || is_listed("Carp::CarpInternal", *called) ||
                            trusts(*called, caller) || trusts(caller, *called);
    if (!is_excused && to_skip-- <= 0) return site;
    called = &caller;
  }
}

// Only code in package DB is shown the arguments of its callers.
struct InvocantFinder : Object {
  Value code;
};
Value invocant_at(std::size_t level) {
  Value& code = machine().state<InvocantFinder>().code;
  if (!code.is_defined())
    code = evaluate(*String::make("package DB; sub { (CORE::caller($_[0] + 1))[4] ? $DB::args[0] : undef }"));
  return call_scalar(code.as<Code>(), {level});
}

// The statement that made the outermost of the running method calls on objects of this class.
const Site* site_outside(Stash& object_class) {
  const Site* site = &current_site();
  for (std::size_t level = 0; caller_at(level).site && invocant_at(level).blessed() == &object_class; ++level)
    site = caller_at(level).site;
  return site;
}

const Site* site_at_level(std::int64_t level) {
  if (level == -1) return &current_site();
  return level < 0 ? nullptr : caller_at(static_cast<std::size_t>(level)).site;
}

std::size_t offset_of(const Value& category) {
  if (category.is_reference() && !category.blessed()) fail("not an object");
  const Value name = category.blessed() ? Value(category.blessed()->name) : category;
  if (const auto offset = warning_offset(name)) return *offset;
  fail("Unknown warnings category '" + to_utf8(name) + "'");
}

std::size_t offset_of_calling_package() {
  const Ref<String> package = current_site().package->name;
  if (const auto offset = warning_offset(package)) return *offset;
  fail("package '" + package->to_utf8() + "' not registered for warnings");
}

struct Setting {
  bool enabled = false;
  bool fatal = false;

  bool calls_for(Action action) const { return action == Action::Warn || enabled || fatal; }
};
Setting setting_under(const Pragmas& pragmas, std::size_t offset) {
  const Ref<String> mask = effective_warning_mask(pragmas);
  if (offset / 8 >= mask->size()) offset = 0;  // A category that is newer than the mask follows "all".
  const unsigned bits = static_cast<unsigned char>(mask->data()[offset / 8]) >> offset % 8;
  return {(bits & 1) != 0, (bits & 2) != 0};
}

void report_through_carp(const Value& message, Setting setting) {
  require_module("Carp");
  call_scalar(*to_code(setting.fatal ? "Carp::croak" : "Carp::carp"), {message});
}

void report_at(const Site& site, const Value& message, Setting setting) {
  std::string place = " at " + site.file->to_utf8() + " line " + std::to_string(site.line);
  // Whatever follows the line number in a plain warning, such as ", <STDIN> line 3.", follows it here too.
  const Site& here = current_site();
  const std::size_t own_place = (" at " + here.file->to_utf8() + " line " + std::to_string(here.line)).size();
  place += with_location({"-"})->to_utf8().substr(own_place + 1);
  StringBuilder text(to_string(message));
  text.append(String::from_utf8(place)->text());
  if (setting.fatal) raise(text.finish());
  emit_warning(text.finish());
}

bool takes_message(Action action) { return action == Action::Warn || action == Action::WarnIfEnabled; }
int answer(Action action, Setting setting) { return action == Action::TestFatal ? setting.fatal : setting.enabled; }

// ([CATEGORY or OBJECT], [MESSAGE])
void check(Call& call) {
  const auto action = static_cast<Action>(call.data().as_int());
  const std::size_t least = takes_message(action) ? 1 : 0;
  expect_arguments(call, least, least + 1, least ? "[category,] 'message'" : "[category]");
  const bool names_category = call.size() > least;
  const std::size_t offset = names_category ? offset_of(call[0]) : offset_of_calling_package();
  const Site* site = names_category && call[0].blessed() ? site_outside(*call[0].blessed()) : blamed_site();
  const Setting setting = setting_under(site ? site->pragmas : Pragmas(), offset);
  if (!takes_message(action)) call.give(answer(action, setting));
  else if (setting.calls_for(action)) report_through_carp(call.arguments.back(), setting);
}

// (CATEGORY, LEVEL, [MESSAGE])
void check_at_level(Call& call) {
  const auto action = static_cast<Action>(call.data().as_int());
  if (takes_message(action)) expect_arguments(call, 3, "category, level, 'message'");
  else expect_arguments(call, 2, "category, level");
  const std::size_t offset = offset_of(call[0]);
  const Site* site = site_at_level(to_int(call[1]));
  const Setting setting = site ? setting_under(site->pragmas, offset) : Setting();
  if (!takes_message(action)) return call.give(answer(action, setting));
  if (!setting.calls_for(action)) return;
  if (site) report_at(*site, call[2], setting);
  else report_through_carp(call[2], setting);
}

}  // namespace

void define_warning_checks() {
  Package warnings("warnings");
  const auto define = [&](const std::string& name, Action action) {
    warnings.define_native(name, check, Native::Arguments::Copied, static_cast<int>(action));
    warnings.define_native(name + "_at_level", check_at_level, Native::Arguments::Copied, static_cast<int>(action));
  };
  define("enabled", Action::TestEnabled);
  define("fatal_enabled", Action::TestFatal);
  define("warn", Action::Warn);
  define("warnif", Action::WarnIfEnabled);
}

}  // namespace skein
