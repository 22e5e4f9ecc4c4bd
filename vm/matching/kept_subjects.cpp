// Code that is compiled later may be the first to name $` or $'. So an op lets its subjects go only once it has had
// many different ones, as it does in a loop over a buffer, and only if its sub has no `eval STRING`.
#include "vm/matching/kept_subjects.hpp"

#include <algorithm>
#include <unordered_map>

#include "vm/exec/frame.hpp"
#include "vm/exec/machine.hpp"

namespace skein::regex {

namespace {

struct History {
  const char* last_subject = nullptr;  // It is only compared.
  unsigned subject_count = 0;
  bool lets_go = false;
};

struct SubjectPolicy : Object {
  bool keeps_all = false;
  std::unordered_map<const Op*, History> histories;
};

bool has_string_eval(const Body& body) {
  return std::ranges::any_of(
      body.ops, [](const Op& op) { return op.code == OpCode::prepare_string || op.code == OpCode::prepare_bytes; });
}

}  // namespace

void keep_whole_subjects() { machine().state<SubjectPolicy>().keeps_all = true; }

bool must_keep_whole(const String& large_subject) {
  constexpr unsigned most_subjects_kept = 16;
  constexpr std::size_t most_histories = 1000;
  auto& policy = machine().state<SubjectPolicy>();
  const Frame* frame = current_frame();
  if (policy.keeps_all || !frame) return true;
  if (policy.histories.size() > most_histories) policy.histories.clear();
  History& history = policy.histories[frame->pc];
  if (history.subject_count <= most_subjects_kept &&
      std::exchange(history.last_subject, large_subject.data()) != large_subject.data() &&
      ++history.subject_count > most_subjects_kept)
    history.lets_go = !has_string_eval(frame->body);
  return !history.lets_go;
}

}  // namespace skein::regex
