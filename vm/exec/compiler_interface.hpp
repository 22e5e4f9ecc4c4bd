// The one door between running code and the compiler: `eval STRING`, `require` and pragmas go through it.
// In the other direction, the parser runs BEGIN blocks with call.hpp.
#pragma once

#include "vm/object/code.hpp"

namespace skein {

class Frame;
class Variable;
struct Site;

struct SourceUnit {
  enum class Origin : std::uint8_t { Program, File, Eval };

  Origin origin = Origin::File;
  Ref<String> name;  // What __FILE__ gives.
  std::string text;
  bool is_characters = false;  // The text is UTF-8 whatever `use utf8` says: an eval of a character string.
  bool ignores_utf8_pragma = false;

  // For `eval STRING`: the pragmas and package to start with, and the running frame whose variables it can see.
  const Site* site = nullptr;
  bool is_in_sub = false;  // `shift` means @_.
  Frame* frame = nullptr;
  const Variable* visible = nullptr;  // The newest of them; each points to the one before.

  // For a code block that a pattern has got as text: the text starts with it, and the unit gives a closure for it.
  std::size_t* code_block_size = nullptr;  // Where to say how much of the text that was.

  // For the program: code to put before and after it, once the switches of its #! line are known.
  std::string (*prologue)(void* context) = nullptr;
  std::string (*epilogue)(void* context) = nullptr;
  void* context = nullptr;
  bool check_only = false;  // -c
};

class Compiler {
 public:
  virtual ~Compiler() = default;

  // Parses, running BEGIN and UNITCHECK blocks, and gives a sub that runs the rest. Errors are Perl failures.
  // For `eval STRING` it may give null, with the failure pending, rather than throw.
  virtual Ref<Code> compile(SourceUnit unit) = 0;
  // Gives the scope that is being compiled a name, with its sigil, for a variable or a sub.
  virtual void declare_lexical(std::string_view name, const Value& reference) = 0;
  // Has the rest of the source that is being compiled pass through a filter, which is given that text.
  virtual void filter_source(Code& filter) = 0;
  // The prototype of a builtin, or undef if its syntax has none. Fails if there is no such builtin.
  virtual Value builtin_prototype(std::string_view name) = 0;
};

}  // namespace skein
