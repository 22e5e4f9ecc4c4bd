// PCRE2 with safepoints. It cannot be stopped and resumed, so a search is cut up by where it starts: each call may try
// only so many starts, and a callout after each repeat ends a call that has done too much. The next call begins at the
// start that was being tried.
#include "vm/base/utf8.hpp"
#include "vm/regex/engines/engine.hpp"
#include "vm/regex/engines/pcre_workspace.hpp"

namespace skein::regex {
namespace {

using Kind = Node::Kind;

constexpr std::size_t starts_in_a_call = 32768, steps_in_a_call = 200'000, steps_per_unit = 16;

struct Meter {
  std::size_t start, position;
  std::size_t steps = 0;
};

int count_steps(pcre2_callout_block* callout, void* data) {
  Meter& meter = *static_cast<Meter*>(data);
  const std::size_t from = std::exchange(meter.position, callout->current_position);
  meter.steps += steps_per_unit + std::max(from, meter.position) - std::min(from, meter.position);
  meter.start = callout->start_match;
  return meter.steps > steps_in_a_call ? PCRE2_ERROR_CALLOUT : 0;
}

class MeteredEngine final : public Engine {
 public:
  MeteredEngine(CompiledCode code, const Tree& tree, Workspace& workspace)
      : code_(std::move(code)),
        workspace_(workspace),
        is_utf8_(tree.encoding == Encoding::Utf8),
        has_one_start_(tree.starts_with(Kind::SubjectStart) || tree.starts_with(Kind::SearchAnchor)),
        has_anchor_(tree.root.contains([](const Node& node) { return node.kind == Kind::SearchAnchor; })),
        moves_start_(tree.root.contains([](const Node& node) { return node.kind == Kind::Keep; })) {}

  Result search(const Search& search, Groups& found) override {
    // To PCRE2, \G is where the call starts.
    if (has_anchor_ && (!has_one_start_ || search.anchor != search.start || search.least_end > search.start + 1))
      return Result::GaveUp;
    for (std::size_t start = search.start;; safepoint(undivided_work)) {
      const bool is_last = has_one_start_ || search.subject.size() - start <= starts_in_a_call;
      std::size_t last_start = is_last ? PCRE2_UNSET : start + starts_in_a_call;
      while (!is_last && is_utf8_ && utf8::is_continuation(search.subject[last_start])) --last_start;
      Meter meter{start, start};
      const int count = run(search, last_start, meter);
      if (count > 0) {
        charge((meter.steps + workspace_.offsets[1] - start) / steps_per_unit);
        found = {workspace_.offsets, static_cast<std::uint32_t>(count)};
        return Result::Found;
      }
      if (count == PCRE2_ERROR_NOMATCH && is_last) {
        charge((meter.steps + (has_one_start_ ? 0 : search.subject.size() - start)) / steps_per_unit);
        return Result::NotFound;
      }
      if (count == PCRE2_ERROR_NOMATCH) start = last_start;
      else if (count == PCRE2_ERROR_CALLOUT && meter.start > start && !moves_start_) start = meter.start;
      else return Result::GaveUp;
    }
  }

 private:
  int run(const Search& search, std::size_t last_start, Meter& meter) {
    pcre2_match_context* const context = workspace_.metered_context.get();
    pcre2_set_offset_limit(context, last_start);
    pcre2_set_callout(context, count_steps, &meter);
    const std::uint32_t options = PCRE2_NO_UTF_CHECK | (search.least_end > meter.start ? PCRE2_NOTEMPTY_ATSTART : 0);
    return pcre2_jit_match(code_.get(), code_units(search.subject), search.subject.size(), meter.start, options,
                           workspace_.data.get(), context);
  }

  const CompiledCode code_;
  Workspace& workspace_;
  const bool is_utf8_, has_one_start_, has_anchor_, moves_start_;
};

}  // namespace

std::unique_ptr<Engine> make_metered_pcre_engine(const Tree& tree) {
  CompiledCode code = compile_for_pcre(tree, Callouts::AfterRepeats);
  if (!code || pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE) != 0) return nullptr;
  auto& workspace = realm().state<Workspace>();
  workspace.prepare_for_machine_code();
  return std::make_unique<MeteredEngine>(std::move(code), tree, workspace);
}

}  // namespace skein::regex
