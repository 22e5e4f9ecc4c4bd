// The backtracking engine. It keeps two stacks on the heap: the choices that it can go back to, and a trail of the
// register writes to undo when it does. An atomic group drops choices and leaves the trail. A recursion, or the pattern
// from a (??{ }), is a frame with registers of its own, which lasts until the engine backtracks out of it.
#include <algorithm>
#include <cstring>

#include "vm/base/pooled.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/backtrack_code.hpp"
#include "vm/regex/engines/boundaries.hpp"
#include "vm/regex/engines/code_runner.hpp"
#include "vm/regex/engines/start_finder.hpp"
#include "vm/regex/engines/text_units.hpp"
#include "vm/regex/syntax/case_folding.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;
using Op = Instruction::Op;
constexpr std::size_t unset = Groups::unset;

constexpr std::uint32_t backtracks_between_checks = 1 << 14;
// From one start, beyond the square of the subject's length. A pattern with code in it may mean to try everything.
constexpr double most_backtracks = 2e7;

}  // namespace

struct PatternFrame {
  const BacktrackCode* code;
  Ref<Pattern> pattern;   // Whose code blocks these are. Null if the search has none.
  std::size_t registers;  // The first of its own.
  std::size_t entered_at = 0;
  std::uint32_t caller = 0;
  std::uint32_t return_to = 0;
  std::uint32_t group = Instruction::none;  // That it recursed into; none for a whole pattern.
};

struct Choice {
  enum class Way : std::uint8_t {
    Resume,
    GiveBack,  // A character of a span, down to the position `limit`.
    TakeMore,  // For a lazy span, which may take `limit` more.
    Branch,    // Of an indexed alternation, from the one numbered `limit`.
    Verb,
  };

  Way way;
  std::uint32_t instruction;
  std::uint32_t frame, frame_count;
  std::size_t position, limit;
  std::size_t trail_size;
};

// Where a span has been ended already, in vain: from `first` to `last`, which is the end of that run of its class.
struct TriedEnds {
  std::size_t first = unset, last = 0;
};

struct BacktrackEngine::Stacks {
  std::vector<std::size_t> registers;
  PooledVector<std::pair<std::size_t, std::size_t>> trail;  // A register, and what it held.
  PooledVector<Choice> choices;
  PooledVector<PatternFrame> frames;
  std::vector<TriedEnds> tried_ends;  // By memo.
};

namespace {

class Execution {
 public:
  Execution(const BacktrackCode& code, const Search& search, BacktrackEngine::Stacks& stacks)
      : search_(search),
        subject_(search.subject),
        is_utf8_(code.encoding == Encoding::Utf8),
        top_(code),
        registers_(stacks.registers),
        trail_(stacks.trail),
        choices_(stacks.choices),
        frames_(stacks.frames),
        tried_ends_(stacks.tried_ends) {
    tried_ends_.assign(code.memo_count, {});
    if (search.code) results_.push_back(search.code->last_result());
  }

  bool find() {
    StartFinder starts(top_, subject_);
    for (std::size_t start = starts.first(search_); start != StartFinder::nowhere; start = starts.next(next_start_)) {
      next_start_ = after(start);
      pace_.step(2);
      if (match_at(start)) return true;
      skip_starts_in_leading_run(start);
    }
    return false;
  }

  // Sets the variables that outlast the search.
  void publish(bool matched) {
    if (search_.code) {
      search_.code->keep_records(1);
      search_.code->set_last_result(results_[matched ? registers_[result_register] : 0]);
    }
    if (!has_passed_verb_) return;
    set_verb_variable("REGERROR", matched ? Value(false) : name_or_true(failed_verb_));
    set_verb_variable("REGMARK", matched ? current_mark() : Value(false));
  }

  Groups groups_so_far(std::vector<std::size_t>& offsets) {
    offsets.assign(&own(0), &own(2 * code_->group_count));
    offsets[0] = registers_[start_register];
    offsets[1] = at_;
    const std::size_t last_closed = own(code_->last_closed_register());
    return {offsets.data(), static_cast<std::uint32_t>(code_->group_count),
            static_cast<std::uint32_t>(last_closed == unset ? 0 : last_closed)};
  }

 private:
  // These belong to no frame.
  static constexpr std::size_t start_register = 0, result_register = 1, mark_register = 2, locals_register = 3;

  // The subject

  unsigned char byte_at(std::size_t position) const { return static_cast<unsigned char>(subject_[position]); }
  CodePoint read(std::size_t& position) const {
    return is_utf8_ && byte_at(position) >= 0x80 ? utf8::decode(subject_, position) : byte_at(position++);
  }
  std::size_t after(std::size_t position) const {
    if (position >= subject_.size()) return position + 1;
    read(position);
    return position;
  }
  std::size_t before(std::size_t position) const {
    --position;
    while (is_utf8_ && position > 0 && utf8::is_continuation(subject_[position])) --position;
    return position;
  }
  TextView text(std::size_t start, std::size_t end) const {
    return {subject_.substr(start, end - start), top_.encoding};
  }
  bool sees(std::uint32_t byte_or_none) const {
    return byte_or_none == Instruction::none || (at_ < subject_.size() && byte_at(at_) == byte_or_none);
  }
  bool take(const ClassTest& members) {
    std::size_t next = at_;
    if (at_ >= subject_.size() || !members.contains(read(next))) return false;
    at_ = next;
    return true;
  }
  bool take(std::string_view bytes) {
    if (!subject_.substr(at_).starts_with(bytes)) return false;
    at_ += bytes.size();
    return true;
  }

  // Registers, frames and choices

  std::size_t& own(std::size_t index) { return registers_.data()[base_ + index]; }
  void write_shared(std::size_t index, std::size_t value) {
    trail_.emplace_back(index, std::exchange(registers_[index], value));
  }
  void write(std::size_t index, std::size_t value) { write_shared(base_ + index, value); }
  bool is_set(std::size_t group) { return group < code_->group_count && own(2 * group + 1) != unset; }

  void switch_to(std::uint32_t frame) {
    frame_ = frame;
    code_ = frames_[frame].code;
    base_ = frames_[frame].registers;
  }
  void enter(const BacktrackCode& code, Ref<Pattern> pattern, std::uint32_t group) {
    frames_.push_back({&code, std::move(pattern), registers_.size(), at_, frame_, next_, group});
    registers_.resize(registers_.size() + code.register_count, unset);
    switch_to(static_cast<std::uint32_t>(frames_.size() - 1));
    next_ = group == Instruction::none ? 0 : code.group_entries[group];
  }
  void leave() {
    next_ = frames_[frame_].return_to;
    switch_to(frames_[frame_].caller);
  }

  void offer(Choice::Way way, std::uint32_t instruction, std::size_t limit = 0) {
    choices_.push_back(
        {way, instruction, frame_, static_cast<std::uint32_t>(frames_.size()), at_, limit, trail_.size()});
  }
  void cut_to(std::size_t count) { choices_.resize(std::min(count, choices_.size())); }

  void restore(const Choice& choice) {
    for (; trail_.size() > choice.trail_size; trail_.pop_back()) registers_[trail_.back().first] = trail_.back().second;
    if (frames_.size() > choice.frame_count) {
      registers_.resize(frames_[choice.frame_count].registers);
      frames_.resize(choice.frame_count);
    }
    switch_to(choice.frame);
    at_ = choice.position;
    next_ = choice.instruction;
  }

  // Running

  bool match_at(std::size_t start) {
    choices_.clear();
    trail_.clear();
    frames_.clear();
    registers_.assign({start, 0, unset, 1});
    at_ = start;
    backtracks_before_start_ = backtracks_;
    frame_ = 0;
    enter(top_, search_.code ? &search_.code->pattern : nullptr, Instruction::none);
    for (;;) {
      const Instruction& instruction = code_->instructions[next_++];
      const bool is_finished = instruction.op == Op::End && frame_ == 0;
      if (is_finished && at_ >= search_.least_end) return true;
      if ((is_finished || !step(instruction)) && !backtrack()) return false;
    }
  }

  // A pattern such as /.*?a/ has by now tried every end that a later start in the same run of its class could.
  void skip_starts_in_leading_run(std::size_t start) {
    const Instruction* first = top_.instructions.data();
    while (first->op == Op::Open) ++first;
    if (first->op != Op::LazySpan || first->most != Node::unbounded || first->memo == Instruction::none) return;
    next_start_ =
        std::max(next_start_, top_.classes[first->operand].end_of_run(subject_, std::min(start, subject_.size())));
  }

  void check_long_search() {
    const auto size = static_cast<double>(subject_.size());
    const double allowed = most_backtracks + size * size * (1 + top_.memo_count);
    if (!top_.has_code && static_cast<double>(backtracks_ - backtracks_before_start_) > allowed)
      fail("Pattern is too complex for this subject: the limit on backtracking has been reached");
  }

  bool backtrack() {
    while (!choices_.empty()) {
      if (++backtracks_ % backtracks_between_checks == 0) check_long_search();
      pace_.step();
      const Choice choice = choices_.back();
      choices_.pop_back();
      restore(choice);
      switch (choice.way) {
        case Choice::Way::Resume: return true;
        case Choice::Way::GiveBack:
          at_ = std::max(before(at_), choice.limit);
          if (end_span(choice.limit)) return true;
          break;
        case Choice::Way::TakeMore:
          if (take(code_->classes[code_->instructions[next_ - 1].operand]) && end_lazy_span(choice.limit - 1))
            return true;
          break;
        case Choice::Way::Branch:
          if (enter_branch(choice.limit)) return true;
          break;
        case Choice::Way::Verb: backtrack_into_verb(code_->instructions[next_]); break;
      }
    }
    return false;
  }

  // Whether the instruction matched.
  bool step(const Instruction& instruction) {
    const std::uint32_t operand = instruction.operand;
    switch (instruction.op) {
      case Op::Text: return take(code_->texts[operand]);
      case Op::One: return take(code_->classes[operand]);
      case Op::Span:
      case Op::LazySpan: return span(instruction);
      case Op::Expect: return sees(instruction.next_byte);
      case Op::Grapheme:
        if (at_ >= subject_.size()) return false;
        at_ += grapheme_size(text(at_, subject_.size()));
        break;
      case Op::Assert: return holds(code_->nodes[operand]);
      case Op::Backreference: return take_capture(code_->nodes[operand]);
      case Op::Fork:
        if (has_been_tried(instruction.memo)) return false;
        offer(Choice::Way::Resume, instruction.target);
        break;
      case Op::Branch: return !has_been_tried(instruction.memo) && enter_branch(0);
      case Op::Jump: next_ = instruction.target; break;
      case Op::Fail: return false;
      case Op::End: leave(); break;
      case Op::Open: write(code_->opened_register(operand), at_); break;
      case Op::Close: close(operand); break;
      case Op::Unset: write(2 * operand + 1, unset); break;
      case Op::Keep: write_shared(start_register, at_); break;
      case Op::Recurse: recurse(operand); break;
      case Op::EnterLoop:
        write(operand, 0);
        write(operand + 1, unset);
        break;
      case Op::Loop:
      case Op::LazyLoop: return loop(instruction);
      case Op::Round:
      case Op::Note:
        write(operand, instruction.op == Op::Round ? own(operand) + 1 : choices_.size());
        write(operand + 1, at_);
        break;
      case Op::Cut: cut_to(own(operand)); break;
      case Op::Rewind: at_ = own(operand + 1); break;
      case Op::RequireNoted: return at_ == own(operand + 1);
      case Op::RequireScriptRun: return is_script_run(text(own(operand + 1), at_));
      case Op::StepBack:
        for (std::size_t count = 0; count < instruction.most && at_ > 0; ++count) at_ = before(at_);
        break;
      case Op::Test:
        if (!holds(code_->nodes[operand])) next_ = instruction.target;
        break;
      case Op::Code: keep_result(run_block(operand)); break;
      case Op::Postponed: enter_postponed(operand); break;
      case Op::Verb: pass_verb(code_->nodes[operand]); break;
    }
    return true;
  }

  bool enter_branch(std::size_t least) {
    const IndexedBranches& branches = code_->alternations[code_->instructions[next_ - 1].operand];
    const auto [first, second] = branches.index.find(subject_.substr(at_), static_cast<std::uint32_t>(least));
    if (first == BranchIndex::none) return false;
    if (second != BranchIndex::none) offer(Choice::Way::Branch, next_, second);
    next_ = branches.entries[first];
    return true;
  }

  bool span(const Instruction& instruction) {
    if (has_been_tried(instruction.memo)) return false;
    const ClassTest& members = code_->classes[instruction.operand];
    for (std::size_t count = 0; count < instruction.least; ++count)
      if (!take(members)) return false;
    std::size_t optional = instruction.most - instruction.least;
    if (instruction.op == Op::LazySpan) return end_lazy_span(optional);
    const std::size_t shortest = at_;
    if (instruction.most != Node::unbounded)
      while (optional > 0 && take(members)) --optional;
    else if (instruction.memo != Instruction::none && frame_ == 0)
      return span_to_new_ends(members, tried_ends_[instruction.memo]);
    else at_ = members.end_of_run(subject_, at_);
    pace_.step(1 + (at_ - shortest) / 8);
    return end_span(shortest);
  }

  // Spans that start anywhere in one run of a class can end at the same places. Trying each of those once makes
  // /\w+\w*\d/ and /.*a.*b/ linear.
  bool span_to_new_ends(const ClassTest& members, TriedEnds& tried) {
    const std::size_t shortest = at_;
    if (shortest >= tried.first && shortest <= tried.last) return false;
    at_ = members.end_of_run(shortest < tried.first ? subject_.substr(0, tried.first) : subject_, shortest);
    if (at_ == tried.first) at_ = before(at_);
    else tried.last = at_;
    tried.first = shortest;
    pace_.step(1 + (at_ - std::min(at_, shortest)) / 8);
    return end_span(shortest);
  }

  // Gives back characters until what follows the span can start.
  bool end_span(std::size_t shortest) {
    if (const std::uint32_t wanted = code_->instructions[next_ - 1].next_byte; wanted != Instruction::none) {
      const std::size_t size = std::min(at_ + 1, subject_.size()) - shortest;
      const void* found = memrchr(subject_.data() + shortest, static_cast<int>(wanted), size);
      if (!found) return false;
      at_ = static_cast<const char*>(found) - subject_.data();
    }
    if (at_ > shortest) offer(Choice::Way::GiveBack, next_, shortest);
    return true;
  }

  // Takes characters until what follows the span can start.
  bool end_lazy_span(std::size_t optional) {
    const Instruction& instruction = code_->instructions[next_ - 1];
    for (; !sees(instruction.next_byte); --optional, pace_.step())
      if (optional == 0 || !take(code_->classes[instruction.operand])) return false;
    if (optional > 0) offer(Choice::Way::TakeMore, next_, optional);
    return true;
  }

  bool loop(const Instruction& instruction) {
    pace_.step();
    const std::size_t rounds = own(instruction.operand);
    if (rounds < instruction.least) return true;
    if (rounds == instruction.most || own(instruction.operand + 1) == at_) {
      next_ = instruction.target;
    } else if (has_been_tried(instruction.memo)) {
      return false;
    } else if (instruction.op == Op::Loop) {
      offer(Choice::Way::Resume, instruction.target);
    } else {
      offer(Choice::Way::Resume, std::exchange(next_, instruction.target));
    }
    return true;
  }

  // Once there have been more visits than places to visit, each is tried only once, which stops exponential searches.
  bool has_been_tried(std::size_t memo) {
    if (memo == Instruction::none || frame_ != 0) return false;
    const std::size_t places = top_.memo_count * (subject_.size() + 1);
    if (++loop_visits_ < places) return false;
    tried_.resize(places);
    const std::size_t place = at_ * top_.memo_count + memo;
    if (tried_[place]) return true;
    tried_[place] = true;
    return false;
  }

  void close(std::uint32_t group) {
    if (frames_[frame_].group == group) return leave();
    write(2 * group, own(code_->opened_register(group)));
    write(2 * group + 1, at_);
    write(code_->last_closed_register(), group);
  }

  void recurse(std::uint32_t group) {
    for (std::uint32_t frame = frame_; frame > 0 && frames_[frame].entered_at >= at_; frame = frames_[frame].caller)
      if (frames_[frame].entered_at == at_ && frames_[frame].group == group && frames_[frame].code == code_)
        fail("Infinite recursion in regex");
    const std::size_t callers = base_;
    enter(*code_, frames_[frame_].pattern, group);
    std::copy_n(&registers_[callers], code_->last_closed_register() + 1, &own(0));
  }

  bool holds(const Node& test) {
    const std::size_t size = subject_.size();
    switch (test.kind) {
      case Kind::SubjectStart: return at_ == 0;
      case Kind::SubjectEnd: return at_ == size;
      case Kind::FinalLineEnd: return at_ == size || (at_ + 1 == size && subject_[at_] == '\n');
      case Kind::LineStart: return at_ == 0 || (at_ < size && subject_[at_ - 1] == '\n');
      case Kind::LineEnd: return at_ == size || subject_[at_] == '\n';
      case Kind::SearchAnchor: return at_ == search_.anchor;
      case Kind::WordBoundary: {
        const auto is_word = [&](std::size_t position) { return code_->classes[test.number].contains(read(position)); };
        return ((at_ > 0 && is_word(before(at_))) != (at_ < size && is_word(at_))) != test.negated;
      }
      case Kind::SegmentBoundary:
        return is_boundary(static_cast<Segment>(test.number), text(0, size), at_) != test.negated;
      case Kind::GroupTest:
        return std::any_of(test.groups.begin(), test.groups.end(), [&](std::uint32_t group) { return is_set(group); });
      case Kind::RecursionTest: return test.groups.empty() ? frame_ > 0 : test.groups.front() == frames_[frame_].group;
      case Kind::CodeTest: return truth(run_block(test.number));
      default: return false;
    }
  }

  bool take_capture(const Node& reference) {
    const auto group = std::find_if(reference.groups.begin(), reference.groups.end(),
                                    [&](std::uint32_t each) { return is_set(each); });
    if (group == reference.groups.end()) return false;
    const std::size_t start = own(2 * *group), end = own(2 * *group + 1);
    if (reference.folding == Folding::None) return take(text(start, end).bytes);
    std::vector<CodePoint> wanted, seen;
    for (std::size_t position = start; position < end;) append_folded(read(position), reference.folding, wanted);
    while (seen.size() < wanted.size() && at_ < subject_.size()) append_folded(read(at_), reference.folding, seen);
    return seen == wanted;
  }

  // Code blocks

  Value run_block(std::uint32_t block) {
    CodeRunner& runner = *search_.code;
    runner.keep_records(registers_[locals_register]);
    if (registers_[mark_register] != unset) set_verb_variable("REGMARK", current_mark());
    runner.set_last_result(results_[registers_[result_register]]);
    Value result = runner.run(*frames_[frame_].pattern, block, groups_so_far(block_offsets_));
    write_shared(locals_register, runner.record_count());
    return result;
  }

  // What comes after the current result belongs to paths that have been given up.
  void keep_result(Value result) {
    results_.resize(registers_[result_register] + 1);
    results_.push_back(std::move(result));
    write_shared(result_register, results_.size() - 1);
  }

  void enter_postponed(std::uint32_t block) {
    constexpr unsigned deepest_without_progress = 1000;
    unsigned depth = 0;
    for (std::uint32_t frame = frame_; frame > 0 && frames_[frame].entered_at == at_; frame = frames_[frame].caller)
      if (++depth > deepest_without_progress) fail("EVAL without pos change exceeded limit in regex");
    const Program& outer = *frames_[frame_].pattern->program;
    const Ref<Pattern> inner =
        pattern_of(*compile_postponed(run_block(block), outer.code_flags[block], outer.source, search_.code->pattern));
    enter(inner->program->backtracker(search_.code->form).code, inner, Instruction::none);
  }

  // Verbs

  static Value name_or_true(std::string_view name) {
    return name.empty() ? Value(true) : Value(String::from_utf8(name));
  }
  Value current_mark() const {
    return registers_[mark_register] == unset ? Value(true) : name_or_true(marks_[registers_[mark_register]]->name);
  }
  static void set_verb_variable(std::string_view name, Value value) {
    realm().glob(name, current_site().package).scalar().set(std::move(value));
  }

  void pass_verb(const Node& verb) {
    has_passed_verb_ = true;
    if (!verb.name.empty() && verb.kind != Kind::Skip) {
      marks_.resize(registers_[mark_register] + 1);
      marks_.push_back(&verb);
      write_shared(mark_register, marks_.size() - 1);
      failed_verb_ = verb.name;
    }
    offer(Choice::Way::Verb, next_ - 1);
    // Once it is passed, there is no other start, even if an atomic group keeps the engine from backtracking into it.
    if (verb.kind == Kind::Commit) next_start_ = unset;
  }

  void backtrack_into_verb(const Instruction& instruction) {
    const Node& verb = code_->nodes[instruction.operand];
    if (verb.kind == Kind::Then && instruction.target != Instruction::none) return cut_to(own(instruction.target));
    if (verb.kind == Kind::Skip) {
      const std::size_t skip_to = verb.name.empty() ? at_ : position_of_mark(verb.name);
      if (skip_to == unset) return;
      if (!verb.name.empty()) failed_verb_ = verb.name;
      next_start_ = std::max(next_start_, skip_to);
    }
    if (verb.kind == Kind::Commit || verb.kind == Kind::Prune || verb.kind == Kind::Skip || verb.kind == Kind::Then)
      cut_to(instruction.assertion == Instruction::none ? 0 : own(instruction.assertion) + 1);
  }

  std::size_t position_of_mark(const std::string& name) const {
    for (auto choice = choices_.rbegin(); choice != choices_.rend(); ++choice) {
      if (choice->way != Choice::Way::Verb) continue;
      const BacktrackCode& code = *frames_[choice->frame].code;
      const Node& verb = code.nodes[code.instructions[choice->instruction].operand];
      if (verb.kind == Kind::Mark && verb.name == name) return choice->position;
    }
    return unset;
  }

  const Search& search_;
  const std::string_view subject_;
  const bool is_utf8_;
  const BacktrackCode& top_;

  std::size_t at_ = 0;
  std::uint32_t next_ = 0;  // The instruction.
  std::uint32_t frame_ = 0;
  const BacktrackCode* code_ = nullptr;  // Of that frame,
  std::size_t base_ = 0;                 // and its first register.
  std::size_t next_start_ = 0;           // Where to try if this attempt fails; `unset` for nowhere.

  std::vector<std::size_t>& registers_;
  PooledVector<std::pair<std::size_t, std::size_t>>& trail_;
  PooledVector<Choice>& choices_;
  PooledVector<PatternFrame>& frames_;
  std::vector<TriedEnds>& tried_ends_;
  std::vector<bool> tried_;
  std::size_t loop_visits_ = 0;
  std::vector<Value> results_;  // The values that $^R has had on the way here.
  std::vector<std::size_t> block_offsets_;
  std::vector<const Node*> marks_;  // Likewise for $REGMARK.
  std::string failed_verb_;
  bool has_passed_verb_ = top_.has_verbs;  // Or might have.
  std::uint64_t backtracks_ = 0, backtracks_before_start_ = 0;
  Pace pace_;
};

}  // namespace

BacktrackEngine::BacktrackEngine(const Tree& tree) : code(tree) {}
BacktrackEngine::~BacktrackEngine() = default;

Engine::Result BacktrackEngine::search(const Search& search, Groups& found) {
  constexpr std::size_t most_entries_kept = 1024;
  std::unique_ptr<Stacks> stacks = spare_stacks_ ? std::move(spare_stacks_) : std::make_unique<Stacks>();
  Execution execution(code, search, *stacks);
  const bool matched = execution.find();
  execution.publish(matched);
  if (matched) found = execution.groups_so_far(offsets_);
  stacks->frames.clear();
  if (stacks->choices.capacity() + stacks->trail.capacity() + stacks->registers.capacity() <= most_entries_kept)
    spare_stacks_ = std::move(stacks);
  return matched ? Result::Found : Result::NotFound;
}

}  // namespace skein::regex
