// PCRE2 is the quickest for most patterns, but tries a list of words, or of the ranges of a class, one by one.
#include "vm/regex/engines/engine_choice.hpp"

#include <algorithm>
#include <array>

#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/branch_index.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;

enum class Preferred : std::uint8_t { Automatic, Jit, Interpreter, Backtracker };

struct Preference : Object {
  Preferred engine = Preferred::Automatic;
};

bool is_word_list(const Node& node, std::size_t fewest_words) {
  return node.kind == Kind::Alternation && node.children.size() >= fewest_words &&
         BranchIndex::count_indexable(node) >= fewest_words;
}

bool is_long_word_list(const Node& node) {
  constexpr std::size_t fewest_words = 100;
  return is_word_list(node, fewest_words);
}

// Such a list is tried at every place in the subject, so it need not be long, if it has nothing but words.
bool starts_with_word_list(const Node& node) {
  constexpr std::size_t fewest_words = 16;
  if (node.kind != Kind::Sequence && node.kind != Kind::Capture)
    return is_word_list(node, std::max(fewest_words, node.children.size()));
  const auto first =
      std::ranges::find_if(node.children, [](const Node& child) { return child.kind != Kind::WordBoundary; });
  return first != node.children.end() && starts_with_word_list(*first);
}

bool is_large_class(const Node& node) {
  constexpr std::size_t most_ranges = 100;
  return node.characters.listed.ranges().size() > most_ranges;
}

bool is_slow_on_pcre(const Tree& tree) {
  return starts_with_word_list(tree.root) || tree.root.contains(is_long_word_list) ||
         (tree.encoding == Encoding::Utf8 && tree.root.contains(is_large_class));
}

}  // namespace

ChosenEngine choose_engine(const Tree& tree, PcreUse pcre) {
  const Preferred preferred = realm().state<Preference>().engine;
  if (preferred == Preferred::Automatic) {
    if (std::unique_ptr<Engine> engine = make_literal_engine(tree)) return {std::move(engine), true};
    if (std::unique_ptr<Engine> engine = make_run_engine(tree)) return {std::move(engine), true};
    if (is_slow_on_pcre(tree)) return {};
  }
  if (pcre == PcreUse::Forbidden || preferred == Preferred::Backtracker) return {};
  return {make_pcre_engine(tree, preferred == Preferred::Jit           ? MachineCode::AtOnce
                                 : preferred == Preferred::Interpreter ? MachineCode::Never
                                                                       : MachineCode::WhenHot)};
}

void prefer_engine(std::string_view name) {
  constexpr std::array<std::string_view, 4> names{"automatic", "jit", "interpreter", "backtracker"};
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) fail("There is no pattern engine called '" + std::string(name) + "'");
  realm().state<Preference>().engine = static_cast<Preferred>(found - names.begin());
}

}  // namespace skein::regex
