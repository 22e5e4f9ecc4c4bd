// Writes a tree in a small part of PCRE2's syntax, which means the same whatever PCRE2's options and tables are:
// groups go by number, classes list their members, and anything but a letter or a digit is written in hexadecimal.
#include "vm/regex/engines/pcre_syntax.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace skein::regex {

namespace {

using Kind = Node::Kind;

bool is_capture(const Node& node) { return node.kind == Kind::Capture; }

// Whether every match of the node has one of `word` at its front, or at its back.
enum class Side : std::uint8_t { Front, Back };
bool has_word_at(Side side, const Node& node, const CharacterClass& word) {
  switch (node.kind) {
    case Kind::Character: return word.listed.contains(node.character);
    case Kind::Text: return word.listed.contains(side == Side::Front ? node.name.front() : node.name.back());
    case Kind::Class:
      return !node.characters.negated && node.characters.listed.without(word.listed).empty() &&
             (node.characters.unlisted.empty() || !word.unlisted.empty());
    case Kind::Repeat: return node.least > 0 && has_word_at(side, node.child(), word);
    case Kind::Sequence:
    case Kind::Capture:
      return !node.children.empty() &&
             has_word_at(side, side == Side::Front ? node.children.front() : node.children.back(), word);
    case Kind::Alternation:
      return std::all_of(node.children.begin(), node.children.end(),
                         [&](const Node& branch) { return has_word_at(side, branch, word); });
    default: return false;
  }
}

class Writer {
 public:
  Writer(const Tree& tree, Callouts callouts)
      : tree_(tree),
        callouts_(callouts),
        has_one_start_(tree.starts_with(Kind::SubjectStart) || tree.starts_with(Kind::SearchAnchor)),
        possible_(tree.encoding == Encoding::Utf8 ? CodeSet{{0, 0xD7FF}, {0xE000, last_unicode}}
                                                  : CodeSet::between(0, last_latin1)) {}

  std::optional<std::string> finish() {
    write_bare(tree_.root);
    if (has_atomic_group_) out_.insert(0, "(*NO_AUTO_POSSESS)");
    return is_faithful_ ? std::optional(std::move(out_)) : std::nullopt;
  }

 private:
  // For a place that already has parentheses round it.
  void write_bare(const Node& node) {
    if (node.kind == Kind::Alternation) write_branches(node);
    else write(node);
  }

  void write(const Node& node) {
    switch (node.kind) {
      case Kind::Sequence: return write_sequence(node.children);
      case Kind::Alternation: return write_group("(?:", node);
      case Kind::BranchReset:
        out_ += "(?|";
        write_branches(node);
        out_ += ')';
        return;
      case Kind::Character:
        if (possible_.contains(node.character)) return write_character(node.character);
        return write_class({});
      case Kind::Text:
        for (const char byte : node.name) write_character(byte);
        return;
      case Kind::Class: return write_class(node.characters);
      case Kind::Capture: return write_group("(", node.child());
      case Kind::Repeat: write_repeat(node); return write_callout_after(node);
      case Kind::Atomic:
        if (node.child().kind != Kind::Repeat || node.child().greed == Node::Greed::Lazy ||
            !node.child().child().is_one_character())
          return write_atomic_group(node.child());
        write_repeat(node.child());
        out_ += '+';
        return write_callout_after(node.child());
      case Kind::ScriptRun: return write_group("(*sr:", node.child());
      case Kind::Lookahead: return write_lookahead(node);
      case Kind::Lookbehind: return write_lookbehind(node);
      case Kind::WordBoundary: return write_boundary(node, nullptr, nullptr);
      case Kind::Backreference: return write_backreference(node);
      case Kind::Conditional: return write_conditional(node);
      case Kind::Recursion:
        // PCRE2 10.42 does not backtrack into a recursion of the whole pattern.
        if (node.number == 0) is_faithful_ = false;
        out_ += "(?" + std::to_string(node.number) + ")";
        return;
      case Kind::Grapheme: return write_grapheme();
      case Kind::SubjectStart: out_ += "\\A"; return;
      case Kind::SubjectEnd: out_ += "\\z"; return;
      case Kind::FinalLineEnd: out_ += "\\Z"; return;
      case Kind::LineStart: out_ += "(?m:^)"; return;
      case Kind::LineEnd: out_ += "(?m:$)"; return;
      case Kind::SearchAnchor: out_ += "\\G"; return;
      case Kind::Keep: out_ += "\\K"; return;
      case Kind::Fail:
        if (node.is_verb()) is_faithful_ = false;
        out_ += "(?!)";
        return;
      default: is_faithful_ = false;
    }
  }

  // The \X of PCRE2 10.42 takes a row of pictographs for one cluster, whether or not they have joiners between them.
  void write_grapheme() {
    follows_choice_ = has_atomic_group_ = true;
    out_ += tree_.encoding == Encoding::Utf8
                ? R"((?>\p{ExtPict}(?:\x{200d}\p{ExtPict}?|[\p{Gr_Ext}\p{EMod}\p{Mc}])*|\X))"
                : R"((?>\r\n|\p{Any}))";
  }

  void write_group(std::string_view opening, const Node& body) {
    out_ += opening;
    write_bare(body);
    out_ += ')';
  }

  // PCRE2 10.42 takes a leading look-ahead's character for the first of the match, and then looks for the last one only
  // after it: `(?=b)a?b` misses "b". It learns nothing from an alternation whose branches differ.
  void write_lookahead(const Node& node) {
    const bool is_at_risk = !node.negated && !has_character_, had_character = has_character_;
    if (is_at_risk) out_ += "(?:";
    write_group(node.negated ? "(?!" : "(?=", node.child());
    if (is_at_risk) out_ += "|(?!))";
    follows_choice_ |= is_at_risk;
    has_character_ = had_character;
  }

  // PCRE2 10.42 makes repeats possessive where it thinks that this changes nothing, and is wrong beside atomic groups.
  void write_atomic_group(const Node& body) {
    follows_choice_ = has_atomic_group_ = true;
    write_group("(?>", body);
  }

  // The JIT of PCRE2 10.42 notes how far a repeat near the front of a pattern has got, and fails at once if it comes
  // there again. That loses matches after an alternation, in an atomic group, and in a group that has been unrolled.
  // It looks no further than an assertion.
  void prevent_early_failure(const Node& repeat) {
    const bool is_at_risk = repeat.child().is_one_character() ? follows_choice_ && repeat.most == Node::unbounded
                                                              : repeat.least > 0 && repeat.most > 1;
    if (is_at_risk && !has_one_start_ && loop_depth_ == 0) out_ += "(?=)";
  }

  void write_branches(const Node& node) {
    for (const Node& branch : node.children) {
      if (&branch != &node.child()) out_ += '|';
      write(branch);
    }
    follows_choice_ = true;
  }

  void write_sequence(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) {
      if (node.kind != Kind::WordBoundary) write(node);
      else
        write_boundary(node, &node == &nodes.front() ? nullptr : &node - 1,
                       &node == &nodes.back() ? nullptr : &node + 1);
    }
  }

  void write_character(CodePoint character) {
    has_character_ = true;
    if ((character >= '0' && character <= '9') || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z')) {
      out_ += static_cast<char>(character);
      return;
    }
    std::array<char, 16> digits;
    out_ += "\\x{";
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), character, 16).ptr);
    out_ += '}';
  }

  void write_class(const CharacterClass& characters) {
    CodeSet listed = characters.listed.intersection(possible_);
    bool is_negated = characters.negated;
    if (characters.unlisted.empty()) {
      // Whichever of the set and its complement stops short of the last character is the cheaper to test.
      if (listed.contains(possible_.ranges().back().last)) {
        listed = possible_.without(listed);
        is_negated = !is_negated;
      }
      if (listed.empty()) {
        out_ += is_negated ? "\\p{Any}" : "[^\\d\\D]";
        return;
      }
      if (is_negated && listed == CodeSet::between('\n', '\n')) {
        out_ += '.';
        return;
      }
    }
    out_ += is_negated ? "[^" : "[";
    for (const CodeSet::Range& range : listed.ranges()) {
      write_character(range.first);
      if (range.last > range.first + 1) out_ += '-';
      if (range.last > range.first) write_character(range.last);
    }
    for (const NamedClass name : characters.unlisted) out_ += pcre_spelling(name);
    out_ += ']';
  }

  void write_repeat(const Node& node) {
    const Node& body = node.child();
    // When a later round of an outer loop skips a simple group, Perl unsets it; PCRE2 keeps what it had.
    if (loop_depth_ > 0 && node.least == 0 && tree_.is_unset_when_skipped(body)) is_faithful_ = false;
    // Perl ends a counted loop after a round that matches nothing; PCRE2 goes on to the next.
    if (node.most > 1 && node.most != node.least && node.most != Node::unbounded && tree_.width(body).least == 0)
      is_faithful_ = false;
    prevent_early_failure(node);
    loop_depth_ += node.most > 1;
    if (body.is_one_character() || is_capture(body)) write(body);
    else write_group("(?:", body);
    loop_depth_ -= node.most > 1;
    out_ +=
        '{' + std::to_string(node.least) + ',' + (node.most == Node::unbounded ? "" : std::to_string(node.most)) + '}';
    if (node.greed == Node::Greed::Lazy) out_ += '?';
  }

  void write_callout_after(const Node& repeat) {
    if (callouts_ == Callouts::AfterRepeats && repeat.most > repeat.least) out_ += "(?C)";
  }

  void write_lookbehind(const Node& node) {
    // PCRE2 tries branches of different lengths in the order written; Perl goes by length.
    const Width width = tree_.width(node.child());
    if (width.least != width.most && node.contains(is_capture)) is_faithful_ = false;
    write_group(node.negated ? "(?<!" : "(?<=", node.child());
  }

  void write_boundary(const Node& node, const Node* before, const Node* after) {
    const CharacterClass& word = node.characters;
    if (word.unlisted.empty() && word.listed == ascii_members(NamedClass::Word)) {
      out_ += node.negated ? "\\B" : "\\b";
      return;
    }
    const auto look = [&](std::string_view opening) {
      out_ += opening;
      write_class(word);
      out_ += ')';
    };
    if (after && has_word_at(Side::Front, *after, word)) return look(node.negated ? "(?<=" : "(?<!");
    if (before && has_word_at(Side::Back, *before, word)) return look(node.negated ? "(?=" : "(?!");
    look("(?(?<=");
    look(node.negated ? "(?=" : "(?!");
    look(node.negated ? "|(?!" : "|(?=");
    out_ += ')';
  }

  void write_backreference(const Node& node) {
    if (node.groups.size() > 1 || (node.folding != Folding::None && node.folding != Folding::Ascii))
      is_faithful_ = false;
    out_ += (node.folding == Folding::None ? "(?:\\g{" : "(?i:\\g{") + std::to_string(node.number) + "})";
  }

  void write_conditional(const Node& node) {
    const Node& test = node.child();
    out_ += "(?";
    if (test.kind == Kind::DefinitionTest) out_ += "(DEFINE)";
    else if (test.kind == Kind::GroupTest && test.groups.size() == 1)
      out_ += '(' + std::to_string(test.groups[0]) + ')';
    else write(test);
    write(node.children[1]);
    if (test.kind != Kind::DefinitionTest) {
      out_ += '|';
      write(node.children[2]);
    }
    out_ += ')';
  }

  const Tree& tree_;
  const Callouts callouts_;
  const bool has_one_start_;
  const CodeSet possible_;  // What a subject that PCRE2 is given can hold.
  std::string out_;
  unsigned loop_depth_ = 0;
  bool follows_choice_ = false;  // An alternation has ended, or an atomic group has begun.
  bool has_character_ = false;   // Outside any look-ahead.
  bool has_atomic_group_ = false;
  bool is_faithful_ = true;
};

}  // namespace

std::optional<std::string> to_pcre_syntax(const Tree& tree, Callouts callouts) {
  return Writer(tree, callouts).finish();
}

}  // namespace skein::regex
