// A parsed pattern. Flags and charset rules are already applied: /i has become sets, and each class lists its members.
// That depends on how the subject is encoded, so a pattern has one tree for bytes and another for UTF-8.
#pragma once

#include <bitset>
#include <string>

#include "vm/regex/syntax/named_classes.hpp"
#include "vm/text/string.hpp"

namespace skein::regex {

// Which characters /i takes to be the same.
enum class Folding : std::uint8_t {
  None,
  Ascii,
  Unicode,
  Strict,  // /aa: as Unicode, but ASCII matches only ASCII.
  Locale,  // /l: as Ascii below 256, and as Unicode above.
};

struct CharacterClass {
  CodeSet listed;                    // It has all the members that are in Latin-1.
  std::vector<NamedClass> unlisted;  // Also members: large classes that have a `pcre_spelling`.
  bool negated = false;

  CodeSet members() const;
};

enum class Segment : std::uint8_t { Grapheme, Word, Sentence, Line };

struct Node {
  enum class Kind : std::uint8_t {
    Sequence,
    Alternation,
    BranchReset,  // An alternation whose branches number their groups alike.
    Character,
    Text,  // A run of ASCII characters, in `name`.
    Class,
    Grapheme,
    Capture,  // Of group `number`.
    Repeat,
    Atomic,
    ScriptRun,
    Lookahead,
    Lookbehind,
    SubjectStart,     // \A
    SubjectEnd,       // \z
    FinalLineEnd,     // \Z
    LineStart,        // ^ under /m
    LineEnd,          // $ under /m
    SearchAnchor,     // \G
    WordBoundary,     // `characters` are those of words.
    SegmentBoundary,  // \b{...}: `number` is a Segment.
    Keep,             // \K
    Backreference,    // To the first of `groups` that is set.
    Recursion,        // Into group `number`; 0 is the whole pattern.
    Conditional,      // Children: a test, what to match if it holds, and what otherwise.
    GroupTest,        // Is one of `groups` set?
    RecursionTest,    // Is the innermost recursion into one of `groups`, or, if there are none, into any?
    DefinitionTest,   // (DEFINE), which never holds.
    Code,             // (?{ }): block `number`.
    CodeTest,
    Postponed,  // (??{ })
    Fail,
    Accept,
    Commit,
    Prune,
    Skip,
    Then,
    Mark,
  };
  enum class Greed : std::uint8_t { Greedy, Lazy };
  static constexpr std::size_t unbounded = ~std::uint32_t{0};

  explicit Node(Kind node_kind = Kind::Sequence) : kind(node_kind) {}
  Node(Kind node_kind, Node child) : kind(node_kind) { children.push_back(std::move(child)); }
  static Node of_character(CodePoint character);
  static Node of_set(CodeSet members);

  const Node& child() const { return children.front(); }
  bool is_verb() const { return kind >= Kind::Accept || (kind == Kind::Fail && !name.empty()); }
  bool is_one_character() const { return kind == Kind::Character || kind == Kind::Class; }
  CharacterClass characters_matched() const;  // By a node that is one character.
  // Whether `test` holds for this node or any below it.
  bool contains(bool (*test)(const Node&)) const;

  Kind kind;
  bool negated = false;             // Of a look-around or a boundary.
  Greed greed = Greed::Greedy;      // A possessive repeat is an Atomic one.
  Folding folding = Folding::None;  // Of a back-reference, and of a character until its neighbours are known.
  std::uint32_t number = 0;
  std::size_t least = 0, most = 0;  // Of a repeat.
  std::size_t offset = 0;           // Where in the pattern an error about a reference is marked.
  CodePoint character = 0;
  CharacterClass characters;
  std::vector<std::uint32_t> groups;
  std::string name;  // Of a verb's mark, or of the group referred to; or a Text.
  std::vector<Node> children;
};

struct GroupName {
  std::string name;  // In UTF-8.
  std::vector<std::uint32_t> groups;
};

// In characters.
struct Width {
  std::size_t least = 0, most = 0;
};

struct Tree {
  const Node* find_group(std::uint32_t number) const;
  Width width(const Node& node) const;
  // Whether repeating this node no times unsets it: Perl does that for a group of fixed width with no groups inside.
  bool is_unset_when_skipped(const Node& node) const;
  // How far into a match \G can be.
  Width width_before_anchor() const;
  // Whether every match starts with a node of this kind.
  bool starts_with(Node::Kind kind) const;
  // At least the bytes that a match can start with; all of them if it may be empty.
  std::bitset<256> first_bytes() const;

  Node root;
  Encoding encoding = Encoding::Bytes;
  std::uint32_t group_count = 0;
  std::vector<GroupName> names;
};

}  // namespace skein::regex
