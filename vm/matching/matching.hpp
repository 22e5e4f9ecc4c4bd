// This folder is Perl's pattern operators and match variables, on the engines of vm/regex. Here is what the ops
// for m//, qr//, s///, split and tr/// call.
//
// A successful match is stored in a *match slot*, a hidden lexical of the enclosing block. It goes out of scope with
// that block, which is what makes $1 and its kind dynamically scoped, and private to a thread.
#pragma once

#include "vm/object/code.hpp"
#include "vm/object/regex.hpp"

namespace skein {

// Fails with perl's message if the pattern is wrong, and refuses what is not supported.
Ref<Regex> compile_pattern(String& source, PatternFlags flags);
// From the pieces of an interpolated pattern, as plain values. `previous` is what this op compiled last time, or null.
// - A literal code block is two pieces: a Value made by `code_block`, then its source text "(?{...})".
// - An array is three: a `list_marker`, the separator, and a reference to the elements.
// - Under `use re 'eval'`, the last piece is the newest Variable in scope.
Ref<Regex> compile_pattern(Values pieces, PatternFlags flags, Regex* previous);
Value code_block(Code& closure);
Value list_marker();
// What to keep as `previous`: it does not keep alive the variables that the code blocks have closed over.
Ref<Regex> without_closures(Regex& regex);
// As qr// gives it. If it is empty, it does not stand for the last successful pattern.
Ref<Regex> quoted(Regex& regex);
// A code block that has a `local` passes its result through this sub, which makes that last as long as the match.
Ref<Code> local_keeper();

// The last successful match that is in scope, looking through the callers too; undef if there is none.
// The executor defines these two.
const Value& current_match();
Value* innermost_match_slot();  // Of the running op. Null if no block round it has one.
// $1, $2...: undef if the group did not take part. `match` is what a match slot holds.
Value capture(const Value& match, std::size_t group);

// In all of these, `subject` is a slot or a plain value, and an empty pattern means the last successful one.
// The subject of a pattern that has \G, and of m//g, is a Box if it is a variable, so that pos() can be found.
bool needs_position(const Regex& regex);
bool match(Regex& regex, const Value& subject, Value& match_slot);
// The same in list context: pushes the groups, or 1 if the pattern has none.
void match_list(Regex& regex, const Value& subject, Value& match_slot, List& out);

enum class OnFailure : std::uint8_t { ResetPosition, KeepPosition };  // m//g or m//gc
bool match_next(Regex& regex, Scalar& subject, OnFailure on_failure, Value& match_slot);
void match_all(Regex& regex, Scalar& subject, OnFailure on_failure, Value& match_slot, List& out);

// s///. The replacement is computed by ops in between the steps, so that it can do anything, even park.
struct SubstitutionMode {
  bool global = false;        // g
  bool returns_copy = false;  // r
};
// Finds the first match. Gives the state for the next two functions, or undef if there is no match.
Value begin_substitution(Regex& regex, const Value& subject, SubstitutionMode mode, Value& match_slot);
// Puts `replacement` in place of the match, and looks for another. False if that was the last.
bool continue_substitution(const Value& state, const Value& replacement, Value& match_slot);
// Assigns to the slot `subject`, unless the mode is r. Gives the value of the s///. `state` may be undef.
Value finish_substitution(const Value& state, Value& subject, SubstitutionMode mode);
// All three at once, for a replacement that is a constant.
Value substitute(Regex& regex, Value& subject, const Value& replacement, SubstitutionMode mode, Value& match_slot);

// `regex` is null for split ' '.
void split(Regex* regex, const Value& subject, std::int64_t limit, List& out);

// Defines $1, $&, @-, %+ and their kind, the builtin `pos`, and the subs of re:: that need no `use re`.
void install_regex_support();

}  // namespace skein
