// PCRE2 as an engine. A pattern is interpreted at first, and compiled to machine code once that is likely to pay.
#include <algorithm>
#include <cmath>

#include "vm/base/tally.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/engine.hpp"
#include "vm/regex/engines/pcre_workspace.hpp"
#include "vm/regex/engines/required_text.hpp"

namespace skein::regex {

namespace {

constexpr std::size_t anywhere = ~std::size_t{0};

// How many bytes from the subject's end a match can start, if the pattern is short and anchored there.
std::size_t farthest_from_end(const Tree& tree) {
  using Kind = Node::Kind;
  if (tree.root.kind != Kind::Sequence || tree.root.children.empty()) return anywhere;
  const Kind last = tree.root.children.back().kind;
  if (last != Kind::SubjectEnd && last != Kind::FinalLineEnd) return anywhere;
  if (tree.root.contains([](const Node& node) { return node.is_verb() || node.kind == Kind::SearchAnchor; }))
    return anywhere;
  constexpr std::size_t longest_character = 4, last_newline = 1;
  const std::size_t most = tree.width(tree.root).most;
  return most == Node::unbounded ? anywhere : most * longest_character + last_newline;
}

// Text whose absence PCRE2 would take long to find out, or that takes no time to look for.
RequiredText text_worth_seeking(const Tree& tree) {
  using Kind = Node::Kind;
  if (tree.starts_with(Kind::SearchAnchor)) return {};
  RequiredText text = RequiredTexts(tree).floating;
  const bool is_far = text.offset.most == Node::unbounded && !tree.starts_with(Kind::SubjectStart);
  return text.is_at_end || is_far ? text : RequiredText();
}

// Such a pattern as /^x+y\z/ spends its time in runs of a class, which the backtracking engine reads many bytes at a
// time.
bool spans_whole_subject(const Tree& tree) {
  using Kind = Node::Kind;
  if (tree.root.kind != Kind::Sequence || !tree.starts_with(Kind::SubjectStart)) return false;
  const Kind last = tree.root.children.back().kind;
  return (last == Kind::SubjectEnd || last == Kind::FinalLineEnd) && !tree.root.contains([](const Node& node) {
    return node.kind == Kind::Repeat && node.most > 1 &&
           (node.greed == Node::Greed::Lazy || !node.child().is_one_character());
  });
}

// The interpreter of PCRE2 10.42 can keep what a group captured inside a recursion.
bool recurses_into_captures(const Tree& tree, const Node& node) {
  const auto is_capture = [](const Node& inner) { return inner.kind == Node::Kind::Capture; };
  if (node.kind == Node::Kind::Recursion) return tree.find_group(node.number)->child().contains(is_capture);
  return std::ranges::any_of(node.children, [&](const Node& child) { return recurses_into_captures(tree, child); });
}

// The power of the subject's length that the steps from one start can grow with. Four stands for any.
unsigned degree_of(const Node& node) {
  unsigned inner = 0;
  for (const Node& child : node.children)
    inner = node.kind == Node::Kind::Alternation ? std::max(inner, degree_of(child)) : inner + degree_of(child);
  if (node.kind == Node::Kind::Recursion) return 4;
  if (node.kind != Node::Kind::Repeat || node.most <= 1) return inner;
  return node.child().is_one_character() ? node.most > node.least : inner + 4;
}

class PcreEngine : public Engine {
 public:
  PcreEngine(CompiledCode code, const Tree& tree, MachineCode when, Workspace& workspace)
      : code_(std::move(code)),
        workspace_(workspace),
        farthest_from_end_(farthest_from_end(tree)),
        required_text_(text_worth_seeking(tree)),
        degree_(degree_of(tree.root) +
                !(tree.starts_with(Node::Kind::SubjectStart) || tree.starts_with(Node::Kind::SearchAnchor))),
        spans_whole_subject_(spans_whole_subject(tree)),
        is_utf8_(tree.encoding == Encoding::Utf8),
        has_anchor_(tree.root.contains([](const Node& node) { return node.kind == Node::Kind::SearchAnchor; })) {
    workspace.make_room(tree.group_count + 1);
    if (when == MachineCode::AtOnce) make_machine_code();
    if (when == MachineCode::Never) warm_up_ = 0;
  }

  bool has_machine_code() const { return run_ == pcre2_jit_match; }

  Result search(const Search& wanted, Groups& found) override {
    constexpr std::size_t longest_short = 200, shortest_worth_vectors = 2000;
    const std::size_t size = wanted.subject.size() - wanted.start;
    if (size > longest_short) [[unlikely]] {
      if (!required_text_.bytes.empty() && required_text_.find(wanted.subject, wanted.start) == RequiredText::nowhere)
        return Result::NotFound;
      if (spans_whole_subject_ && size >= shortest_worth_vectors) return Result::GaveUp;
    }
    if (size <= farthest_from_end_) [[likely]]
      return heap().rivals != Heap::Rivals::None && may_take_long(size) ? Result::MayTakeLong
                                                                        : search_from_start(wanted, found);
    Search near_end = wanted;
    near_end.start = wanted.subject.size() - farthest_from_end_;
    while (is_utf8_ && utf8::is_continuation(wanted.subject[near_end.start])) --near_end.start;
    return search_from_start(near_end, found);
  }

 private:
  // A signal can wait for a second or so, to which the limit on steps keeps a short subject. A thread cannot.
  [[gnu::noinline]] bool may_take_long(std::size_t size) {
    constexpr double most_steps = 5e5, longest = 65536;
    constexpr std::size_t longest_beside_signals = 1000;
    if (degree_ == 0) return false;
    if (longest_unmetered_ == 0)
      longest_unmetered_ = static_cast<std::size_t>(std::min(std::pow(most_steps, 1.0 / degree_), longest));
    if (size > longest_unmetered_ && (heap().rivals == Heap::Rivals::Threads || size > longest_beside_signals))
      return true;
    charge(size / 16);
    return false;
  }

  Result search_from_start(const Search& search, Groups& found) {
    // To PCRE2, \G is where the search starts.
    if (has_anchor_ && (search.anchor != search.start || search.least_end > search.start + 1)) [[unlikely]]
      return Result::GaveUp;
    const int count = warm_up_ > 0 ? run_cold(search) : run(search, workspace_.context_for(search.subject));
    if (count <= 0) return count == PCRE2_ERROR_NOMATCH ? Result::NotFound : Result::GaveUp;
    found = {workspace_.offsets, static_cast<std::uint32_t>(count)};
    return Result::Found;
  }

  [[gnu::always_inline]] int run(const Search& search, pcre2_match_context* context) {
    const std::uint32_t options = PCRE2_NO_UTF_CHECK | (search.least_end > search.start ? PCRE2_NOTEMPTY_ATSTART : 0);
    return run_(code_.get(), code_units(search.subject), search.subject.size(), search.start, options,
                workspace_.data.get(), context);
  }

  // Compiling costs about as much as interpreting some dozens of short searches, or one that is long or hard.
  [[gnu::noinline]] int run_cold(const Search& search) {
    constexpr std::size_t cost_of_a_search = 64;
    if (!std::exchange(is_counted_, true)) count_memory(PCRE2_INFO_SIZE);
    warm_up_ -= static_cast<std::int64_t>(cost_of_a_search + search.subject.size() - search.start);
    if (warm_up_ > 0)
      if (const int count = run(search, workspace_.cold_context.get()); count != PCRE2_ERROR_MATCHLIMIT) return count;
    make_machine_code();
    return run(search, workspace_.context_for(search.subject));
  }

  void make_machine_code() {
    warm_up_ = 0;
    if (pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) != 0) return;
    workspace_.prepare_for_machine_code();
    run_ = pcre2_jit_match;
    count_memory(PCRE2_INFO_JITSIZE);
  }

  void count_memory(std::uint32_t part) {
    std::size_t size = 0;
    pcre2_pattern_info(code_.get(), part, &size);
    tally_.add(size);
  }

  Tally tally_;
  bool is_counted_ = false;
  CompiledCode code_;
  Workspace& workspace_;
  decltype(&pcre2_match) run_ = pcre2_match;
  std::int64_t warm_up_ = 4096;
  std::size_t farthest_from_end_;
  RequiredText required_text_;
  unsigned degree_;
  std::size_t longest_unmetered_ = 0;  // Beside threads. Zero until it is needed.
  bool spans_whole_subject_, is_utf8_, has_anchor_;
};

}  // namespace

std::unique_ptr<Engine> make_pcre_engine(const Tree& tree, MachineCode when) {
  CompiledCode code = compile_for_pcre(tree, Callouts::None);
  if (!code) return nullptr;
  const bool needs_machine_code = recurses_into_captures(tree, tree.root);
  if (needs_machine_code && when == MachineCode::WhenHot) when = MachineCode::AtOnce;
  auto engine = std::make_unique<PcreEngine>(std::move(code), tree, when, realm().state<Workspace>());
  return needs_machine_code && !engine->has_machine_code() ? nullptr : std::move(engine);
}

}  // namespace skein::regex
