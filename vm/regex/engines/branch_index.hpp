// Finds the few branches of a long alternation that can match at a place, without trying the others. It is a trie of
// the text that each branch starts with, and only a filter: a branch that it gives is then matched in full.
#pragma once

#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

class BranchIndex {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  BranchIndex(const Node& alternation, Encoding subject);
  // How many branches start with text that an index can tell them by.
  static std::size_t count_indexable(const Node& alternation);

  // The first branch, from the number `least` on, that may match at the front of `text`; and the next after that.
  struct Candidates {
    std::uint32_t first = none, second = none;
  };
  Candidates find(std::string_view text, std::uint32_t least) const;

  // An offset, from `from` on, such that no branch matches before it.
  std::size_t skip(std::string_view text, std::size_t from) const;

 private:
  struct Key;
  // The states are in breadth-first order, so a state's children and branches end where the next state's start.
  struct State {
    std::uint32_t first_child = 0, first_branch = 0;
  };

  void build(const std::vector<Key>& sorted_keys);
  void note_trigrams(const std::vector<Key>& keys);
  std::uint32_t child_for(std::uint32_t state, char byte) const;

  std::vector<bool> trigrams_;  // By the low bits of three bytes, whether a key can start so. Empty for few keys.
  std::vector<State> states_;   // With one more, to end the last.
  std::string labels_;          // The byte that leads to each state.
  std::vector<std::uint32_t> branches_;  // Whose keys end at each state, in order.
  std::vector<std::uint32_t>
      near_children_;  // By byte, for each of the states nearest the root; 0 where there is none.
};

}  // namespace skein::regex
