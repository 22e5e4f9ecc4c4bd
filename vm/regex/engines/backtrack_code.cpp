// Compiles a Tree to instructions for the backtracking engine.
#include "vm/regex/engines/backtrack_code.hpp"

#include <unordered_map>

#include "vm/base/utf8.hpp"
#include "vm/object/realm.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;
using Op = Instruction::Op;

// Whether matching the node depends on, or affects, more than the position.
bool has_memory(const Node& node) {
  return node.kind == Kind::Backreference || node.kind == Kind::Recursion || node.kind == Kind::Conditional ||
         node.kind == Kind::Postponed || node.is_verb();
}

// A long list of words under /i has the same few classes thousands of times. This tells those apart, and is 0 for
// others.
std::uint64_t small_class_key(const CharacterClass& characters) {
  constexpr unsigned bits_for_each = 21;
  const std::vector<CodeSet::Range>& ranges = characters.listed.ranges();
  if (characters.negated || !characters.unlisted.empty() || ranges.size() > 3) return 0;
  std::uint64_t key = 0;
  for (const CodeSet::Range& range : ranges) {
    if (range.first != range.last || range.last > last_unicode) return 0;
    key = key << bits_for_each | (range.first + 1);
  }
  return key;
}

template <class T>
std::uint32_t append(std::vector<T>& table, T entry) {
  table.push_back(std::move(entry));
  return static_cast<std::uint32_t>(table.size() - 1);
}

class Emitter {
 public:
  Emitter(const Tree& tree, BacktrackCode& code) : tree_(tree), code_(code) {
    scope_.allows_memo = !tree.root.contains(has_memory);
  }

  void emit_pattern() {
    emit(tree_.root);
    land(accepts_);
    add({Op::End});
    for (std::uint32_t index = 0; index < here(); ++index)
      if (Instruction& span = code_.instructions[index];
          span.op == Op::Span || span.op == Op::LazySpan || span.op == Op::Expect)
        span.next_byte = byte_needed(index + 1);
    const auto takes_nothing = [](const Instruction& each) { return each.op == Op::Open || each.op == Op::Assert; };
    const Instruction& first = *std::ranges::find_if_not(code_.instructions, takes_nothing);
    if (first.op == Op::Branch) code_.first_alternation = first.operand;
  }

 private:
  using Jumps = std::vector<std::uint32_t>;

  // What a node needs to know of those round it.
  struct Scope {
    bool allows_memo = false;
    bool is_repeated = false;
    std::uint32_t branch_note = Instruction::none;     // For (*THEN).
    std::uint32_t assertion_note = Instruction::none;  // Of a negative look-around.
  };

  std::uint32_t here() const { return static_cast<std::uint32_t>(code_.instructions.size()); }
  std::uint32_t add(Instruction instruction) { return append(code_.instructions, instruction); }
  void land(std::uint32_t jump) { code_.instructions[jump].target = here(); }
  void land(const Jumps& jumps) {
    for (const std::uint32_t jump : jumps) land(jump);
  }
  std::uint32_t new_registers() { return std::exchange(code_.register_count, code_.register_count + 2); }
  // Outside any loop, a row of spans, options or alternations is what takes exponential time. Perl cuts
  // short only the loops, which code in the pattern can tell.
  std::uint32_t memo_for_choice() {
    return scope_.allows_memo && !scope_.is_repeated && !code_.has_code ? code_.memo_count++ : Instruction::none;
  }
  std::uint32_t add_note() {
    const std::uint32_t note = new_registers();
    add({Op::Note, note});
    return note;
  }
  std::uint32_t class_of(const Node& node) {
    CharacterClass characters = node.characters_matched();
    const auto [entry, is_new] = small_classes_.try_emplace(small_class_key(characters), code_.classes.size());
    if (!is_new && entry->first != 0) return entry->second;
    return append(code_.classes, ClassTest(std::move(characters), tree_.encoding));
  }

  // A group that is recursed into goes on elsewhere when it closes.
  std::uint32_t byte_needed(std::uint32_t index) const {
    for (;;) {
      const Instruction& next = code_.instructions[index];
      if (next.op == Op::Text) return static_cast<unsigned char>(code_.texts[next.operand][0]);
      if (const auto known = first_bytes_.find(index); known != first_bytes_.end()) return known->second;
      if (const auto body = required_bodies_.find(index); body != required_bodies_.end()) index = body->second;
      else if (next.op == Op::Jump && next.target > index) index = next.target;
      else if (next.op == Op::Open || next.op == Op::Code || next.op == Op::Keep || next.op == Op::Expect ||
               (next.op == Op::Close && !recurses_))
        ++index;
      else return Instruction::none;
    }
  }

  // False if the node is not literal text that a subject can have.
  bool append_text(const Node& node, std::string& text) const {
    if (node.kind == Kind::Text) text += node.name;
    else if (node.kind != Kind::Character) return false;
    else if (tree_.encoding == Encoding::Utf8) utf8::append(text, node.character);
    else if (node.character <= last_latin1) text += static_cast<char>(node.character);
    else return false;
    return true;
  }

  void emit(const Node& node) {
    check_stack_headroom();
    switch (node.kind) {
      case Kind::Sequence: return emit_sequence(node);
      case Kind::Alternation:
      case Kind::BranchReset: return emit_alternation(node);
      case Kind::Capture: return emit_capture(node);
      case Kind::Repeat: return emit_repeat(node);
      case Kind::Atomic: return emit_noted(node.child(), Op::Cut);
      case Kind::ScriptRun: return emit_noted(node.child(), Op::RequireScriptRun);
      case Kind::Lookahead:
        if (!node.negated) required_bodies_[here()] = here() + 2;  // After its Note and its Fork.
        [[fallthrough]];
      case Kind::Lookbehind: return emit_choice(node, Node(), Node(Kind::Fail));
      case Kind::Conditional: return emit_choice(node.child(), node.children[1], node.children[2]);
      default: return node.is_verb() ? emit_verb(node) : void(add(instruction_for(node)));
    }
  }

  Instruction instruction_for(const Node& leaf) {
    if (std::string text; append_text(leaf, text)) return {Op::Text, append(code_.texts, std::move(text))};
    switch (leaf.kind) {
      case Kind::Character:
      case Kind::Class: return {Op::One, class_of(leaf)};
      case Kind::Grapheme: return {Op::Grapheme};
      case Kind::Keep: return {Op::Keep};
      case Kind::Fail: return {Op::Fail};
      case Kind::Backreference: return {Op::Backreference, append(code_.nodes, leaf)};
      case Kind::Recursion: recurses_ = true; return {Op::Recurse, leaf.number};
      case Kind::Code: return {Op::Code, leaf.number};
      case Kind::Postponed: return {Op::Postponed, leaf.number};
      default: break;
    }
    Node assertion = leaf;
    if (leaf.kind == Kind::WordBoundary) assertion.number = class_of(leaf);
    return {Op::Assert, append(code_.nodes, std::move(assertion))};
  }

  void emit_sequence(const Node& node) {
    std::string text;
    const auto flush = [&] {
      if (!text.empty()) add({Op::Text, append(code_.texts, std::exchange(text, {}))});
    };
    for (const Node& child : node.children) {
      if (append_text(child, text)) continue;
      flush();
      emit(child);
    }
    flush();
  }

  void emit_alternation(const Node& node) {
    const Scope outer = scope_;
    const bool has_then = node.contains([](const Node& inner) { return inner.kind == Kind::Then; });
    constexpr std::size_t fewest_worth_an_index = 6;
    if (!has_then && BranchIndex::count_indexable(node) >= fewest_worth_an_index) return emit_indexed(node);
    Jumps exits;
    for (const Node& branch : node.children) {
      const bool is_last = &branch == &node.children.back();
      const std::uint32_t fork = is_last ? 0 : add({Op::Fork});
      if (!is_last && exits.empty()) code_.instructions[fork].memo = memo_for_choice();
      if (has_then) scope_.branch_note = add_note();
      emit(branch);
      if (is_last) break;
      exits.push_back(add({Op::Jump}));
      land(fork);
    }
    land(exits);
    scope_ = outer;
  }

  void emit_indexed(const Node& alternation) {
    const std::uint32_t number = append(code_.alternations, {BranchIndex(alternation, tree_.encoding), {}});
    add({Op::Branch, number, Instruction::none, 0, 0, memo_for_choice()});
    Jumps exits;
    for (const Node& branch : alternation.children) {
      code_.alternations[number].entries.push_back(here());
      emit(branch);
      exits.push_back(add({Op::Jump}));
    }
    land(exits);
  }

  void emit_capture(const Node& node) {
    if (code_.group_entries[node.number] == Instruction::none) code_.group_entries[node.number] = here();
    add({Op::Open, node.number});
    open_groups_.push_back(node.number);
    emit(node.child());
    open_groups_.pop_back();
    add({Op::Close, node.number});
  }

  void emit_repeat(const Node& node) {
    const Node& body = node.child();
    const bool is_lazy = node.greed == Node::Greed::Lazy;
    if (body.is_one_character()) {
      if (std::string text; node.least > 0 && append_text(body, text))
        first_bytes_[here()] = static_cast<unsigned char>(text[0]);
      add({is_lazy ? Op::LazySpan : Op::Span, class_of(body), Instruction::none, node.least, node.most,
           node.least == node.most ? Instruction::none : memo_for_choice()});
      return;
    }
    if (node.least == 0 && tree_.is_unset_when_skipped(body)) add({Op::Unset, body.number});
    const Scope outer = scope_;
    const bool is_peeking = code_.has_code && is_simple_loop_body(body);
    const bool is_open_ended = node.most == Node::unbounded;
    const std::uint32_t memo = scope_.allows_memo && is_open_ended && !is_peeking ? code_.memo_count++
                               : node.most == 1                                   ? memo_for_choice()
                                                                                  : Instruction::none;
    scope_.is_repeated |= node.most > 1;
    scope_.allows_memo &= node.least <= 1 && (is_open_ended || node.most == 1);
    const std::uint32_t registers = new_registers();
    const std::uint32_t entry = add({Op::EnterLoop, registers});
    const std::uint32_t loop =
        add({is_lazy ? Op::LazyLoop : Op::Loop, registers, Instruction::none, node.least, node.most, memo});
    add({Op::Round, registers});
    if (node.least > 0) required_bodies_[entry] = here();
    emit(body);
    add({Op::Jump, 0, loop});
    land(loop);
    scope_ = outer;
    if (is_peeking) add({Op::Expect});
  }

  // Perl leaves a loop over one of these, as it does a span, only where what follows can start.
  bool is_simple_loop_body(const Node& body) const {
    const auto is_complex = [](const Node& node) { return node.kind == Kind::Capture || node.kind >= Kind::Code; };
    const Width width = tree_.width(body);
    return width.least == width.most && !(body.kind == Kind::Capture ? body.child() : body).contains(is_complex);
  }

  void emit_noted(const Node& body, Op afterwards) {
    const std::uint32_t note = add_note();
    const Scope outer = scope_;
    scope_.allows_memo = false;
    emit(body);
    scope_ = outer;
    add({afterwards, note});
  }

  void emit_choice(const Node& test, const Node& if_true, const Node& if_false) {
    const bool is_look = test.kind == Kind::Lookahead || test.kind == Kind::Lookbehind;
    const std::uint32_t otherwise = is_look ? emit_look(test) : add({Op::Test, append(code_.nodes, test)});
    emit(test.negated ? if_false : if_true);
    const std::uint32_t exit = add({Op::Jump});
    land(otherwise);
    emit(test.negated ? if_true : if_false);
    land(exit);
  }

  // Gives the jump that is taken if the body does not match.
  std::uint32_t emit_look(const Node& look) {
    const std::uint32_t note = add_note();
    const std::uint32_t fork = add({Op::Fork});
    // (*ACCEPT) ends only the look-around that it is in.
    const Scope outer = std::exchange(scope_, {});
    scope_.assertion_note = look.negated ? note : outer.assertion_note;
    Jumps outer_accepts = std::exchange(accepts_, {});
    std::vector<std::uint32_t> outer_groups = std::exchange(open_groups_, {});
    if (look.kind == Kind::Lookbehind) {
      const Width width = tree_.width(look.child());
      add({Op::StepBack, 0, Instruction::none, 0, width.most});
      add({Op::LazySpan, class_of(Node::of_set(CodeSet::everything())), Instruction::none, 0,
           width.most - width.least});
    }
    emit(look.child());
    land(accepts_);
    if (look.kind == Kind::Lookbehind) add({Op::RequireNoted, note});
    scope_ = outer;
    accepts_ = std::move(outer_accepts);
    open_groups_ = std::move(outer_groups);
    add({Op::Cut, note});
    add({Op::Rewind, note});
    return fork;
  }

  void emit_verb(const Node& verb) {
    code_.has_verbs = true;
    code_.instructions[add({Op::Verb, append(code_.nodes, verb), scope_.branch_note})].assertion =
        scope_.assertion_note;
    if (verb.kind == Kind::Fail) add({Op::Fail});
    if (verb.kind != Kind::Accept) return;
    for (auto group = open_groups_.rbegin(); group != open_groups_.rend(); ++group) add({Op::Close, *group});
    accepts_.push_back(add({Op::Jump}));
  }

  const Tree& tree_;
  BacktrackCode& code_;
  Scope scope_;
  bool recurses_ = false;
  Jumps accepts_;
  // For byte_needed, by instruction: what a span starts with, and where the body of a loop or a look-ahead does.
  std::unordered_map<std::uint32_t, std::uint32_t> first_bytes_, required_bodies_;
  std::unordered_map<std::uint64_t, std::uint32_t> small_classes_;
  std::vector<std::uint32_t> open_groups_;
};

}  // namespace

BacktrackCode::BacktrackCode(const Tree& tree)
    : encoding(tree.encoding),
      group_count(tree.group_count + 1),
      register_count(static_cast<std::uint32_t>(last_closed_register() + 1)),
      group_entries(group_count, Instruction::none),
      first_bytes(tree.first_bytes()),
      required(tree),
      shortest_match(tree.width(tree.root).least),
      starts_at_subject_start(tree.starts_with(Kind::SubjectStart)),
      starts_at_anchor(tree.starts_with(Kind::SearchAnchor)) {
  has_code = tree.root.contains([](const Node& node) {
    return node.kind == Kind::Code || node.kind == Kind::CodeTest || node.kind == Kind::Postponed;
  });
  group_entries[0] = 0;
  Emitter(tree, *this).emit_pattern();
}

}  // namespace skein::regex
