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
Ref<PendingUnit> unit_from_hook(const Value& hook, const List& given, String& request) {
  std::size_t next = 0;
  const auto take = [&](auto... tags) {
    return next < given.size() && (given[next].is(tags) || ...) ? given[next++] : Value();
  };
  const Value prefix = take(Tag::ScalarRef), handle = take(Tag::GlobRef, Tag::Glob, Tag::IoRef),
              filter = take(Tag::CodeRef);
  const bool is_bare_glob = (handle.is(Tag::Glob) || handle.is(Tag::GlobRef)) && !handle.as<Glob>().body->io;
  if (next == 0 || (next == 1 && is_bare_glob)) return nullptr;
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

// One look through @INC.
class Search {
 public:
  Search(String& request, const Value& argument, std::string by)
      : request_(request), name_(request.view()), argument_(argument), by_(std::move(by)) {}

  Ref<PendingUnit> run() {
    thread_state().os_error = ENOENT;
    if (has_nul("pathname", name_)) return nullptr;
    if (!is_searchable(name_)) {
      if (Ref<PendingUnit> found = read_file(request_, name_, by_)) return found;
    } else if (const std::optional<std::string_view> text = machine().host.builtin_module(name_)) {
      const bool is_named_by_host = exists(loaded_files(), Ref<String>(request_));
      const std::string path = built_in_folder + name_;
      return unit_for(request_, path, std::string(*text), is_named_by_host ? Value() : Value(path));
    }
    for (index_ = 0; index_ < static_cast<std::int64_t>(size_of(include_path())); ++index_) {
      const Value place = fetch(include_path(), index_);
      if (Ref<PendingUnit> found = is_hook(place) ? try_hook(place) : try_folder(place)) return found;
    }
    return nullptr;
  }

  // For the message, if nothing has been found.
  std::string places() {
    const bool is_record = is_in_force(Change::IncEntriesChecked);
    List listed;
    if (!is_record) copy_elements(include_path(), listed);
    std::string text = is_record ? "(@INC entries checked:" : "(@INC contains:";
    for (const Value& place : is_record ? checked_ : listed) text += " " + to_utf8(place);
    return text + ")";
  }

 private:
  static Array& include_path() { return machine().glob("INC").array(); }

  static bool is_hook(const Value& place) {
    Stash* type = place.blessed();
    return place.is_reference() &&
           (!type || !type->overloads() || type->find_method("INC") || type->find_method("INCDIR"));
  }

  bool has_nul(const std::string& what, const std::string& path) const {
    if (path.find('\0') == std::string::npos) return false;
    warn(Warning::Syscalls, "Invalid \\0 character in " + what + " for " + by_ + ": " + with_visible_nul(path));
    thread_state().os_error = ENOENT;
    return true;
  }

  Ref<PendingUnit> try_folder(const Value& folder) {
    std::string path(folder.is_defined() ? to_string(folder)->view() : "");
    checked_.push(path);
    if (!is_searchable(name_) || has_nul("@INC entry", path)) return nullptr;
    path += (path.ends_with('/') ? "" : "/") + name_;
    if (path.starts_with("./")) path.erase(0, 2);
    return read_file(request_, path, by_);
  }

  // Null for a sub, which may be blessed.
  static const char* method_for(const Value& hook, const Value& callee) {
    Stash* type = callee.blessed();
    if (!type) return nullptr;
    for (const char* method : {"INC", "INCDIR"})
      if (type->find_method(method)) return method;
    if (callee.is(Tag::CodeRef) || (type->overloads() && &callee != &hook)) return nullptr;
    if (!is_in_force(Change::HookFailureExplained)) return "INC";
    fail(R"(Can't locate object method "INC", nor "INCDIR" nor string overload via package ")" + type->name->to_utf8() +
         (&callee == &hook ? "\" in object hook" : "\" in object in ARRAY hook") + " in @INC");
  }

  // While a hook runs, $INC is its index. It may change that, to say where the search is to go on.
  List call_hook(const Value& hook, const Value& callee, const char* method) {
    List given, arguments{method ? callee : hook, argument_};
    if (method && &callee != &hook) arguments.push(hook);
    LocalScalar position(machine().glob("INC"));
    position.bind(index_);
    const Attempt outcome = attempt([&] {
      given = method ? call_method(method, arguments, Want::List) : call(*to_code(callee), arguments, Want::List);
    });
    if (outcome.failed) fail_in_hook(outcome.error, method);
    const Value last = load(position.slot());
    index_ = looks_like_number(last) ? std::max<std::int64_t>(to_int(last), -1) : -1;
    return given;
  }

  [[noreturn]] void fail_in_hook(const Value& error, const char* method) const {
    const std::string text = error.is_string() ? to_utf8(error) : "";
    if (is_in_force(Change::HookFailureExplained) && text.ends_with(".\n") && text.find(" line ") != std::string::npos)
      fail(text + (method ? method + std::string(" method") : "INC sub") + " hook died--halting @INC search" +
           (by_ == "require" ? ".\nCompilation failed in require" : ""));
    thread_variables().unwind = {PendingUnwind::Reason::Failure, error};
    throw Unwinding{};
  }

  Ref<PendingUnit> try_hook(const Value& hook) {
    checked_.push(hook);
    const bool is_in_array = hook.is(Tag::ArrayRef) && !hook.blessed();
    const Value first = is_in_array ? fetch(hook.as<Array>(), 0) : Value();
    const Value& callee = is_in_array ? first : hook;
    const char* method = method_for(hook, callee);
    const List given = call_hook(hook, callee, method);
    if (!method || std::string_view(method) == "INC") return unit_from_hook(hook, given, request_);
    for (const Value& folder : given)
      if (Ref<PendingUnit> found = try_folder(folder)) return found;
    return nullptr;
  }

  String& request_;
  const std::string name_;
  const Value& argument_;
  const std::string by_;
  std::int64_t index_ = 0;
  List checked_;
};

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

std::string not_found_message(const String& request, Search& search) {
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
  return message + " " + search.places();
}

}  // namespace

void run_past_clean_exit(const std::function<void()>& step) {
  try {
    step();
  } catch (const Unwinding&) {
    PendingUnwind& unwind = thread_variables().unwind;
    if (unwind.reason != PendingUnwind::Reason::Exit || unwind.payload.as_int() != 0 ||
        is_in_force(Change::ExitSkipsInit))
      throw;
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

PerlVersion version_in(const Value& number_or_vstring) {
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

void check_perl_version(const Value& wanted, Bound bound) {
  const PerlVersion version = version_in(wanted), this_perl = library_version;
  if (bound == Bound::Below && version <= this_perl)
    fail("Perls since " + version.text() + " too modern--this is " + this_perl.text() + ", stopped");
  // The language of the later releases is there too.
  const bool is_later = version.major == 5 && version.minor % 2 == 0 && version.minor > this_perl.minor &&
                        version <= PerlVersion{5, newest_minor, 0};
  if (bound == Bound::Below || version <= this_perl || is_later) return;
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
  Search search(name, argument, "require");
  Ref<PendingUnit> found = search.run();
  if (found) found->loading = std::move(loading);
  else complaint = not_found_message(name, search);
  return found;
}

Ref<PendingUnit> find_for_do(String& name, const Value& argument) { return Search(name, argument, "do").run(); }

}  // namespace skein
