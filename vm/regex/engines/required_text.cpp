// Walks the parts of a pattern that cannot be skipped, and gathers runs of literal characters. Perl finds much the same
// text, so the code in a pattern runs at much the same places.
#include "vm/regex/engines/required_text.hpp"

#include <algorithm>
#include <cstring>

#include "vm/base/utf8.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;

Width operator+(Width left, Width right) {
  return {std::min(left.least + right.least, Node::unbounded), std::min(left.most + right.most, Node::unbounded)};
}

class TextFinder {
 public:
  TextFinder(const Tree& tree, RequiredTexts& found) : tree_(tree), found_(found) {}

  void add(const Node& node) {
    if (has_passed_verb_) return;
    switch (node.kind) {
      case Kind::Character:
        if (tree_.encoding == Encoding::Utf8) utf8::append(run_.bytes, node.character);
        else run_.bytes += static_cast<char>(node.character);
        return advance({1, 1});
      case Kind::Text: run_.bytes += node.name; return advance({node.name.size(), node.name.size()});
      case Kind::Sequence:
      case Kind::Capture:
      case Kind::Atomic:
        for (const Node& child : node.children) add(child);
        return;
      case Kind::Repeat: return node.least > 0 ? add_repeat(node) : skip(node);
      case Kind::SubjectEnd:
      case Kind::FinalLineEnd: run_.is_at_end = true; return end_run();
      case Kind::Code:
      case Kind::Keep:
      case Kind::WordBoundary: return;
      case Kind::Lookahead:
      case Kind::Lookbehind: return note_verbs(node);
      default: return skip(node);
    }
  }

  void end_run() {
    RequiredText& longest = run_.offset.least == run_.offset.most ? found_.fixed : found_.floating;
    if (std::pair(run_.bytes.size(), run_.is_at_end) > std::pair(longest.bytes.size(), longest.is_at_end))
      longest = run_;
    run_ = {{}, false, offset_};
    ++runs_ended_;
  }

 private:
  void advance(Width width) { offset_ = offset_ + width; }

  // What follows a verb must not rule out a start, since failing there changes where the next one is.
  void note_verbs(const Node& node) {
    has_passed_verb_ = node.contains([](const Node& inner) { return inner.is_verb(); });
  }

  void skip(const Node& node) {
    note_verbs(node);
    advance(tree_.width(node));
    end_run();
  }

  // The first round continues the text before it, and the last starts the text after it.
  void add_repeat(const Node& repeat) {
    const Width end = offset_ + tree_.width(repeat);
    const std::size_t size_before = run_.bytes.size(), runs_before = runs_ended_;
    add(repeat.child());
    if (repeat.most == 1 || has_passed_verb_) return;
    std::string last_round = run_.bytes.substr(runs_ended_ == runs_before ? size_before : 0);
    const auto starts_character = [&](char byte) {
      return tree_.encoding == Encoding::Bytes || !utf8::is_continuation(byte);
    };
    const auto length = static_cast<std::size_t>(std::ranges::count_if(last_round, starts_character));
    offset_ = end;
    end_run();
    run_.bytes = std::move(last_round);
    run_.offset = {end.least - length, end.most == Node::unbounded ? end.most : end.most - length};
  }

  const Tree& tree_;
  RequiredTexts& found_;
  RequiredText run_;
  Width offset_;  // Of the end of the run.
  std::size_t runs_ended_ = 0;
  bool has_passed_verb_ = false;
};

}  // namespace

std::size_t RequiredText::find(std::string_view subject, std::size_t from) const {
  if (from > subject.size()) return nowhere;
  const std::string_view rest = subject.substr(from);
  if (!is_at_end) {
    // Looking for one byte is many times quicker, if that is rare.
    const std::string_view likely = rest.substr(std::min(rest.find(bytes.front()), rest.size()));
    const void* found = memmem(likely.data(), likely.size(), bytes.data(), bytes.size());
    return found ? static_cast<const char*>(found) - subject.data() : nowhere;
  }
  if (rest.ends_with('\n') && rest.substr(0, rest.size() - 1).ends_with(bytes))
    return subject.size() - 1 - bytes.size();
  return rest.ends_with(bytes) ? subject.size() - bytes.size() : nowhere;
}

RequiredTexts::RequiredTexts(const Tree& tree) {
  TextFinder finder(tree, *this);
  finder.add(tree.root);
  finder.end_run();
}

}  // namespace skein::regex
