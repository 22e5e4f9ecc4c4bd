// From text, or the pieces of an interpolation, to a Pattern. A machine remembers the patterns that it has compiled.
#include <algorithm>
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

// All of a PatternSource but its text, for the statement that is running.
PatternSource setting_here(PatternFlags flags) {
  const Site& site = current_site();
  PatternSource source;
  source.flags = flags;
  source.is_strict = is_under_re_strict(site.pragmas);
  source.allows_run_time_code = site.pragmas.has(hint::re_eval);
  source.package = site.package;
  return source;
}

// It has no patterns with code blocks.
class PatternCache : public Object {
 public:
  Ref<Pattern> find(const String& text, const PatternSource& setting) {
    const auto found = patterns_.find(key_for(text, setting));
    return found == patterns_.end() ? nullptr : found->second;
  }

  void add(Pattern& pattern) {
    constexpr std::size_t most_patterns = 2000;
    if (patterns_.size() >= most_patterns) patterns_.clear();
    patterns_.insert_or_assign(key_for(*pattern.program->text, pattern.program->source), pattern);
  }

 private:
  const std::string& key_for(const String& text, const PatternSource& setting) {
    key_.clear();
    append_to_key(setting.flags);
    append_to_key(setting.is_strict);
    append_to_key(reinterpret_cast<std::uintptr_t>(setting.package));
    append_to_key(text.encoding());
    return key_ += text.view();
  }
  template <class T>
  void append_to_key(const T& field) {
    static_assert(std::has_unique_object_representations_v<T>);
    key_.append(reinterpret_cast<const char*>(&field), sizeof field);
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

// A block that came as text is compiled now, in the scope of the running statement.
Ref<Code> compile_block(const PatternSource& source, CodeSpan span) {
  const std::size_t brace = source.text.find('{', span.offset);
  const std::string code = "sub " + source.text.substr(brace, span.offset + span.size - 1 - brace);
  return to_code(evaluate(*String::make(code, source.is_unicode ? Encoding::Utf8 : Encoding::Bytes)));
}

// `closures` go with the setting's `compiled_code`.
Ref<Pattern> compile_in(PatternSource source, const String& text, const std::vector<Ref<Code>>& closures = {}) {
  auto& cache = machine().state<PatternCache>();
  if (Ref<Pattern> known = closures.empty() ? cache.find(text, source) : nullptr) {
    known->program->emit_warnings();
    return known;
  }
  source.text = text.to_utf8();
  source.is_unicode = text.is_utf8();
  // The program has a copy, so that the variable that the text came from can still be changed in place.
  const Ref<Program> program = make<Program>(String::make(text.text()), std::move(source));
  program->emit_warnings();
  const std::vector<CodeSpan>& compiled = program->source.compiled_code;
  std::vector<Ref<Code>> blocks;
  for (const CodeSpan& span : program->code) {
    const auto found = std::find(compiled.begin(), compiled.end(), span);
    blocks.push_back(found != compiled.end() ? closures[found - compiled.begin()]
                                             : compile_block(program->source, span));
  }
  Ref<Pattern> pattern = make<Pattern>(program, std::move(blocks));
  if (program->code.empty()) cache.add(*pattern);
  return pattern;
}

Ref<Regex> compile_unless_same(String& text, PatternFlags flags, Regex* previous) {
  if (previous) {
    const Program& program = *pattern_of(*previous).program;
    if (program.code.empty() && is_written_as(program, text, flags)) return previous;
  }
  return compile_pattern(text, flags);
}

// Joins the pieces of a pattern, and keeps track of the code blocks in them that are already compiled.
class Interpolation {
 public:
  explicit Interpolation(Values pieces) {
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      if (const CodeBlock* block = pieces[index].object_if<CodeBlock>()) add_block(*block, pieces[++index]);
      else add(pieces[index]);
    }
    if (concatenated_.is_defined()) append(resolve_overloading(concatenated_));
  }

  Ref<Regex> compile(PatternFlags flags, Regex* previous) {
    if (closures_.empty()) return compile_unless_same(text_.string(), flags, previous);
    if (previous) {
      const Ref<Program>& program = pattern_of(*previous).program;
      if (is_written_as(*program, text_.string(), flags) && program->code == spans_)
        return make<Pattern>(program, std::move(closures_));
    }
    PatternSource source = setting_here(flags);
    source.compiled_code = spans_;
    return compile_in(std::move(source), text_.string(), closures_);
  }

 private:
  static bool overloads_concatenation(const Value& piece) {
    return piece.blessed() && !overload_method(Overload::Regex, piece) && overload_method(Overload::Concat, piece);
  }

  void add(const Value& piece) {
    if (concatenated_.is_defined() || overloads_concatenation(piece)) return concatenate(piece);
    if (piece.blessed()) append(resolve_overloading(piece));
    else append(piece);
  }

  void add_block(const CodeBlock& block, const Value& written) {
    const std::size_t start = utf8_size_;
    add(written);
    if (concatenated_.is_defined()) return;
    spans_.push_back({start, utf8_size_ - start});
    closures_.push_back(block.closure);
  }

  void append(const Value& piece) {
    const Regex* regex = regex_of(piece);
    if (!regex) return append_text(Text(piece));
    const auto& pattern = static_cast<const Pattern&>(*regex);
    const Ref<String> text = pattern.to_string();
    const std::size_t start = utf8_size_ + text->view().find(':') + 1;
    for (const CodeSpan& span : pattern.program->code) spans_.push_back({start + span.offset, span.size});
    closures_.insert(closures_.end(), pattern.blocks.begin(), pattern.blocks.end());
    append_text(text->text());
  }

  void append_text(TextView piece) {
    text_.append(piece);
    utf8_size_ += piece.bytes.size();
    if (!piece.is_utf8())
      utf8_size_ += std::count_if(piece.bytes.begin(), piece.bytes.end(), [](char byte) { return byte & 0x80; });
  }

  // The class may do anything to the text, so the code blocks in it are text again.
  void concatenate(const Value& piece) {
    if (!concatenated_.is_defined()) concatenated_ = std::exchange(text_, StringBuilder()).finish();
    utf8_size_ = 0;
    spans_.clear();
    closures_.clear();
    if (std::optional<Value> result = overloaded_binary(Overload::Concat, concatenated_, piece)) {
      concatenated_ = std::move(*result);
      return;
    }
    StringBuilder joined(to_string(concatenated_));
    joined.append(Text(piece));
    concatenated_ = joined.finish();
  }

  StringBuilder text_;
  std::size_t utf8_size_ = 0;
  std::vector<CodeSpan> spans_;
  std::vector<Ref<Code>> closures_;
  Value concatenated_;  // In place of the text, from the first piece that overloads "." on.
};

}  // namespace

Regex* regex_of(const Value& plain) {
  const Value& value = plain.is(Tag::ScalarRef) ? plain.as<Scalar>().value : plain;
  return value.is(Tag::Regex) ? &value.as<Regex>() : nullptr;
}

Value code_block(Code& closure) { return Value::object(make<CodeBlock>(closure)); }

Ref<Regex> compile_pattern(String& source, PatternFlags flags) { return compile_in(setting_here(flags), source); }

Ref<Regex> compile_pattern(Values pieces, PatternFlags flags, Regex* previous) {
  if (pieces.size() != 1) return Interpolation(pieces).compile(flags, previous);
  const Value only = resolve_overloading(pieces[0]);
  Regex* regex = regex_of(only);
  // An empty qr// is not the empty pattern, which stands for the last one that matched.
  if (regex && pattern_of(*regex).program->text->size() > 0) return regex;
  return compile_unless_same(*to_string(only.is_defined() ? only : pieces[0]), flags, previous);
}

Ref<Regex> regex::compile_postponed(Value result, PatternFlags flags, const PatternSource& outer) {
  result = resolve_overloading(result);
  if (Regex* regex = regex_of(result)) return regex;
  PatternSource source;
  source.flags = flags;
  source.allows_run_time_code = outer.allows_run_time_code;
  source.package = outer.package;
  return compile_in(std::move(source), *to_string(result));
}

}  // namespace skein
