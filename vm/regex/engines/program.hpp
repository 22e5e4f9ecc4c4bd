// vm/regex/syntax parses a pattern's text into a Tree. This folder makes an Engine (engine.hpp) from that tree when a
// subject needs one, and vm/matching runs the code blocks.
//
// A Program is a pattern's text and flags, with what is known about it and the engines that have been made for it so
// far.
#pragma once

#include <array>

#include "vm/base/tally.hpp"
#include "vm/object/call.hpp"
#include "vm/regex/engines/engine.hpp"
#include "vm/regex/syntax/pattern_syntax.hpp"

namespace skein {
struct Op;
}  // namespace skein

namespace skein::regex {

class BacktrackEngine;

// How a subject has to be read.
enum class SubjectForm : std::uint8_t {
  Bytes,
  Unicode,
  Extended,  // UTF-8 that PCRE2 cannot take: surrogates, or code points beyond Unicode.
};

class Program : public Object {
 public:
  // Fails with perl's message if the pattern is wrong.
  Program(Ref<String> written, PatternSource pattern_source, const BlockCompiler& compile_block);
  ~Program() override;

  [[gnu::always_inline]] bool search(SubjectForm form, const Search& search, Groups& found) {
    Variant& variant = variants_[static_cast<std::size_t>(form)];
    if (!variant.engine) [[unlikely]]
      return search_unprepared(form, search, found);
    if (!variant.may_match(search)) return false;
    const Engine::Result result = variant.engine->search(search, found);
    if (result >= Engine::Result::GaveUp) [[unlikely]]
      return result == Engine::Result::GaveUp ? search_by_backtracking(form, search, found)
                                              : search_metered(form, search, found);
    return result == Engine::Result::Found;
  }

  // Whether it has one place to start and cannot start with that byte, which is known once it has searched some bytes.
  bool fails_at_start(char first) const {
    const Variant& variant = variants_[static_cast<std::size_t>(SubjectForm::Bytes)];
    return variant.only_start != OnlyStart::None && !variant.may_start_with(first);
  }

  bool search_by_backtracking(SubjectForm form, const Search& search, Groups& found);
  BacktrackEngine& backtracker(SubjectForm form);

  void forget_tree() { first_tree_.reset(); }

  void emit_warnings() const;
  const Ref<String>& stringified();
  std::string modifiers() const;  // "uix"

  const Ref<String> text;
  Tally tally;
  PatternSource source;
  std::uint32_t group_count = 0;
  std::vector<GroupName> names;
  std::vector<std::uint32_t> closing_order;  // The groups, by their closing parentheses.
  std::vector<CodeSpan> code;
  std::vector<PatternFlags> code_flags;
  std::optional<std::string> ascii_literal;  // What it matches, if it is only ASCII text.
  Width before_anchor;
  bool has_anchor = false;  // \G
  bool starts_at_anchor = false;
  bool is_only_start = false;  // /^/
  bool keeps_copy = false;
  bool tells_encodings_apart = false;

 private:
  enum class OnlyStart : std::uint8_t { None, SubjectStart, Anchor };
  struct Variant {
    bool may_start_with(char byte) const { return first_bytes[static_cast<unsigned char>(byte)]; }
    // A lexer tries many anchored patterns at each place, and most fail at once; so do most searches of a short word.
    // A pattern that can match nothing may start with any byte, the NUL at the end included.
    [[gnu::always_inline]] bool may_match(const Search& search) const {
      const char* text = search.subject.data();
      if (only_start != OnlyStart::None)
        return may_start_with(text[only_start == OnlyStart::Anchor ? search.anchor : 0]);
      if (search.subject.size() - search.start >= shortest_unscanned) return true;
      for (std::size_t at = search.start; at <= search.subject.size(); ++at)
        if (may_start_with(text[at])) return true;
      return false;
    }

    Engine* engine = nullptr;  // The first of the next two that there is.
    std::unique_ptr<Engine> fast_engine;
    std::unique_ptr<BacktrackEngine> backtracker;
    std::optional<std::unique_ptr<Engine>> metered_engine;  // Made on first use. May be null.
    OnlyStart only_start = OnlyStart::None;
    std::uint8_t shortest_unscanned = 0;  // Zero for an engine that costs little to enter.
    std::bitset<256> first_bytes;
  };

  Tree tree_for(SubjectForm form);
  Program& for_current_locale();
  bool search_unprepared(SubjectForm form, const Search& search, Groups& found);
  bool search_metered(SubjectForm form, const Search& search, Groups& found);
  void prepare(SubjectForm form);

  std::array<Variant, 3> variants_;
  std::unique_ptr<Tree> first_tree_;  // For bytes, from the first parse. Null once it is used or forgotten.
  // A program that depends on the locale has no engines, and hands each search to one of these.
  Ref<Program> in_plain_locale_, in_utf8_locale_;
  bool depends_on_locale_ = false;
  std::vector<PatternWarning> warnings_;
  Ref<String> stringified_;
  bool shows_unicode_ = false;
  bool ends_in_comment_ = false;
};

// What a Regex really is: a program, and the closures for its code blocks.
class Pattern : public Regex {
 public:
  struct Block {
    Ref<Code> closure;
    Callee callee;
  };

  explicit Pattern(Ref<Program> shared, std::vector<Block> closures = {})
      : program(std::move(shared)), blocks(std::move(closures)), keeps_copy(program->keeps_copy) {}

  Ref<String> source() const override { return program->text; }
  Ref<String> to_string() const override { return program->stringified(); }
  PatternFlags flags() const override { return program->source.flags; }
  bool needs_position() const { return program->has_anchor || !blocks.empty() || stands_for_last; }

  const Ref<Program> program;
  std::vector<Block> blocks;     // One for each of the program's `code`.
  bool keeps_copy;               // /p, which m/$qr/p adds to a pattern that was compiled without it.
  bool stands_for_last = false;  // The empty pattern of m// and s///.
  const Op* made_by = nullptr;   // The last op that changed to this pattern from another. It is only compared.

  // Under `use re 'eval'`, for the code in what a (??{ }) returns: the sub that is matching, and its newest variable.
  Ref<Object> matcher;
  Ref<Object> newest_variable;
};

// The pattern for what a (??{ }) in `outer` has returned.
Ref<Regex> compile_postponed(Value result, PatternFlags flags, const PatternSource& outer, const Pattern& searched_for);

inline Pattern& pattern_of(Regex& regex) { return static_cast<Pattern&>(regex); }

}  // namespace skein::regex
