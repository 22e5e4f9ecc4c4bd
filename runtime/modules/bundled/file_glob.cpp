// The compiled half of File::Glob.
#include "runtime/files/file_glob.hpp"

#include "runtime/files/wildcards.hpp"
#include "runtime/modules/constants.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

constexpr int aborted = -2;

constexpr SystemConstant constants[] = {
    {"GLOB_ABEND", aborted},
    {"GLOB_ALPHASORT", wildcard::alphabetical},
    {"GLOB_ALTDIRFUNC", 0x40},
    {"GLOB_BRACE", wildcard::braces},
    {"GLOB_CSH", wildcard::like_c_shell},
    {"GLOB_ERR", wildcard::stop_on_error},
    {"GLOB_LIMIT", 0x4000},
    {"GLOB_MARK", wildcard::mark_directories},
    {"GLOB_NOCASE", wildcard::ignore_case},
    {"GLOB_NOCHECK", wildcard::keep_unmatched},
    {"GLOB_NOMAGIC", wildcard::keep_unmatched_literal},
    {"GLOB_NOSORT", wildcard::unsorted},
    {"GLOB_NOSPACE", -1},
    {"GLOB_QUOTE", wildcard::backslash_quotes},
    {"GLOB_TILDE", wildcard::tilde},
};

struct GlobState : Object {
  int error = 0;
  Ref<Hash> iterators = Hash::make();  // Those that are under way, by the address of the statement that calls.
};

GlobState& glob_state() { return thread_state().own<GlobState>(); }

std::vector<std::string> expand_with(const Value& pattern, int flags) {
  std::vector<std::string> names;
  if (const std::optional<std::string> text = to_glob_pattern(pattern))
    glob_state().error = expand_wildcards(*text, flags, names) ? 0 : aborted;
  return names;
}

std::vector<std::string> expand_one_pattern(const Value& pattern) { return expand_with(pattern, default_glob_flags()); }

// For the subs that replace the `glob` operator, and so iterate in scalar context.
void stand_in_for_operator(Call& call, PatternExpander expand) {
  const Ref<String> caller = to_string(reinterpret_cast<std::uintptr_t>(&current_site()));
  const Ref<Scalar> iterator = box(glob_state().iterators->slot(*caller));
  give_names(call, call.size() ? call[0] : load(topic_slot()), expand, *iterator);
  if (!iterator->value.is_defined()) glob_state().iterators->remove(*caller);
}

}  // namespace

void boot_file_glob() {
  Package module("File::Glob");
  define_system_constants(module, constants, "");
  module.define("GLOB_ERROR", [] { return glob_state().error; });
  module.define("bsd_glob", [](const Value& pattern, std::optional<int> flags) {
    List names;
    for (const std::string& name : expand_with(pattern, flags ? *flags : default_glob_flags())) names.push(name);
    return names;
  });
  module.define("csh_glob", [](Call& call) { stand_in_for_operator(call, expand_pattern_list); });
  module.define("bsd_glob_override", [](Call& call) { stand_in_for_operator(call, expand_one_pattern); });
}

}  // namespace skein
