// From text, or the pieces of an interpolation, to a Pattern. A machine remembers the patterns that it has compiled.
#include <unordered_map>

#include "vm/exec/call.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/overload.hpp"
#include "vm/regex/program.hpp"
#include "vm/value/convert.hpp"

namespace skein {

using namespace regex;

namespace {

struct CodeBlock : Object {
  explicit CodeBlock(Code& code) : closure(code) {}

  Ref<Code> closure;
};

bool is_under_re_strict(const Pragmas& pragmas) {
  constexpr std::int64_t strict_bit = 1 << 10;  // As re.pm sets it.
  if (!pragmas.has(hint::re_flags)) return false;
  const Value bits = pragmas.entry("reflags");
  return bits.is_defined() && (to_int(bits) & strict_bit);
}

PatternSource source_here(const String& text, PatternFlags flags) {
  const Site& site = current_site();
  PatternSource source;
  source.text = text.to_utf8();
  source.flags = flags;
  source.flags.extended |= flags.extended_more;
  source.is_unicode = text.is_utf8();
  source.is_strict = is_under_re_strict(site.pragmas);
  source.allows_run_time_code = site.pragmas.has(hint::re_eval);
  source.package = site.package;
  return source;
}

class PatternCache : public Object {
 public:
  Ref<Pattern> find(const String& text, PatternFlags flags) {
    const auto found = patterns_.find(key_for(text, flags));
    return found == patterns_.end() ? nullptr : found->second;
  }

  void add(const String& text, PatternFlags flags, Pattern& pattern) {
    constexpr std::size_t most_patterns = 2000;
    if (patterns_.size() >= most_patterns) patterns_.clear();
    patterns_.insert_or_assign(key_for(text, flags), pattern);
  }

 private:
  const std::string& key_for(const String& text, PatternFlags flags) {
    static_assert(std::has_unique_object_representations_v<PatternFlags>);
    key_.assign(reinterpret_cast<const char*>(&flags), sizeof flags);
    key_ += text.is_utf8() ? 'u' : 'b';
    key_ += is_under_re_strict(current_site().pragmas) ? 's' : 'l';
    return key_ += text.view();
  }

  std::unordered_map<std::string, Ref<Pattern>> patterns_;
  std::string key_;  // Kept for its memory.
};

bool is_written_as(const Program& program, const String& text, PatternFlags flags) {
  return program.source.flags == flags && program.text->is_utf8() == text.is_utf8() &&
         (program.text.get() == &text || program.text->view() == text.view());
}

// The pattern that a piece stands for, if it does. An object may supply one, or text, through its overloading.
Value resolve_overloading(const Value& piece) {
  if (!piece.blessed() || !is_overloaded(piece)) return piece;
  if (std::optional<Value> pattern = overloaded_unary(Overload::Regex, piece)) {
    Regex* regex = regex_of(*pattern);
    if (!regex) fail("Overloaded qr did not return a REGEXP");
    return Value::sharing(Tag::Regex, *regex);
  }
  const std::optional<Value> text = overloaded_unary(Overload::String, piece);
  if (!text) return piece;
  if (text->is_reference() && &text->referent() == &piece.referent()) return address_string(piece);
  check_stack_headroom();
  return resolve_overloading(*text);
}

Ref<Regex> compile_unless_same(String& text, PatternFlags flags, Regex* previous) {
  if (previous) {
    const Program& program = *pattern_of(*previous).program;
    if (program.code.empty() && is_written_as(program, text, flags)) return previous;
  }
  return compile_pattern(text, flags);
}

}  // namespace

Regex* regex_of(const Value& plain) {
  const Value& value = plain.is(Tag::ScalarRef) ? plain.as<Scalar>().value : plain;
  return value.is(Tag::Regex) ? &value.as<Regex>() : nullptr;
}

Value code_block(Code& closure) { return Value::object(make<CodeBlock>(closure)); }

Ref<Regex> compile_pattern(String& source, PatternFlags flags) {
  auto& cache = machine().state<PatternCache>();
  Ref<Pattern> pattern = cache.find(source, flags);
  if (!pattern) {
    // A copy, so that the variable it came from can still be changed in place.
    pattern = make<Pattern>(make<Program>(String::make(source.text()), source_here(source, flags)));
    if (!pattern->program->code.empty()) fail("Code blocks in patterns are not supported");
    if (!pattern->program->uses_package) cache.add(source, flags, *pattern);
  }
  pattern->program->emit_warnings();
  return pattern;
}

Ref<Regex> compile_pattern(Values pieces, PatternFlags flags, Regex* previous) {
  if (pieces.size() == 1) {
    const Value only = resolve_overloading(pieces[0]);
    Regex* regex = regex_of(only);
    // An empty qr// is not the empty pattern, which stands for the last one that matched.
    if (regex && pattern_of(*regex).program->text->size() > 0) return regex;
    return compile_unless_same(*to_string(only.is_defined() ? only : pieces[0]), flags, previous);
  }
  StringBuilder text;
  for (const Value& piece : pieces) {
    if (piece.object_if<CodeBlock>()) fail("Code blocks in patterns are not supported");
    text.append(Text(piece.is_reference() ? resolve_overloading(piece) : piece));
  }
  return compile_unless_same(text.string(), flags, previous);
}

}  // namespace skein
