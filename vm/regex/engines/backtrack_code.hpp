// The instructions of the backtracking engine, which runs what PCRE2 cannot run as Perl would: code blocks, verbs,
// look-behind of varying length, very large patterns, and subjects that are not valid Unicode. It is also the quicker
// for long lists of words and for large classes.
#pragma once

#include "vm/regex/engines/branch_index.hpp"
#include "vm/regex/engines/class_test.hpp"
#include "vm/regex/engines/engine.hpp"
#include "vm/regex/engines/required_text.hpp"

namespace skein::regex {

struct Instruction {
  enum class Op : std::uint8_t {
    Text,      // The bytes of texts[operand].
    One,       // A character of classes[operand].
    Span,      // From `least` to `most` of them.
    LazySpan,  // The same, fewest first.
    Expect,    // That `next_byte`, if it is known, comes next. It takes nothing.
    Grapheme,
    Assert,  // That nodes[operand] holds here: an anchor or a boundary.
    Backreference,
    Fork,    // Goes on, and on failure goes to `target`.
    Branch,  // Goes to each of alternations[operand] that may match here, in turn.
    Jump,
    Fail,
    End,
    Open,  // The operand of these three is a group.
    Close,
    Unset,
    Keep,
    Recurse,  // Into group `operand`.
    // A loop has two registers from `operand` on: the rounds made, and where the last began.
    EnterLoop,
    Loop,  // Chooses between the Round that follows it and `target`.
    LazyLoop,
    Round,
    // Note fills two registers from `operand` on, with the number of choices and the position; the others use them.
    Note,
    Cut,
    Rewind,
    RequireNoted,
    RequireScriptRun,
    StepBack,  // By `most` characters, or to the start.
    Test,      // Goes to `target` unless nodes[operand] holds.
    Code,
    Postponed,
    Verb,  // nodes[operand]. For (*THEN), `target` is the Note's register in the branch that it gives up.
  };
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  Op op;
  std::uint32_t operand = 0;
  std::uint32_t target = none;
  std::size_t least = 0, most = 0;
  std::uint32_t memo = none;  // Of a choice whose outcome depends on nothing but the position: its number among those.
  std::uint32_t next_byte = none;  // Of a span or an Expect: what has to come after it, if that is known.
  std::uint32_t assertion = none;  // Of a verb: the Note's register of the look-around that it can make fail.
};

// A long alternation.
struct IndexedBranches {
  BranchIndex index;
  std::vector<std::uint32_t> entries;  // The first instruction of each branch.
};

struct BacktrackCode {
  explicit BacktrackCode(const Tree& tree);

  // The first registers: two for each group, one for where each was last opened, and the group that closed last.
  std::size_t opened_register(std::size_t group) const { return 2 * group_count + group; }
  std::size_t last_closed_register() const { return 3 * group_count; }

  Encoding encoding;
  std::size_t group_count;  // With group 0.
  std::uint32_t register_count;
  std::uint32_t memo_count = 0;
  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> group_entries;
  std::vector<std::string> texts;
  std::vector<ClassTest> classes;
  std::vector<IndexedBranches> alternations;
  std::uint32_t first_alternation = Instruction::none;  // One that every match starts with.
  std::vector<Node> nodes;                              // Without children. A boundary's `number` is its class.
  std::bitset<256> first_bytes;
  RequiredTexts required;
  std::size_t shortest_match = 0;
  bool starts_at_subject_start = false;
  bool starts_at_anchor = false;
  bool has_verbs = false;
  bool has_code = false;
};

class BacktrackEngine final : public Engine {
 public:
  struct Stacks;

  explicit BacktrackEngine(const Tree& tree);
  ~BacktrackEngine() override;

  // It never gives up. It may run Perl, which may search with this same engine.
  Result search(const Search& search, Groups& found) override;

  const BacktrackCode code;

 private:
  std::vector<std::size_t> offsets_;
  std::unique_ptr<Stacks> spare_stacks_;  // The last search's memory. Null while a search has it.
};

}  // namespace skein::regex
