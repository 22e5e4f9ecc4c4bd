// This folder finds source text: through @INC, its hooks, and source filters.
//
// Finding the text that `require` and `do` compile.
#pragma once

#include <functional>

#include "vm/bytecode/variable.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/loading/require_hooks.hpp"
#include "vm/object/pragmas.hpp"
#include "vm/release/release.hpp"

namespace skein {

// What stands before the name of a built-in module's file, in messages and in %INC.
constexpr const char* built_in_folder = "/built-in/";

// "Foo::Bar" to "Foo/Bar.pm".
std::string module_file(std::string_view module);

// BEGIN, END and their kind.
bool is_special_block(std::string_view name);

PerlVersion version_in(const Value& number_or_vstring);
enum class Bound : std::uint8_t { AtLeast, Below };  // `use VERSION` or `no VERSION`.
void check_perl_version(const Value& wanted, Bound bound);

// Until Perl 5.38, `exit 0` while the program is being compiled or checked ends only that step.
void run_past_clean_exit(const std::function<void()>& step);

// Source that is about to be compiled and run.
struct PendingUnit : Object {
  void dispose() override;

  SourceUnit unit;
  Site site;               // Where `evalbytes` stands, less any `use utf8`.
  Value error;             // What the hook that was giving its text died with.
  Ref<Variable> debugged;  // What an eval in the package DB sees.
  Ref<String> request;     // The key in %INC, or the text of an eval.
  RequireHooks hooks;
  bool is_always_true = false;  // See Body.
  Ref<Object> loading;  // Until a `require` has succeeded or failed: what other threads that want the file wait for.
};

// Both look through @INC and enter the file in %INC.
// A hook in @INC is given `argument`, which `name` is the string of.
// This one gives null if the file is loaded already, or with a complaint if there is none.
Ref<PendingUnit> find_required(String& name, const Value& argument, std::string& complaint);
Ref<PendingUnit> find_for_do(String& name, const Value& argument);  // Null, with $! set, if there is no such file.

}  // namespace skein
