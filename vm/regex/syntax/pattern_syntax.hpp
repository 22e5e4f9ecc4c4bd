// This folder reads a pattern's text into a Tree (tree.hpp), with the classes and cases of Unicode that it names.
//
// Reading a pattern: from Perl's syntax to a Tree.
#pragma once

#include <functional>
#include <map>

#include "vm/object/pragmas.hpp"
#include "vm/object/regex.hpp"
#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

// A whole "(?{...})" or "(??{...})", in bytes of the pattern's text.
struct CodeSpan {
  std::size_t offset = 0, size = 0;

  bool operator==(const CodeSpan&) const = default;
};

// What each \N{NAME} stands for, by its offset. A name is looked up once, in the scope that compiles the pattern.
using CharacterNames = std::map<std::size_t, std::vector<CodePoint>>;

// A pattern, and all about the place where it was compiled that bears on its meaning.
struct PatternSource {
  std::string text;  // In UTF-8.
  PatternFlags flags;
  bool is_unicode = false;  // /d means /u whatever the subject.
  bool is_strict = false;   // use re 'strict'
  bool has_enhanced_xx = false;
  bool allows_run_time_code = false;
  enum class Locale : std::uint8_t { Any, Plain, Utf8 } locale = Locale::Any;  // In the last, /l means /u.
  std::vector<CodeSpan> compiled_code;  // The blocks that were compiled with the program, in order.
  CharacterNames character_names;
  Stash* package = nullptr;  // Where user-defined properties are.
};

struct PatternWarning {
  Warning category;
  bool is_default;
  std::string message;
};

struct ParsedPattern {
  Tree tree;
  std::vector<CodeSpan> code;            // All the blocks, by their number in the tree.
  std::vector<PatternFlags> code_flags;  // Those in force at each.
  CharacterNames character_names;
  std::vector<PatternWarning> warnings;
  bool shows_unicode = false;    // It stringifies with "u", although it was written under /d.
  bool ends_in_comment = false;  // So it needs a newline before anything is put after it.
  bool depends_on_locale = false;
  bool keeps_copy = false;      // It has (?p).
  bool is_provisional = false;  // The tree has the right shape, but not the classes to match with.
  // Whether even a subject of ASCII characters matches differently when it is stored as UTF-8.
  bool tells_encodings_apart = false;
};

// A user-defined property need not exist until the pattern is used.
enum class Occasion : std::uint8_t { Compiling, Matching };

// Only Perl's parser can tell where a code block ends. This has it read the one at an offset, and gives its size.
using BlockCompiler = std::function<std::size_t(std::size_t offset)>;

// Fails with perl's message if the pattern is wrong. `compile_block` is for blocks that are not in `compiled_code`.
ParsedPattern parse_pattern(const PatternSource& source, Encoding subject, Occasion occasion,
                            const BlockCompiler& compile_block = {});

}  // namespace skein::regex
