// What runs a Tree against a subject: a search for literal text or for one run of a class if that is all it takes,
// PCRE2, or the engine in backtrack_code.hpp; engine_choice.hpp picks one. Offsets are in bytes throughout.
#pragma once

#include <memory>
#include <optional>

#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

class CodeRunner;

struct Search {
  std::string_view subject;
  std::size_t start = 0;       // No match begins before this.
  std::size_t anchor = 0;      // Where \G is.
  std::size_t least_end = 0;   // No match ends before this.
  CodeRunner* code = nullptr;  // Null unless the pattern has code blocks.
};

// Where the groups matched. It points into the engine, and is good until the next search with any pattern.
struct Groups {
  static constexpr std::size_t unset = ~std::size_t{0};
  static constexpr std::uint32_t unknown = ~std::uint32_t{0};

  std::size_t start(std::size_t group = 0) const { return offsets[2 * group]; }
  std::size_t end(std::size_t group = 0) const { return offsets[2 * group + 1]; }
  bool has(std::size_t group) const { return group < count && end(group) != unset; }

  const std::size_t* offsets = nullptr;
  std::uint32_t count = 0;  // With group 0, the whole match. Those beyond it are unset.
  std::uint32_t last_closed = unknown;
};

class Engine {
 public:
  enum class Result : std::uint8_t {
    NotFound,
    Found,
    GaveUp,
    MayTakeLong,  // It has not tried, since it has no safepoints and there are rivals.
  };

  virtual ~Engine() = default;
  virtual Result search(const Search& search, Groups& found) = 0;
};

// Each gives null for a tree that it cannot run as Perl would.
std::unique_ptr<Engine> make_literal_engine(const Tree& tree);
std::unique_ptr<Engine> make_run_engine(const Tree& tree);
enum class MachineCode : std::uint8_t { WhenHot, AtOnce, Never };
std::unique_ptr<Engine> make_pcre_engine(const Tree& tree, MachineCode when);  // A UTF-8 subject must be valid Unicode.
// The same with safepoints. It is a little slower, and gives up if it spends long at one start.
std::unique_ptr<Engine> make_metered_pcre_engine(const Tree& tree);

// The bytes that the tree matches, if it is nothing but literal characters.
std::optional<std::string> literal_text(const Tree& tree);

}  // namespace skein::regex
