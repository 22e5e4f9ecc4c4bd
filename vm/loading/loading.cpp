#include "vm/loading/loading.hpp"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <limits>

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/hook_source.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr PerlVersion this_perl{5, 36, 0};

Hash& loaded_files() { return machine().glob("INC").hash(); }

Ref<PendingUnit> unit_for(String& request, const std::string& path, std::string text, Value entry,
                          Ref<PendingUnit> pending = make<PendingUnit>()) {
  pending->request = request;
  pending->unit.name = String::make(path);
  pending->unit.text = std::move(text);
  if (entry.is_defined()) store(loaded_files(), Ref<String>(request), std::move(entry));
  return pending;
}

bool is_searchable(std::string_view name) {
  return !name.starts_with('/') && !name.starts_with("./") && !name.starts_with("../");
}

std::string with_visible_nul(std::string name) { return name.replace(name.find('\0'), 1, "\\0"); }

struct HookedUnit : PendingUnit {
  explicit HookedUnit(SourceStage& rest) : source(rest) { unit.context = &rest; }
  const Ref<SourceStage> source;
};

// A hook gives any of: a reference to a first piece of text, a handle to read, and a sub that makes or filters lines.
Ref<PendingUnit> ask_hook(const Value& hook, String& request, const Value& argument) {
  List arguments{hook, argument};
  const List given =
      hook.blessed() && (!hook.is(Tag::CodeRef) || hook.blessed()->find_method("INC"))
          ? call_method("INC", arguments, Want::List)
          : call(*to_code(hook.is(Tag::ArrayRef) ? fetch(hook.as<Array>(), 0) : hook), arguments, Want::List);
  std::size_t next = 0;
  const auto take = [&](auto... tags) {
    return next < given.size() && (given[next].is(tags) || ...) ? given[next++] : Value();
  };
  const Value prefix = take(Tag::ScalarRef), handle = take(Tag::GlobRef, Tag::Glob, Tag::IoRef),
              filter = take(Tag::CodeRef);
  if (next == 0) return nullptr;
  const Ref<HookSource> source =
      make<HookSource>(prefix.is_defined() ? std::string(Text(prefix.as<Scalar>().get()).bytes()) : "", handle, filter,
                       next < given.size() ? given[next] : Value());
  std::string text;
  const Attempt reading = attempt([&] { text = source->read_start(); });

  const Value own_entry = fetch(loaded_files(), Ref<String>(request));
  const Ref<String> address = address_string(hook);
  const std::string_view digits = address->view().substr(address->view().rfind('(') + 1);
  const std::string path = own_entry.is_string() ? to_utf8(own_entry)
                                                 : "/loader/" + std::string(digits.substr(0, digits.size() - 1)) + "/" +
                                                       std::string(request.view());
  Ref<PendingUnit> pending =
      unit_for(request, path, std::move(text), own_entry.is_defined() ? Value() : hook, make<HookedUnit>(*source));
  pending->error = reading.error;
  return pending;
}

// A compiled module, Name.pmc, is preferred to Name.pm.
Ref<PendingUnit> read_file(String& request, const std::string& path, std::string_view by) {
  Host& host = machine().host;
  std::optional<std::string> text = path.ends_with(".pm") ? host.read_source(path + "c") : std::nullopt;
  if (!text) text = host.read_source(path);
  if (text) return unit_for(request, path, std::move(*text), path);
  if (const int error = thread_state().os_error; by == "require" && (error == EACCES || error == EMFILE))
    fail("Can't locate " + std::string(request.view()) + ":   " + path + ": " + std::strerror(error));
  return nullptr;
}

Ref<PendingUnit> search(String& request, const Value& argument, const std::string& by) {
  const std::string name(request.view());
  const auto has_nul = [&](const std::string& what, const std::string& path) {
    if (path.find('\0') == std::string::npos) return false;
    warn(Warning::Syscalls, "Invalid \\0 character in " + what + " for " + by + ": " + with_visible_nul(path));
    thread_state().os_error = ENOENT;
    return true;
  };
  thread_state().os_error = ENOENT;
  if (has_nul("pathname", name)) return nullptr;
  if (!is_searchable(name)) {
    if (Ref<PendingUnit> found = read_file(request, name, by)) return found;
  } else if (const std::optional<std::string_view> text = machine().host.builtin_module(name)) {
    const bool is_named_by_host = exists(loaded_files(), Ref<String>(request));
    const std::string path = built_in_folder + name;
    return unit_for(request, path, std::string(*text), is_named_by_host ? Value() : Value(path));
  }
  for (std::int64_t index = 0; index < static_cast<std::int64_t>(size_of(machine().glob("INC").array())); ++index) {
    const Value place = fetch(machine().glob("INC").array(), index);
    if (place.is_reference() &&
        !(place.blessed() && place.blessed()->overloads() && !place.blessed()->find_method("INC"))) {
      if (Ref<PendingUnit> found = ask_hook(place, request, argument)) return found;
      continue;
    }
    std::string path(place.is_defined() ? to_string(place)->view() : "");
    if (!is_searchable(name) || has_nul("@INC entry", path)) continue;
    path += (path.ends_with('/') ? "" : "/") + name;
    if (path.starts_with("./")) path.erase(0, 2);
    if (Ref<PendingUnit> found = read_file(request, path, by)) return found;
  }
  return nullptr;
}

// "Foo::Bar" for "Foo/Bar.pm". Empty if no bareword gives that file.
std::string module_in(std::string_view file) {
  if (!file.ends_with(".pm")) return "";
  file.remove_suffix(3);
  std::string module;
  for (std::size_t at = 0; at < file.size();) {
    const bool starts_part = module.empty() || module.ends_with(':');
    const std::uint64_t character = utf8::decode(file, at);
    const bool may_follow = !starts_part || (character < 0x80 && !module.empty());
    if (character == '/' && !starts_part) module += "::";
    else if (may_follow ? unicode::is_identifier_continue(character) : unicode::is_identifier_start(character))
      utf8::append(module, character);
    else return "";
  }
  return module;
}

std::string not_found_message(const String& request) {
  const std::string name = request.to_utf8();
  if (name.find('\0') != std::string::npos)
    return "Can't locate " + with_visible_nul(name) + ":   No such file or directory";
  std::string message = "Can't locate " + name;
  if (!is_searchable(name)) return message;
  message += " in @INC";
  if (const std::string module = module_in(request.view()); !module.empty())
    message += " (you may need to install the " + String::make(module, request.encoding())->to_utf8() + " module)";
  else if (name.ends_with(".h")) message += " (change .h to .ph maybe?) (did you run h2ph?)";
  else if (name.ends_with(".ph")) message += " (did you run h2ph?)";
  message += " (@INC contains:";
  List places;
  copy_elements(machine().glob("INC").array(), places);
  for (const Value& place : places) message += " " + to_utf8(place);
  return message + ")";
}

}  // namespace

void run_past_clean_exit(const std::function<void()>& step) {
  try {
    step();
  } catch (const Unwinding&) {
    PendingUnwind& unwind = thread_variables().unwind;
    if (unwind.reason != PendingUnwind::Reason::Exit || unwind.payload.as_int() != 0) throw;
    unwind = {};
  }
}

bool is_special_block(std::string_view name) {
  return name == "BEGIN" || name == "END" || name == "INIT" || name == "CHECK" || name == "UNITCHECK";
}

std::string module_file(std::string_view module) {
  std::string path(module);
  for (std::size_t separator = 0; (separator = path.find("::")) != std::string::npos;) path.replace(separator, 2, "/");
  return path + ".pm";
}

PerlVersion PerlVersion::of(const Value& number_or_vstring) {
  std::array<unsigned, 3> parts{};
  if (number_or_vstring.is(Tag::Dual) && number_or_vstring.as<Dual>().literal) {
    const std::string characters = number_or_vstring.as<Dual>().string->to_utf8();
    for (std::size_t at = 0, part = 0; at < characters.size() && part < parts.size(); ++part)
      parts[part] = utf8::decode(characters, at);
    return {parts[0], parts[1], parts[2]};
  }
  const double number = std::fmin(std::fmax(to_double(number_or_vstring), 0), std::numeric_limits<int>::max());
  const auto millionths = static_cast<std::uint64_t>(number * 1e6 + 0.001);
  return {static_cast<unsigned>(millionths / 1'000'000), static_cast<unsigned>(millionths / 1000 % 1000),
          static_cast<unsigned>(millionths % 1000)};
}

std::string PerlVersion::text() const {
  return "v" + std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

void check_perl_version(const Value& wanted, Bound bound) {
  const PerlVersion version = PerlVersion::of(wanted);
  if (bound == Bound::Below && version <= this_perl)
    fail("Perls since " + version.text() + " too modern--this is " + this_perl.text() + ", stopped");
  if (bound == Bound::Below || version <= this_perl) return;
  // 5.6 is 5.600, which is rarely what was meant.
  const bool is_dotted = wanted.is(Tag::Dual) && wanted.as<Dual>().literal;
  const bool is_slip = version.major == 5 && version.patch == 0 && version.minor >= 100 && !is_dotted;
  const PerlVersion meant{5, version.minor / (version.minor >= 600 ? 100 : 10), 0};
  fail("Perl " + version.text() + " required" + (is_slip ? " (did you mean " + meant.text() + "?)" : "") +
       "--this is only " + this_perl.text() + ", stopped");
}

// A `require` that is cancelled leaves the file for the next to load afresh.
void PendingUnit::dispose() {
  if (loading) loaded_files().remove(*request);
  delete this;
}

Ref<PendingUnit> find_required(String& name, const Value& argument, std::string& complaint) {
  const Value key = Ref<String>(name);
  machine().host.await_once(key);
  if (exists(loaded_files(), key)) {
    if (fetch(loaded_files(), key).is_defined()) return nullptr;
    fail("Attempt to reload " + name.to_utf8() + " aborted.\nCompilation failed in require");
  }
  Ref<Object> loading = machine().host.begin_once(key);
  Ref<PendingUnit> found = search(name, argument, "require");
  if (found) found->loading = std::move(loading);
  else complaint = not_found_message(name);
  return found;
}

Ref<PendingUnit> find_for_do(String& name, const Value& argument) { return search(name, argument, "do"); }

}  // namespace skein
