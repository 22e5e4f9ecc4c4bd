// From text, or the pieces of an interpolation, to a Pattern. A machine remembers the patterns that it has compiled.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/frame.hpp"
#include "vm/matching/match.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"

namespace skein {

using namespace regex;

namespace {

struct CodeBlock : Object {
  explicit CodeBlock(Code& code) : closure(code) {}

  Ref<Code> closure;
};

struct ListMarker : Object {};

using Blocks = std::vector<Pattern::Block>;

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
  source.has_enhanced_xx = flags.extended_more && site.pragmas.has(Feature::EnhancedXx);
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

  void note_newest(Program& program) {
    if (newest_) newest_->forget_tree();
    newest_ = program;
  }

 private:
  const std::string& key_for(const String& text, const PatternSource& setting) {
    key_.clear();
    append_to_key(setting.flags);
    append_to_key(setting.is_strict);
    append_to_key(setting.has_enhanced_xx);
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
  Ref<Program> newest_;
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

struct CompiledBlock {
  Ref<Code> closure;
  std::size_t size = 0;
};

// A block that came as text is compiled now, in the scope of the running statement.
CompiledBlock compile_block(const String& pattern, std::size_t utf8_offset, const Variable* visible) {
  Ref<String> rest = String::make(pattern.to_utf8().substr(utf8_offset), Encoding::Utf8);
  if (!pattern.is_utf8()) rest = downgraded(*rest);
  std::size_t size = 0;
  SourceUnit unit;
  unit.origin = SourceUnit::Origin::Eval;
  unit.name = String::make("(eval " + std::to_string(++machine().eval_count) + ")");
  unit.text = rest->view();
  unit.is_characters = rest->is_utf8();
  unit.ignores_utf8_pragma = true;
  unit.site = &current_site();
  unit.frame = visible ? current_frame() : nullptr;
  unit.visible = visible;
  unit.code_block_size = &size;
  Ref<Code> closure = to_code(call_scalar(*machine().compiler.compile(std::move(unit))));
  return {std::move(closure), String::make(rest->view().substr(0, size), rest->encoding())->to_utf8().size()};
}

// `closures` go with the setting's `compiled_code`.
Ref<Pattern> compile_in(PatternSource source, const String& written, const Variable* visible = nullptr,
                        const Blocks& closures = {}) {
  auto& cache = machine().state<PatternCache>();
  if (Ref<Pattern> known = closures.empty() ? cache.find(written, source) : nullptr) {
    known->program->emit_warnings();
    return known;
  }
  // The program has a copy, so that the variable that the text came from can still be changed in place.
  const Ref<String> text = String::make(written.text());
  source.text = text->to_utf8();
  source.is_unicode = text->is_utf8() && text->size() > 0;
  const std::vector<CodeSpan> compiled = source.compiled_code;
  std::map<std::size_t, CompiledBlock> late_blocks;  // By offset.
  const Ref<Program> program = make<Program>(text, std::move(source), [&](std::size_t offset) {
    if (!late_blocks.contains(offset)) late_blocks[offset] = compile_block(*text, offset, visible);
    return late_blocks[offset].size;
  });
  cache.note_newest(*program);
  program->emit_warnings();
  Ref<Pattern> pattern = make<Pattern>(program);
  pattern->stands_for_last = text->size() == 0;
  for (const CodeSpan& span : program->code) {
    const auto found = std::find(compiled.begin(), compiled.end(), span);
    if (found != compiled.end()) pattern->blocks.push_back(closures[found - compiled.begin()]);
    else pattern->blocks.push_back({late_blocks[span.offset].closure, Callee::QuotedBlock});
  }
  if (program->code.empty() && program->source.character_names.empty()) cache.add(*pattern);
  return pattern;
}

// Whether `previous` can serve again for the same text and flags.
bool is_reusable(Regex& previous) {
  const Pattern& pattern = pattern_of(previous);
  return pattern.program->code.empty() && (pattern.stands_for_last || pattern.program->text->size() > 0);
}

Ref<Regex> compile_unless_same(String& text, PatternFlags flags, Regex* previous, const Variable* visible) {
  if (previous && is_reusable(*previous) && is_written_as(*pattern_of(*previous).program, text, flags)) return previous;
  const Ref<Pattern> pattern = compile_in(setting_here(flags), text, visible);
  const Frame* frame = current_frame();
  if (!frame) return pattern;
  // In perl, "the last successful pattern" is whatever the last successful operator holds now. So one that is given
  // each of a list of patterns takes an empty one at its word.
  const Match* last = pattern->stands_for_last ? Match::in(current_match()) : nullptr;
  const Ref<Regex> result = last && last->pattern->made_by == frame->pc ? quoted(*pattern) : Ref<Regex>(pattern);
  pattern_of(*result).made_by = frame->pc;
  return result;
}

// The common case, which needs no joining: the pieces are plain, and the same as last time.
bool spell_the_same(Values pieces, PatternFlags flags, Regex& previous) {
  const Program& program = *pattern_of(previous).program;
  if (!is_reusable(previous) || program.source.flags != flags) return false;
  std::string_view rest = program.text->view();
  bool is_utf8 = false;
  for (const Value& piece : pieces) {
    const String* text = piece.is_string() ? &piece.as_string() : nullptr;
    if (Regex* regex = text ? nullptr : regex_of(piece); regex && !is_overloaded(piece))
      text = pattern_of(*regex).program->stringified().get();
    if (!text || !rest.starts_with(text->view())) return false;
    if (text->encoding() != program.text->encoding() && !text->is_ascii()) return false;
    is_utf8 |= text->is_utf8();
    rest.remove_prefix(text->size());
  }
  return rest.empty() && is_utf8 == program.text->is_utf8();
}

// Joins the pieces of a pattern, and keeps track of the code blocks in them that are already compiled.
class Interpolation {
 public:
  explicit Interpolation(Values pieces) {
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      if (const CodeBlock* block = pieces[index].object_if<CodeBlock>()) add_block(*block, pieces[++index]);
      else if (pieces[index].object_if<ListMarker>()) add_list(pieces.subspan(std::exchange(index, index + 2) + 1));
      else add(pieces[index]);
    }
    if (concatenated_.is_defined()) append(resolve_overloading(concatenated_));
  }

  Ref<Regex> compile(PatternFlags flags, Regex* previous, const Variable* visible) {
    if (closures_.empty()) return compile_unless_same(text_.string(), flags, previous, visible);
    if (previous) {
      const Ref<Program>& program = pattern_of(*previous).program;
      if (is_written_as(*program, text_.string(), flags) && program->code == spans_)
        return make<Pattern>(program, std::move(closures_));
    }
    PatternSource source = setting_here(flags);
    source.compiled_code = spans_;
    return compile_in(std::move(source), text_.string(), visible, closures_);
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

  void add_list(Values separator_and_elements) {
    List elements;
    copy_elements(separator_and_elements[1].as<Array>(), elements);
    for (std::size_t index = 0; index < elements.size(); ++index) {
      if (index > 0) add(separator_and_elements[0]);
      add(elements[index]);
    }
  }

  void add_block(const CodeBlock& block, const Value& written) {
    const std::size_t start = utf8_size_;
    add(written);
    if (concatenated_.is_defined()) return;
    spans_.push_back({start, utf8_size_ - start});
    closures_.push_back({block.closure, Callee::InlineBlock});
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
  Blocks closures_;
  Value concatenated_;  // In place of the text, from the first piece that overloads "." on.
};

}  // namespace

Regex* regex_of(const Value& plain) {
  const Value& value = plain.is(Tag::ScalarRef) ? plain.as<Scalar>().value : plain;
  return value.is(Tag::Regex) ? &value.as<Regex>() : nullptr;
}

Value code_block(Code& closure) { return Value::object(make<CodeBlock>(closure)); }

Value list_marker() { return Value::object(make<ListMarker>()); }

Ref<Regex> without_closures(Regex& regex) {
  Pattern& pattern = pattern_of(regex);
  return pattern.blocks.empty() ? Ref<Pattern>(pattern) : make<Pattern>(pattern.program);
}

Ref<Regex> quoted(Regex& regex) {
  Pattern& pattern = pattern_of(regex);
  if (pattern.blocks.empty() && !pattern.stands_for_last) return regex;
  Ref<Pattern> copy = make<Pattern>(pattern.program, pattern.blocks);
  for (Pattern::Block& block : copy->blocks) block.callee = Callee::QuotedBlock;
  return copy;
}

Ref<Regex> compile_pattern(String& source, PatternFlags flags) { return compile_in(setting_here(flags), source); }

namespace {

Ref<Regex> compile_pieces(Values pieces, PatternFlags flags, Regex* previous, const Variable* visible) {
  if (pieces.size() != 1)
    return previous && spell_the_same(pieces, flags, *previous)
               ? Ref<Regex>(previous)
               : Interpolation(pieces).compile(flags, previous, visible);
  const Value only = resolve_overloading(pieces[0]);
  Regex* regex = regex_of(only);
  if (!regex) return compile_unless_same(*to_string(only.is_defined() ? only : pieces[0]), flags, previous, visible);
  if (!flags.keep_copy || pattern_of(*regex).keeps_copy) return regex;
  Ref<Pattern> keeping = make<Pattern>(pattern_of(*regex).program, pattern_of(*regex).blocks);
  keeping->keeps_copy = true;
  return keeping;
}

// Where the compiler has not said which variable is the newest, those that the frame holds still tell.
const Variable* newest_own_variable(const Frame& frame) {
  const Body& body = frame.body;
  const auto holds = [](const Region& region, std::size_t slot) {
    return slot >= region.first_slot && slot < region.end_slot;
  };
  for (std::size_t slot = std::min<std::size_t>(body.slots.size(), frame.site().declared_slots); slot-- > 0;) {
    const Region* owner = &*std::find_if(body.regions.rbegin(), body.regions.rend() - 1,
                                         [&](const Region& region) { return holds(region, slot); });
    for (std::uint32_t index = frame.site().region; index != Region::none; index = body.regions[index].parent)
      if (&body.regions[index] == owner && body.slots[slot]->name.size() > 1) return body.slots[slot].get();
  }
  return nullptr;
}

}  // namespace

Ref<Regex> compile_pattern(Values pieces, PatternFlags flags, Regex* previous) {
  Variable* visible = pieces.back().object_if<Variable>();
  if (!visible) return compile_pieces(pieces, flags, previous, nullptr);
  Ref<Regex> compiled = compile_pieces(pieces.first(pieces.size() - 1), flags, previous, visible);
  const Pattern& pattern = pattern_of(*compiled);
  if (pattern.blocks.empty()) return compiled;
  Ref<Pattern> placed = make<Pattern>(pattern.program, pattern.blocks);
  placed->keeps_copy = pattern.keeps_copy;
  placed->matcher = current_frame()->body;
  placed->newest_variable = visible;
  return placed;
}

Ref<Regex> regex::compile_postponed(Value result, PatternFlags flags, const PatternSource& outer,
                                    const Pattern& searched_for) {
  result = resolve_overloading(result);
  if (Regex* regex = regex_of(result)) return regex;
  PatternSource source;
  source.flags = flags;
  source.allows_run_time_code = outer.allows_run_time_code;
  source.package = outer.package;
  const bool is_in_place = searched_for.matcher.get() == &current_frame()->body;
  return compile_in(std::move(source), *to_string(result),
                    is_in_place ? static_cast<const Variable*>(searched_for.newest_variable.get())
                                : newest_own_variable(*current_frame()));
}

}  // namespace skein
