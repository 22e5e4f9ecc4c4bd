// Many patterns are only a run of one class, perhaps captured or anchored: /\d/, /\s+/, /^\s*/, /\s+$/, /\G(\w+)/.
// A loop over a table finds those in less time than it takes to enter PCRE2, and needs no compiling.
#include <array>
#include <span>

#include "vm/base/safepoint.hpp"
#include "vm/regex/engines/engine.hpp"
#include "vm/regex/syntax/byte_set.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;

struct Run {
  Kind start = Kind::Sequence, end = Kind::Sequence;  // The anchors; Sequence where there is none.
  std::size_t least = 1, most = 1;
  bool is_captured = false;
  ByteSet members;

  bool has_start() const { return start != Kind::Sequence; }
  bool has_end() const { return end != Kind::Sequence; }
};

class RunEngine : public Engine {
 public:
  explicit RunEngine(const Run& run) : run_(run) {}

  Result search(const Search& search, Groups& found) override {
    const bool matched = run_.has_start() ? match_at_start(search)
                         : run_.has_end() ? match_at_end(search)
                                          : match_anywhere(search);
    // Only an empty match can end too early, and then there is just the one place to start.
    if (!matched || offsets_[1] < search.least_end) return Result::NotFound;
    offsets_[2] = offsets_[0];
    offsets_[3] = offsets_[1];
    found = {offsets_.data(), run_.is_captured ? 2U : 1U, run_.is_captured ? 1U : 0U};
    return Result::Found;
  }

 private:
  bool has(char byte) const { return run_.members.contains(byte); }

  // Takes the longest run from `start`.
  bool take(std::string_view subject, std::size_t start) {
    const std::size_t limit = std::min(subject.size(), start + run_.most);
    const std::size_t end = run_.members.end_of_run({subject.data(), limit}, start);
    offsets_[0] = start;
    offsets_[1] = end;
    return end - start >= run_.least;
  }

  // The first place that the end anchor accepts.
  std::size_t first_end(std::string_view subject) const {
    return subject.size() - (run_.end == Kind::FinalLineEnd && subject.ends_with('\n') ? 1 : 0);
  }

  bool match_at_start(const Search& search) {
    const std::size_t start = run_.start == Kind::SearchAnchor ? search.anchor : 0;
    return start >= search.start && take(search.subject, start) &&
           (!run_.has_end() || offsets_[1] >= first_end(search.subject));
  }

  bool match_at_end(const Search& search) {
    std::size_t start = std::max(first_end(search.subject), search.start);
    while (start > search.start && has(search.subject[start - 1])) --start;
    return take(search.subject, start);
  }

  bool match_anywhere(const Search& search) {
    const std::string_view subject = search.subject;
    constexpr std::size_t window = 8 * undivided_work;
    for (std::size_t start = search.start;; safepoint(undivided_work)) {
      for (const std::size_t end = std::min(subject.size(), start + window); start < end; ++start) {
        if (!has(subject[start])) continue;
        if (take(subject, start)) return true;
        start = offsets_[1];
      }
      if (start >= subject.size()) break;
    }
    charge((subject.size() - search.start) / 8);
    return false;
  }

  const Run run_;
  std::array<std::size_t, 4> offsets_{};
};

}  // namespace

std::unique_ptr<Engine> make_run_engine(const Tree& tree) {
  if (tree.encoding != Encoding::Bytes) return nullptr;
  std::span<const Node> nodes(&tree.root, 1);
  if (tree.root.kind == Kind::Sequence) nodes = tree.root.children;
  Run run;
  if (!nodes.empty() && (nodes.front().kind == Kind::SubjectStart || nodes.front().kind == Kind::SearchAnchor)) {
    run.start = nodes.front().kind;
    nodes = nodes.subspan(1);
  }
  if (!nodes.empty() && (nodes.back().kind == Kind::SubjectEnd || nodes.back().kind == Kind::FinalLineEnd)) {
    run.end = nodes.back().kind;
    nodes = nodes.first(nodes.size() - 1);
  }
  if (nodes.size() != 1) return nullptr;
  const Node* node = nodes.data();
  run.is_captured = node->kind == Kind::Capture;
  if (run.is_captured) node = &node->child();
  if (node->kind == Kind::Repeat && node->greed == Node::Greed::Greedy) {
    run.least = node->least;
    run.most = node->most;
    node = &node->child();
  }
  if (!node->is_one_character()) return nullptr;
  // With no fixed start, these could match again further on, or start in the middle of a run.
  if (!run.has_start() && (run.least == 0 || (run.has_end() && run.most != Node::unbounded))) return nullptr;
  run.members = ByteSet(node->characters_matched().members());
  return std::make_unique<RunEngine>(run);
}

}  // namespace skein::regex
