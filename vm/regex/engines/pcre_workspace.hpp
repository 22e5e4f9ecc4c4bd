// What the two engines on PCRE2 share.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/pcre_syntax.hpp"

namespace skein::regex {

template <class T, void (*release)(T*)>
struct Releaser {
  void operator()(T* resource) const { release(resource); }
};
template <class T, void (*release)(T*)>
using Owned = std::unique_ptr<T, Releaser<T, release>>;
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
    pcre2_set_match_limit(metered_context.get(), most_steps_if_short);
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
    pcre2_jit_stack_assign(metered_context.get(), nullptr, stack_.get());
  }

  // Many steps on a short subject mean an exponential search, which the backtracking engine knows how to cut short.
  pcre2_match_context* context_for(std::string_view subject) const {
    constexpr std::size_t longest_short = 1000;
    return (subject.size() <= longest_short ? short_context_ : long_context_).get();
  }

  Owned<pcre2_compile_context, pcre2_compile_context_free> compile_context{
      allocated(pcre2_compile_context_create(nullptr))};

  MatchContext cold_context{allocated(pcre2_match_context_create(nullptr))};
  MatchContext metered_context{allocated(pcre2_match_context_create(nullptr))};
  MatchData data;
  const std::size_t* offsets = nullptr;

 private:
  MatchContext short_context_{allocated(pcre2_match_context_create(nullptr))};
  MatchContext long_context_{allocated(pcre2_match_context_create(nullptr))};
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack_;
  std::uint32_t capacity_ = 0;
};

inline PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

// Null if PCRE2 refuses it, or would match differently from Perl.
inline CompiledCode compile_for_pcre(const Tree& tree, Callouts callouts) {
  const std::optional<std::string> text = to_pcre_syntax(tree, callouts);
  if (!text) return nullptr;
  const std::uint32_t options =
      (tree.encoding == Encoding::Utf8 ? PCRE2_UTF : 0) | (callouts == Callouts::None ? 0 : PCRE2_USE_OFFSET_LIMIT);
  int error = 0;
  std::size_t error_offset = 0;
  return CompiledCode(pcre2_compile(code_units(*text), text->size(), options, &error, &error_offset,
                                    realm().state<Workspace>().compile_context.get()));
}

}  // namespace skein::regex
