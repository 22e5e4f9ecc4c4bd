// Which lexical names are in scope while parsing, and how each sub reaches the variables of the subs around it.
#pragma once

#include <functional>

#include "vm/syntax/tree.hpp"

namespace skein {

class Frame;

class Scopes {
 public:
  // For `eval STRING`: the frame that it runs in, and the newest variable in scope there. Otherwise both are null.
  Scopes(Frame* frame, const Variable* visible);

  ~Scopes();
  Scopes(const Scopes&) = delete;
  Scopes& operator=(const Scopes&) = delete;

  SubTree& sub() const { return *sub_; }
  std::uint32_t slots_so_far() const { return sub_ ? sub_->slot_count : 0; }
  void enter_sub(SubTree& tree);
  void leave_sub();
  // The current sub has a name, so it captures once and for all, whatever becomes of the subs round it.
  void note_named_sub() { named_subs_.push_back(sub_); }
  // Directly in BEGIN, END or their kind, which are the named subs that have not been noted.
  bool is_in_special_block() const {
    return sub_->role == SubTree::Role::Named && (named_subs_.empty() || named_subs_.back() != sub_);
  }
  std::function<void(const std::string&)> on_doubtful_capture;

  // A loop's body shares the match slot of the loop, so that $1 outlives an iteration as it does in perl.
  enum class Matches : std::uint8_t { Own, Enclosing };
  BlockScope& open(Matches matches = Matches::Own);
  void close();
  // What the test of an `if` declares or localizes goes out of sight with it, but lasts to the end of the open block.
  void take_over(BlockScope& closed);
  // Whether code has kept track of the %^H of a block that is now closed.
  bool has_ended_watched_hints() const { return has_ended_watched_hints_; }
  BlockScope& block() const { return *blocks_.back().scope; }
  void note_match();

  // A new variable is not visible until the statement that declares it is over: `my $x = $x` reads the outer one.
  Variable& declare(std::string name, Variable::Storage storage);
  void introduce();
  const Variable* declared_in_this_block(const std::string& name) const;
  bool is_pending(const Variable& variable) const;
  Variable* find_declaration(const std::string& name) const;

  Variable& hidden_state();  // A `state` scalar with no name.

  // The current sub's Variable for a name, captured if need be; null if none is declared.
  Variable* find(const std::string& name);
  Variable& use(Variable& declaration) { return reach(declaration, *sub_); }
  // `eval STRING` could name any variable, so its sub captures them all, but keeps none of them alive. Gives the
  // newest.
  Variable* capture_all();

 private:
  struct OpenBlock {
    BlockScope* scope;
    Matches matches;
    std::size_t first_name;
    PooledVector<Variable*> outer_pending;
    Ref<Hash> outer_hints;  // Null unless it has been set aside.
  };

  void check_capture(const Variable& declaration) const;
  const SubTree* innermost_method() const;
  bool can_reach_field(const Variable& field) const;
  void forget_pending();
  void restore_hints(OpenBlock& closing);
  Variable& reach(Variable& declaration, SubTree& from);

  Frame* frame_;
  Variable* outer_newest_;
  Ref<Glob> hints_;  // *^H
  bool has_ended_watched_hints_ = false;
  SubTree* sub_ = nullptr;
  PooledVector<OpenBlock> blocks_;
  PooledVector<const SubTree*> named_subs_;
  PooledVector<Variable*> pending_;
  PooledVector<Variable*> pending_globals_;  // An `our` is visible at once, unless that would hide another variable.
  PooledVector<Ref<Variable>> declared_;     // All, to keep them alive.
  PooledVector<Variable*> visible_;          // Oldest first.
  PooledMap<std::string, PooledVector<std::size_t>> by_name_;  // Positions in visible_.
};

// Gives a Code the captures of its routine at compile time, as a named sub or a BEGIN block needs.
void bind_captures_now(Code& code);

}  // namespace skein
