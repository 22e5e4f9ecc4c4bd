// Runs a pattern's code blocks during one search, with $_, pos(), $1 and $^R as perlre describes them.
// vm/matching implements it.
#pragma once

#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/regex/engines/program.hpp"

namespace skein::regex {

class CodeRunner {
 public:
  // `variable` is the slot or plain value that `subject` came from. All must outlive the runner.
  CodeRunner(Pattern& searched_for, String& subject, SubjectForm subject_form, const Value& variable,
             Value& match_slot);
  ~CodeRunner();
  CodeRunner(const CodeRunner&) = delete;
  CodeRunner& operator=(const CodeRunner&) = delete;

  // Group 0 of `so_far` ends at the current position.
  Value run(Pattern& owner, std::uint32_t number, const Groups& so_far);

  // A block's `local` lasts until the engine backtracks past it. The first record is the runner's own, for $_.
  std::size_t record_count() const { return record_count_; }
  void keep_records(std::size_t count);  // Undoes the rest, which may run Perl. A search ends by keeping none.

  Value last_result() const;  // $^R
  void set_last_result(Value result);

  Pattern& pattern;
  const SubjectForm form;

 private:
  String& subject_;
  Value& match_slot_;
  Value outer_match_;
  Ref<Pattern> last_successful_;
  Ref<Scalar> topic_;
  std::uint32_t outer_position_;
  unsigned outer_position_flags_;
  Ref<Glob> last_result_;
  Ref<Callback> callback_;
  Ref<Array> arguments_;  // The @_ of the sub that is matching. Null if it has not built one.
  std::size_t record_count_ = 1;
};

}  // namespace skein::regex
