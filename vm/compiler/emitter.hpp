// Turns a tree whose contexts are known into ops. Its methods are spread over the emit_*.cpp files by subject.
//
// Temporaries are handed out in order and not reused until their statement ends, so that what they hold lives as long
// as perl's would. One that may hold a reference is *dirty*, and is cleared then, unless some op has taken its value.
// A dirty one is *owned* if perl would have a temporary there too. Any other is only a copy of a variable, which must
// not keep an object alive through the block of an `if`.
#pragma once

#include <functional>

#include "vm/base/safepoint.hpp"
#include "vm/compiler/compiler.hpp"

namespace skein {

class Emitter {
 public:
  Emitter(SubTree& tree, Body::Arguments arguments);
  Ref<Body> finish();

 private:
  using Nodes = std::span<Node* const>;
  using Label = std::uint32_t;
  static constexpr Operand anywhere = -1;

  // Where a scalar value is to be found.
  struct Source {
    Operand operand;
    bool is_temporary = false;  // A plain value that is the user's to take; otherwise a variable, a box or a constant.
  };
  // Where a node's value is to go: nowhere, into a slot, onto the scratch list, or to the sub's caller.
  struct Target {
    Context context;
    Operand slot = 0;
  };
  struct Container {
    Operand operand;
    unsigned flags;  // Direct, Vivifies, OfHash.
  };
  struct Run {
    Operand start;
    Operand count;
    unsigned flags;  // InScratch, Spreads.
  };
  enum class Holds : std::uint8_t { NoReference, Anything, Owned };
  enum class Timing : std::uint8_t { Now, Late };  // Late: what follows may change the variable before it is used.
  struct Range {
    std::uint32_t first = 0, count = 0;
  };
  using Ranges = PooledVector<Range>;
  // A region that is being emitted.
  struct Open {
    std::uint32_t region;
    std::uint32_t list_depth;
    Label last = 0, next = 0, redo = 0;
    Target target{Context::Void};  // Of an eval or a `given`.
  };

  // emitter.cpp: ops, operands, labels and regions.
  Op& op(OpCode code, Operand a = 0, Operand b = 0, Operand c = 0, Operand d = 0, unsigned flags = 0);
  Source result(OpCode code, Operand into, Holds holds, Operand b = 0, Operand c = 0, Operand d = 0,
                unsigned flags = 0);
  Op& last_op() { return body_->ops.back(); }
  Operand constant(Value value);
  Operand constant_with_cell(Value value, Value cell = {});  // The op keeps a cache there.
  Operand declared() const { return static_cast<Operand>(declared_slots_); }
  Operand temporary(Holds holds = Holds::Anything);
  void set_dirty(Operand operand, bool dirty);
  void set_owned(Operand operand);
  bool is_temporary(Operand operand) const;
  bool is_owned(Operand operand) const;
  unsigned takes(Source source);
  Range dirty_range(std::uint32_t from, std::uint32_t end) const;
  void clear(Range range);
  void clear(const Ranges& ranges);
  Range release_temporaries(std::uint32_t base);
  Ranges release_copies(std::uint32_t base);
  Label new_label();
  void bind(Label label);
  void jump(Label label) { op(OpCode::jump, 0, 0, 0, static_cast<Operand>(label)); }
  Operand current_mark();
  Operand open_list();
  void close_list() { --list_depth_; }
  Open& enter_region(Region::Role role);
  Region& region() { return body_->regions[open_.back().region]; }
  void emit_exit(std::uint32_t region);
  void leave_region();
  void exit_to(const Open& outer);
  std::uint32_t site_index();
  Operand match_slot();
  static unsigned want_flags(Context context);

  // emit_control.cpp
  void deliver(Node& node, Target target);
  void deliver_nothing(Target target);
  void deliver_variable(Operand box, Target target);
  void deliver_source(Source source, Target target, Access access = Access::Read);
  bool control(Node& node, Target target);
  void signature(Node& node);
  void initialize(Node& node, Target target);
  void statement(Node& node, Target target);
  void block(Node& node, Target target);
  void branch(Node& condition, bool when, Label label);
  void logical(Node& node, Target target);
  void conditional(Node& node, Target target);
  void guarded(Region::Role role, const std::function<void()>& body, const std::function<void()>& on_failure);
  void eval(Node& node, Target target);
  void require(Node& node, Target target);
  void emit_return(Node& node);

  // emit_loop.cpp
  void loop(Node& node, Target target);
  void foreach_loop(Node& node, Target target);
  enum class Iteration : std::uint8_t { Foreach, SeveralAtOnce, MapOrGrep };
  Operand begin_iteration(Nodes items, Iteration kind);
  void localize_for_loop(Operand glob);
  void round(const Node& body, const std::function<void()>& emit_body);
  void map_or_grep(Node& node);
  void given(Node& node, Target target);
  void when(Node& node);
  void loop_jump(Node& node);

  // emit_scalar.cpp
  Source value(Node& node, Operand into = anywhere, Timing timing = Timing::Now);
  Source computed(Node& node, Operand into, Timing timing);
  void store(Node& node, Operand slot, Timing timing = Timing::Now);
  void discard(Node& node);
  Source last_index(Node& node, Operand into);
  Source unary(Node& node, Operand into);
  Source exists_or_delete(Node& node, Operand into);
  Source controlled(Node& node, Operand into);
  Source exclusive_or(Operand left, Node& right, Operand into);
  Source binary(Node& node, Operand into);
  Source arithmetic(const Node& node, Operand into, Operand left, Operand right, unsigned flags);
  Source concatenate(Node& node, Operand into, unsigned flags, Node* target = nullptr);
  Source chain(Node& node);
  Source flip_flop(Node& node);
  Source pattern(Node& node);
  Source match(Node& node, Operand into);
  Source substitution(Node& node);
  Source copied(Source source);
  static bool is_read_only(const Node& node);
  Operand read_only_variable(const Node& literal);
  Source read_only(const Node& literal, Operand into);

  // emit_variable.cpp
  Source scalar_variable(Node& node, Operand into, Timing timing);
  Source element(Node& node, Operand into, Timing timing);
  Container container(Node& node);
  Container found(Container from, char sigil);
  Container container_before(Node& node, Nodes later);
  Container container_of(Node& element) { return container_before(element[0], Nodes(element.children).subspan(1)); }
  Operand followed(Node& reference, char sigil);
  static unsigned vivification(const Node& dereference);
  Operand glob_of(Node& node);
  Operand callee(Node& node);
  Operand key_of(Node& element);
  Source localize(Node& node, unsigned flags);
  Source reference(Node& node, Operand into);
  bool is_viewed(const Node& node) const;

  // emit_assignment.cpp
  Source assignment(Node& node);
  Source assign_to(Node& target, Source source, bool is_wanted = false);
  Source modification(Node& node, Operand into);
  Source logical_assignment(Node& node);
  Source alias_assignment(Node& node);
  Source undefine(Node& node);
  Source list_assignment(Node& node, Operand into);
  bool unpack(Nodes targets, Node& values);
  void assign_elements(Nodes targets, Operand first_value);
  void push_target(Node& target);

  // emit_list.cpp
  static std::size_t last_writer(Nodes items);
  static NodeList flattened(Nodes items);
  Run run(Nodes items);
  Source consume_run(OpCode code, Operand into, Run run, Operand d = 0, unsigned flags = 0);
  void hold(const Node& consumer, Nodes items, Operand mark);
  Run held_run(const Node& consumer, Nodes items);
  bool push_items(Nodes items);
  void push(Node& node, Timing timing = Timing::Now);
  void push_many(Node& node, Timing timing);
  void push_container(Node& node, Container from, OpCode code, Timing timing);
  void slice(Node& node, OpCode code, unsigned flags = 0);
  void push_slice(Node& node);
  void sort(Node& node);
  Operand push_resolved(Nodes items);
  Source list_as_scalar(Node& node, Operand into, OpCode code = OpCode::last_item);

  // emit_call.cpp
  static unsigned assignment_flags(const Node& node);
  Source call(Node& node, Operand into);
  Source call_op(Node& node, Operand into);
  Source substring(Node& node, Operand into);
  Source builtin(Node& node, Operand into);
  std::optional<Source> container_builtin(Node& node, Operand into);

  SubTree& tree_;
  Ref<Body> body_;
  const Site* site_;
  const Site* indexed_site_ = nullptr;
  const Node* statement_body_ = nullptr;

  std::uint32_t first_temporary_, top_;
  PooledVector<Holds> holds_;           // For each slot.
  Operand sink_;                        // For results that nobody wants.
  Operand undef_, zero_;                // Constants.
  std::uint32_t declared_slots_ = 0;    // One past the last variable whose `my` has been emitted.
  std::uint32_t list_depth_ = 0;        // Lists that are being built; if none, the scratch list is empty.
  PooledVector<std::uint32_t> labels_;  // Op indices.
  PooledDeque<Open> open_;
  PooledVector<Open> closed_;  // Kept until their labels can be resolved.
  Pace pace_;
};

}  // namespace skein
