// A branch's keys are the ways in which its matches can start. Keys and subjects are read with ASCII letters in lower
// case, so that a word under /i needs few of them.
#include "vm/regex/engines/branch_index.hpp"

#include <algorithm>
#include <numeric>

#include "vm/base/utf8.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;
using Spellings = std::vector<std::string>;

constexpr std::size_t most_keys_for_a_branch = 8, longest_key = 64, byte_values = 256, most_near_states = 48;

constexpr std::size_t trigram_size = 3, bits_for_a_byte = 5, trigram_count = 1 << (trigram_size * bits_for_a_byte);

std::size_t shifted_in(std::size_t trigram, char byte) {
  return (trigram << bits_for_a_byte | (byte & ((1 << bits_for_a_byte) - 1))) % trigram_count;
}

char lowered(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte; }

bool is_plain_assertion(const Node& node) { return node.kind >= Kind::SubjectStart && node.kind <= Kind::Keep; }

bool is_small_class(const CharacterClass& characters) {
  const auto& ranges = characters.listed.ranges();
  const auto is_short = [](const CodeSet::Range& range) { return range.last - range.first < 2; };
  return !characters.negated && characters.unlisted.empty() && ranges.size() <= 4 &&
         std::ranges::all_of(ranges, is_short);
}

class KeyFinder {
 public:
  explicit KeyFinder(Encoding subject) : subject_(subject) {}

  // Lengthens each of `keys` by the node. Returns whether they then reach its end, so that they can go on.
  bool extend(Spellings& keys, const Node& node) const {
    if (keys.empty() || keys.front().size() >= longest_key) return false;
    switch (node.kind) {
      case Kind::Text:
        for (std::string& key : keys) std::ranges::transform(node.name, std::back_inserter(key), lowered);
        return true;
      case Kind::Character:
        for (std::string& key : keys) key += spelt(node.character);
        return true;
      case Kind::Class: return extend_by_class(keys, node.characters);
      case Kind::Sequence:
      case Kind::Capture:
      case Kind::Atomic:
        return std::ranges::all_of(node.children, [&](const Node& child) { return extend(keys, child); });
      case Kind::Alternation:
      case Kind::BranchReset: return extend_by_branches(keys, node);
      case Kind::Repeat: return node.least > 0 && extend(keys, node.child()) && node.most == 1;
      default: return is_plain_assertion(node);
    }
  }

 private:
  std::string spelt(CodePoint character) const {
    std::string bytes;
    if (subject_ == Encoding::Utf8 && character > 0x7F) utf8::append(bytes, character);
    else bytes += lowered(static_cast<char>(character));
    return bytes;
  }

  bool extend_by_class(Spellings& keys, const CharacterClass& characters) const {
    if (!is_small_class(characters)) return false;
    Spellings longer;
    for (const CodeSet::Range& range : characters.listed.ranges())
      for (CodePoint character = range.first; character <= range.last; ++character)
        for (const std::string& key : keys) longer.push_back(key + spelt(character));
    return replace_if_few(keys, std::move(longer));
  }

  bool extend_by_branches(Spellings& keys, const Node& alternation) const {
    if (alternation.children.size() > most_keys_for_a_branch) return false;
    Spellings longer;
    bool all_go_on = true;
    for (const Node& branch : alternation.children) {
      Spellings through_branch = keys;
      all_go_on &= extend(through_branch, branch);
      std::ranges::move(through_branch, std::back_inserter(longer));
    }
    return replace_if_few(keys, std::move(longer)) && all_go_on;
  }

  static bool replace_if_few(Spellings& keys, Spellings longer) {
    std::ranges::sort(longer);
    longer.erase(std::unique(longer.begin(), longer.end()), longer.end());
    if (longer.size() > most_keys_for_a_branch) return false;
    keys = std::move(longer);
    return true;
  }

  Encoding subject_;
};

bool starts_with_text(const Node& node) {
  switch (node.kind) {
    case Kind::Text:
    case Kind::Character: return true;
    case Kind::Class: return is_small_class(node.characters);
    case Kind::Repeat: return node.least > 0 && starts_with_text(node.child());
    case Kind::Alternation: return std::ranges::all_of(node.children, starts_with_text);
    case Kind::Sequence:
    case Kind::Capture:
    case Kind::Atomic: {
      const auto first = std::ranges::find_if_not(node.children, is_plain_assertion);
      return first != node.children.end() && starts_with_text(*first);
    }
    default: return false;
  }
}

}  // namespace

struct BranchIndex::Key {
  std::string bytes;
  std::uint32_t branch;

  auto operator<=>(const Key&) const = default;
};

std::size_t BranchIndex::count_indexable(const Node& alternation) {
  return std::ranges::count_if(alternation.children, starts_with_text);
}

BranchIndex::BranchIndex(const Node& alternation, Encoding subject) {
  std::vector<Key> keys;
  const KeyFinder finder(subject);
  for (std::uint32_t branch = 0; branch < alternation.children.size(); ++branch) {
    Spellings spellings(1);
    finder.extend(spellings, alternation.children[branch]);
    for (std::string& bytes : spellings) keys.push_back({std::move(bytes), branch});
  }
  std::sort(keys.begin(), keys.end());
  build(keys);
  if (keys.size() > most_keys_for_a_branch) note_trigrams(keys);
  const std::size_t near_states = std::min({states_.size() - 1, most_near_states, 1 + keys.size() / 8});
  near_children_.resize(near_states * byte_values);
  for (std::size_t state = 0; state < near_states; ++state)
    for (std::uint32_t child = states_[state].first_child; child < states_[state + 1].first_child; ++child)
      near_children_[state * byte_values + static_cast<unsigned char>(labels_[child])] = child;
}

void BranchIndex::build(const std::vector<Key>& sorted_keys) {
  struct Subtree {
    std::size_t first, end, depth;  // Its keys, and the length of what they have in common.
  };
  std::vector<Subtree> subtrees{{0, sorted_keys.size(), 0}};
  labels_ = '\0';
  const auto add_state = [&] {
    states_.push_back({static_cast<std::uint32_t>(subtrees.size()), static_cast<std::uint32_t>(branches_.size())});
  };
  while (states_.size() < subtrees.size()) {
    auto [key, end, depth] = subtrees[states_.size()];
    add_state();
    for (; key < end && sorted_keys[key].bytes.size() == depth; ++key) branches_.push_back(sorted_keys[key].branch);
    while (key < end) {
      const std::size_t first = key;
      labels_ += sorted_keys[first].bytes[depth];
      while (key < end && sorted_keys[key].bytes[depth] == labels_.back()) ++key;
      subtrees.push_back({first, key, depth + 1});
    }
  }
  add_state();
}

void BranchIndex::note_trigrams(const std::vector<Key>& keys) {
  trigrams_.resize(trigram_count);
  for (const Key& key : keys) {
    const std::string_view known = std::string_view(key.bytes).substr(0, trigram_size);
    const std::size_t prefix = std::accumulate(known.begin(), known.end(), std::size_t{0}, shifted_in);
    const std::size_t endings = std::size_t{1} << (bits_for_a_byte * (trigram_size - known.size()));
    std::fill_n(trigrams_.begin() + static_cast<std::ptrdiff_t>(prefix * endings), endings, true);
  }
}

std::size_t BranchIndex::skip(std::string_view text, std::size_t from) const {
  if (trigrams_.empty() || from + trigram_size > text.size()) return from;
  std::size_t trigram = shifted_in(shifted_in(0, text[from]), text[from + 1]);
  for (; from + trigram_size <= text.size(); ++from) {
    trigram = shifted_in(trigram, text[from + trigram_size - 1]);
    if (trigrams_[trigram]) break;
  }
  return from;
}

std::uint32_t BranchIndex::child_for(std::uint32_t state, char byte) const {
  if (state * byte_values < near_children_.size())
    return near_children_[state * byte_values + static_cast<unsigned char>(byte)];
  for (std::uint32_t child = states_[state].first_child; child < states_[state + 1].first_child; ++child)
    if (labels_[child] == byte) return child;
  return 0;
}

BranchIndex::Candidates BranchIndex::find(std::string_view text, std::uint32_t least) const {
  Candidates found;
  std::uint32_t state = 0;
  for (std::size_t at = 0;; ++at) {
    const std::uint32_t* end = branches_.data() + states_[state + 1].first_branch;
    for (const std::uint32_t* branch = std::lower_bound(branches_.data() + states_[state].first_branch, end, least);
         branch != end && *branch < found.second; ++branch) {
      if (*branch < found.first) found = {*branch, found.first};
      else if (*branch > found.first) found.second = *branch;
    }
    if (at == text.size()) return found;
    state = child_for(state, lowered(text[at]));
    if (state == 0) return found;
  }
}

}  // namespace skein::regex
