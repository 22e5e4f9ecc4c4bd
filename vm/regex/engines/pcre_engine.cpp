// PCRE2 as an engine. A pattern is interpreted at first, and compiled to machine code once that is likely to pay.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>

#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/engine.hpp"
#include "vm/regex/engines/pcre_syntax.hpp"
#include "vm/regex/engines/required_text.hpp"

namespace skein::regex {

namespace {

template <class T, void (*release)(T*)>
using Owned = std::unique_ptr<T, decltype([](T* resource) { release(resource); })>;
using CompiledCode = Owned<pcre2_code, pcre2_code_free>;
using MatchData = Owned<pcre2_match_data, pcre2_match_data_free>;
using MatchContext = Owned<pcre2_match_context, pcre2_match_context_free>;

template <class T>
T* allocated(T* resource) {
  if (!resource) fail("Out of memory in regex");
  return resource;
}

// What all of a machine's patterns share. No Perl runs during a search that uses it, so there is one at a time.
class Workspace : public Object {
 public:
  Workspace() {
    // PCRE2's compilers recurse with no regard for the stack, so deeper patterns go to the backtracking engine.
    constexpr std::uint32_t deepest_nesting = 60, most_steps_if_short = 200'000, most_steps_if_cold = 1000;
    pcre2_set_match_limit(cold_context.get(), most_steps_if_cold);
    pcre2_set_match_limit(short_context_.get(), most_steps_if_short);
    pcre2_set_newline(compile_context.get(), PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(compile_context.get(), deepest_nesting);
  }

  void make_room(std::uint32_t groups) {
    if (groups <= capacity_) return;
    data.reset(allocated(pcre2_match_data_create(groups, nullptr)));
    offsets = pcre2_get_ovector_pointer(data.get());
    capacity_ = groups;
  }

  void prepare_for_machine_code() {
    constexpr std::size_t first_size = 32 << 10, largest_size = 64 << 20;
    if (stack_) return;
    stack_.reset(pcre2_jit_stack_create(first_size, largest_size, nullptr));
    pcre2_jit_stack_assign(short_context_.get(), nullptr, stack_.get());
    pcre2_jit_stack_assign(long_context_.get(), nullptr, stack_.get());
  }

  // Many steps on a short subject mean an exponential search, which the backtracking engine knows how to cut short.
  pcre2_match_context* context_for(std::string_view subject) const {
    constexpr std::size_t longest_short = 1000;
    return (subject.size() <= longest_short ? short_context_ : long_context_).get();
  }

  Owned<pcre2_compile_context, pcre2_compile_context_free> compile_context{
      allocated(pcre2_compile_context_create(nullptr))};

  MatchContext cold_context{allocated(pcre2_match_context_create(nullptr))};
  MatchData data;
  const std::size_t* offsets = nullptr;

 private:
  MatchContext short_context_{allocated(pcre2_match_context_create(nullptr))};
  MatchContext long_context_{allocated(pcre2_match_context_create(nullptr))};
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack_;
  std::uint32_t capacity_ = 0;
};

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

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

class PcreEngine : public Engine {
 public:
  PcreEngine(CompiledCode code, const Tree& tree, MachineCode when, Workspace& workspace)
      : code_(std::move(code)),
        workspace_(workspace),
        farthest_from_end_(farthest_from_end(tree)),
        required_text_(text_worth_seeking(tree)),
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
      return search_from_start(wanted, found);
    Search near_end = wanted;
    near_end.start = wanted.subject.size() - farthest_from_end_;
    while (is_utf8_ && utf8::is_continuation(wanted.subject[near_end.start])) --near_end.start;
    return search_from_start(near_end, found);
  }

 private:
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
  }

  CompiledCode code_;
  Workspace& workspace_;
  decltype(&pcre2_match) run_ = pcre2_match;
  std::int64_t warm_up_ = 4096;
  std::size_t farthest_from_end_;
  RequiredText required_text_;
  bool spans_whole_subject_, is_utf8_, has_anchor_;
};

}  // namespace

std::unique_ptr<Engine> make_pcre_engine(const Tree& tree, MachineCode when) {
  const std::optional<std::string> text = to_pcre_syntax(tree);
  if (!text) return nullptr;
  auto& workspace = realm().state<Workspace>();
  const std::uint32_t options = tree.encoding == Encoding::Utf8 ? PCRE2_UTF : 0;
  int error = 0;
  std::size_t error_offset = 0;
  CompiledCode code(
      pcre2_compile(code_units(*text), text->size(), options, &error, &error_offset, workspace.compile_context.get()));
  if (!code) return nullptr;
  const bool needs_machine_code = recurses_into_captures(tree, tree.root);
  if (needs_machine_code && when == MachineCode::WhenHot) when = MachineCode::AtOnce;
  auto engine = std::make_unique<PcreEngine>(std::move(code), tree, when, workspace);
  return needs_machine_code && !engine->has_machine_code() ? nullptr : std::move(engine);
}

}  // namespace skein::regex
