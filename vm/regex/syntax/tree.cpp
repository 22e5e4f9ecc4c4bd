// What can be told about a pattern without running it: how long its matches are, and how they start.
#include "vm/regex/syntax/tree.hpp"

#include <algorithm>
#include <map>

#include "vm/object/realm.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;

std::size_t capped(std::size_t count) { return std::min(count, Node::unbounded); }
Width operator+(Width left, Width right) { return {capped(left.least + right.least), capped(left.most + right.most)}; }
Width either(Width left, Width right) { return {std::min(left.least, right.least), std::max(left.most, right.most)}; }
bool is_anchor(const Node& node) { return node.kind == Kind::SearchAnchor; }

const Node* find_group_in(const Node& node, std::uint32_t number) {
  if (node.kind == Kind::Capture && node.number == number) return &node;
  for (const Node& child : node.children)
    if (const Node* found = find_group_in(child, number)) return found;
  return nullptr;
}

class Measurer {
 public:
  explicit Measurer(const Tree& tree) : tree_(tree) {}

  Width width(const Node& node) {
    check_stack_headroom();
    switch (node.kind) {
      case Kind::Character:
      case Kind::Class: return {1, 1};
      case Kind::Text: return {node.name.size(), node.name.size()};
      case Kind::Grapheme: return {1, Node::unbounded};
      case Kind::Backreference:
      case Kind::Postponed: return {0, Node::unbounded};
      case Kind::Capture:
      case Kind::Atomic:
      case Kind::ScriptRun:
      case Kind::Sequence: {
        Width total;
        for (const Node& child : node.children) total = total + width(child);
        return total;
      }
      case Kind::Alternation:
      case Kind::BranchReset: {
        Width total{Node::unbounded, 0};
        for (const Node& child : node.children) total = either(total, width(child));
        return total;
      }
      case Kind::Repeat: {
        const Width once = width(node.child());
        return {capped(once.least * node.least), capped(once.most * node.most)};
      }
      case Kind::Conditional:
        if (node.child().kind == Kind::DefinitionTest) return {};
        return either(width(node.children[1]), width(node.children[2]));
      case Kind::Recursion: return width_of_group(node.number);
      default: return {};
    }
  }

  // `node` contains \G.
  Width width_before_anchor(const Node& node) {
    Width before, result{Node::unbounded, 0};
    if (is_anchor(node) || node.kind == Kind::Lookbehind) return before;
    for (const Node& child : node.children) {
      if (child.contains(is_anchor)) result = either(result, before + width_before_anchor(child));
      if (node.kind == Kind::Sequence) before = before + width(child);
    }
    return result;
  }

 private:
  Width width_of_group(std::uint32_t number) {
    // A group that is reached again while it is being measured is recursive.
    const auto [entry, is_new] = groups_.try_emplace(number, Width{0, Node::unbounded});
    if (is_new) entry->second = width(*tree_.find_group(number));
    return entry->second;
  }

  const Tree& tree_;
  std::map<std::uint32_t, Width> groups_;
};

bool node_starts_with(const Node& node, Kind kind) {
  switch (node.kind) {
    case Kind::Sequence:
    case Kind::Capture:
    case Kind::Atomic: return !node.children.empty() && node_starts_with(node.child(), kind);
    case Kind::Alternation:
    case Kind::BranchReset:
      return std::all_of(node.children.begin(), node.children.end(),
                         [&](const Node& branch) { return node_starts_with(branch, kind); });
    default: return node.kind == kind;
  }
}

class FirstBytes {
 public:
  explicit FirstBytes(Encoding encoding) : last_single_byte_(encoding == Encoding::Utf8 ? 0x7F : last_latin1) {}

  // Returns whether what follows the node can supply the first byte too.
  bool add(const Node& node) {
    switch (node.kind) {
      case Kind::Character: add_range(node.character, node.character); return false;
      case Kind::Text: bytes.set(node.name.front()); return false;
      case Kind::Class: add_class(node.characters); return false;
      case Kind::Sequence:
      case Kind::Capture:
      case Kind::Atomic:
        return std::all_of(node.children.begin(), node.children.end(), [&](const Node& child) { return add(child); });
      case Kind::Alternation:
      case Kind::BranchReset: {
        bool may_be_empty = false;
        for (const Node& branch : node.children) may_be_empty |= add(branch);
        return may_be_empty;
      }
      case Kind::Repeat: return add(node.child()) || node.least == 0;
      case Kind::SubjectStart:
      case Kind::LineStart:
      case Kind::SearchAnchor:
      case Kind::Keep:
      case Kind::WordBoundary: has_passed_assertion_ = true; return true;
      // Perl looks past these only at the very front.
      case Kind::Commit:
      case Kind::Prune:
      case Kind::Skip:
      case Kind::Then:
      case Kind::Mark:
      case Kind::Code:
        if (bytes.any() || has_passed_assertion_) bytes.set();
        return true;
      case Kind::Lookahead:
      case Kind::Lookbehind:
        if (node.contains([](const Node& inner) { return inner.is_verb(); })) bytes.set();
        return true;
      default: bytes.set(); return true;
    }
  }

  std::bitset<256> bytes;

 private:
  void add_class(const CharacterClass& characters) {
    const auto add_set = [&](const CodeSet& members) {
      for (const CodeSet::Range& range : members.ranges()) {
        add_range(range.first, range.last);
        if (range.last > last_single_byte_) break;
      }
    };
    if (characters.negated) add_set(characters.listed.complement());
    else add_set(characters.listed);
    if (!characters.unlisted.empty()) add_range(0x80, last_unicode);
  }
  void add_range(CodePoint first, CodePoint last) {
    if (first <= last_single_byte_)
      bytes |= std::bitset<256>().set() >> (last_latin1 - (std::min(last, last_single_byte_) - first)) << first;
    if (last > last_single_byte_ && last_single_byte_ < last_latin1) bytes |= std::bitset<256>().set() << 0x80;
  }

  CodePoint last_single_byte_;
  bool has_passed_assertion_ = false;
};

}  // namespace

CodeSet CharacterClass::members() const {
  CodeSet result = listed;
  for (const NamedClass name : unlisted) result.add(unicode_members(name));
  return negated ? result.complement() : result;
}

Node Node::of_character(CodePoint character) {
  Node node(Kind::Character);
  node.character = character;
  return node;
}

Node Node::of_set(CodeSet members) {
  if (members.is_single()) return of_character(members.ranges()[0].first);
  Node node(Kind::Class);
  node.characters.listed = std::move(members);
  return node;
}

CharacterClass Node::characters_matched() const {
  return kind == Kind::Character ? CharacterClass{CodeSet::between(character, character), {}} : characters;
}

bool Node::contains(bool (*test)(const Node&)) const {
  return test(*this) ||
         std::any_of(children.begin(), children.end(), [&](const Node& child) { return child.contains(test); });
}

const Node* Tree::find_group(std::uint32_t number) const { return number == 0 ? &root : find_group_in(root, number); }

Width Tree::width(const Node& node) const {
  Width result = Measurer(*this).width(node);
  if (node.contains([](const Node& inner) { return inner.kind == Kind::Accept; })) result.least = 0;
  return result;
}

bool Tree::is_unset_when_skipped(const Node& node) const {
  if (node.kind != Kind::Capture ||
      node.child().contains([](const Node& inner) { return inner.kind == Kind::Capture; }))
    return false;
  const Width body = width(node);
  return body.least == body.most && body.least > 0;
}

Width Tree::width_before_anchor() const {
  return root.contains(is_anchor) ? Measurer(*this).width_before_anchor(root) : Width{};
}

bool Tree::starts_with(Node::Kind kind) const { return node_starts_with(root, kind); }

std::bitset<256> Tree::first_bytes() const {
  FirstBytes first(encoding);
  if (first.add(root)) first.bytes.set();
  return first.bytes;
}

}  // namespace skein::regex
