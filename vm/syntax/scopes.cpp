#include "vm/syntax/scopes.hpp"

#include <algorithm>

#include "vm/exec/frame.hpp"
#include "vm/object/class.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

// The variable as it exists at compile time.
const Value& cell_of(Variable& variable) {
  Variable* origin = &variable;
  while (!origin->cell.is_defined() && origin->source) origin = origin->source.get();
  if (origin->storage == Variable::Storage::Field) origin = &variable;  // There is no object yet.
  if (origin->cell.is_defined()) return origin->cell;
  origin->cell = new_cell(origin->sigil());
  if (origin->code && origin->code->is_defined()) {
    const Ref<Code> instance = copy_without_captures(*origin->code);
    assign(origin->cell, Value::reference(*instance));
    bind_captures_now(*instance);
  }
  return origin->cell;
}

// Modules learn that a block has been compiled from the freeing of its %^H. The contents are in the Pragmas, so a
// block needs a hash of its own only once something keeps track of one. Gives the old hash then, and otherwise null.
Ref<Hash> renew_if_watched(Glob& hints) {
  const Hash* current = hints.body->hash.get();
  if (!current || !current->has(Referent::Magical) || (current->refs == 1 && !current->has(Referent::HasWeakRefs)))
    return nullptr;
  const Ref<Hash> fresh = Hash::make();
  set_magic(*fresh, magic_of(*current));
  return std::exchange(hints.body->hash, fresh);
}

}  // namespace

void bind_captures_now(Code& code) {
  if (code.routine->form != Routine::Form::Compiled) return;
  const auto& captures = static_cast<Body&>(*code.routine).captures;
  code.make_captures(captures.size());
  for (const Ref<Variable>& variable : captures)
    code.captures()[variable->index] = captured(*variable, cell_of(*variable));
  for (const Ref<Variable>& variable : captures) variable->cell.clear();
}

Scopes::Scopes(Frame* frame, const Variable* visible)
    : frame_(frame), outer_newest_(const_cast<Variable*>(visible)), hints_(machine().glob("\x08")) {}

// After an error, blocks are still open.
Scopes::~Scopes() {
  for (; !blocks_.empty(); blocks_.pop_back())
    if (blocks_.back().outer_hints) hints_->body->hash = std::move(blocks_.back().outer_hints);
}

void Scopes::restore_hints(OpenBlock& closing) {
  has_ended_watched_hints_ |= static_cast<bool>(renew_if_watched(*hints_));
  if (closing.outer_hints) hints_->body->hash = std::move(closing.outer_hints);
}

void Scopes::enter_sub(SubTree& tree) { tree.parent = std::exchange(sub_, &tree); }

void Scopes::leave_sub() {
  if (!named_subs_.empty() && named_subs_.back() == sub_) named_subs_.pop_back();
  sub_ = sub_->parent;
}

BlockScope& Scopes::open(Matches matches) {
  BlockScope& scope = sub_->scopes.emplace_back();
  blocks_.push_back({&scope, matches, visible_.size(), std::exchange(pending_, {}), renew_if_watched(*hints_)});
  return scope;
}

void Scopes::close() {
  OpenBlock& closing = blocks_.back();
  for (; visible_.size() > closing.first_name; visible_.pop_back()) by_name_[visible_.back()->name].pop_back();
  forget_pending();
  pending_ = std::move(closing.outer_pending);
  restore_hints(closing);
  blocks_.pop_back();
}

void Scopes::take_over(BlockScope& closed) {
  block().has_local |= std::exchange(closed.has_local, false);
  if (closed.end_slot == 0) return;
  if (block().end_slot == 0) block().first_slot = closed.first_slot;
  block().end_slot = std::exchange(closed.end_slot, 0);
  closed.first_slot = 0;
}

void Scopes::note_match() {
  std::size_t owner = blocks_.size() - 1;
  while (blocks_[owner].matches == Matches::Enclosing) --owner;
  BlockScope& scope = *blocks_[owner].scope;
  if (scope.match < 0) scope.match = static_cast<std::int32_t>(sub_->match_count++);
}

Variable& Scopes::declare(std::string name, Variable::Storage storage) {
  Variable& variable = *declared_.emplace_back(make<Variable>(std::move(name), storage));
  if (storage == Variable::Storage::Slot) {
    variable.index = sub_->slot_count++;
    if (block().end_slot == 0) block().first_slot = variable.index;
    block().end_slot = sub_->slot_count;
    sub_->slots.emplace_back(variable);
  } else if (storage == Variable::Storage::Capture) {
    variable.index = static_cast<std::uint32_t>(sub_->captures.size());
    sub_->captures.emplace_back(variable);
  }
  if (storage != Variable::Storage::Field) sub_->reachable[&variable] = &variable;
  pending_.push_back(&variable);
  if (storage == Variable::Storage::Package) pending_globals_.push_back(&variable);
  return variable;
}

Variable& Scopes::hidden_state() {
  Variable& variable = declare("$", Variable::Storage::Capture);
  pending_.pop_back();
  return variable;
}

void Scopes::introduce() {
  for (Variable* variable : pending_) {
    variable->previous = visible_.empty() ? outer_newest_ : visible_.back();
    by_name_[variable->name].push_back(visible_.size());
    visible_.push_back(variable);
  }
  forget_pending();
}

void Scopes::forget_pending() {
  for (const Variable* variable : pending_)
    if (variable->storage == Variable::Storage::Package) pending_globals_.pop_back();
  pending_.clear();
}

bool Scopes::is_pending(const Variable& variable) const { return std::ranges::count(pending_, &variable) > 0; }

const Variable* Scopes::declared_in_this_block(const std::string& name) const {
  constexpr std::size_t searched = 64;  // Keeps a huge `my (...)` linear.
  for (std::size_t index = pending_.size() - std::min(pending_.size(), searched); index < pending_.size(); ++index)
    if (pending_[index]->name == name) return pending_[index];
  const auto entry = by_name_.find(name);
  if (entry == by_name_.end() || entry->second.empty() || entry->second.back() < blocks_.back().first_name)
    return nullptr;
  return visible_[entry->second.back()];
}

Variable* Scopes::find_declaration(const std::string& name) const {
  if (const auto entry = by_name_.find(name); entry != by_name_.end() && !entry->second.empty())
    return visible_[entry->second.back()];
  Variable* outer = outer_newest_;
  while (outer && outer->name != name) outer = outer->previous.get();
  if (outer) return outer;
  const auto early = std::find_if(pending_globals_.rbegin(), pending_globals_.rend(),
                                  [&](const Variable* global) { return global->name == name; });
  return early == pending_globals_.rend() ? nullptr : *early;
}

// A named sub sees only the first instance of a variable of the sub round it.
void Scopes::check_capture(const Variable& declaration) const {
  const auto is_named = [this](const SubTree* tree) { return std::ranges::count(named_subs_, tree) > 0; };
  const auto declares = [&](const SubTree& tree) {
    return declaration.index < tree.slots.size() && tree.slots[declaration.index].get() == &declaration;
  };
  bool leaves_named_sub = false;
  const SubTree* owner = sub_;
  for (; owner && !declares(*owner); owner = owner->parent) leaves_named_sub |= is_named(owner);
  if (!owner || !leaves_named_sub) return;
  const std::string subject = (declaration.sigil() == '&' ? "Subroutine \"" : "Variable \"") + declaration.name + "\"";
  if (is_named(owner)) on_doubtful_capture(subject + " will not stay shared");
  else if (owner->role == SubTree::Role::Anonymous) on_doubtful_capture(subject + " is not available");
}

const SubTree* Scopes::innermost_method() const {
  const SubTree* tree = sub_;
  while (tree && !tree->invocant) tree = tree->parent;
  return tree;
}

bool Scopes::can_reach_field(const Variable& field) const {
  if (const SubTree* method = innermost_method()) return method->owner == field.owner.get();
  return frame_ && frame_->share_variable(field).is_defined();
}

Variable& Scopes::reach(Variable& declaration, SubTree& from) {
  declaration.is_used = true;
  if (declaration.storage == Variable::Storage::Field && from.invocant) {
    if (from.fields.size() <= declaration.index) from.fields.resize(declaration.index + 1);
    return *(from.fields[declaration.index] = declaration);
  }
  if (declaration.storage == Variable::Storage::Package || declaration.storage == Variable::Storage::Fixed)
    return declaration;
  if (const auto known = from.reachable.find(&declaration); known != from.reachable.end()) return *known->second;
  Ref<Variable> capture = make<Variable>(declaration.name, Variable::Storage::Capture);
  capture->declaration = declaration;
  capture->is_named = declaration.sigil() == '&';
  if (from.parent) capture->source = reach(declaration, *from.parent);
  else capture->cell = declaration.cell.is_defined() ? declaration.cell : frame_->share_variable(declaration);
  capture->index = static_cast<std::uint32_t>(from.captures.size());
  from.reachable[&declaration] = capture.get();
  return *from.captures.emplace_back(std::move(capture));
}

Variable* Scopes::find(const std::string& name) {
  Variable* declaration = find_declaration(name);
  if (!declaration) return nullptr;
  if (declaration->storage == Variable::Storage::Slot && !sub_->reachable.contains(declaration))
    check_capture(*declaration);
  if (declaration->storage == Variable::Storage::Field && !can_reach_field(*declaration)) {
    const SubTree* method = innermost_method();
    fail("Field " + name +
         (method ? " of \"" + declaration->owner->package->name->to_utf8() + "\" is not accessible in a method of \"" +
                       method->owner->package->name->to_utf8() + "\""
                 : " is not accessible outside a method"));
  }
  Variable& variable = reach(*declaration, *sub_);
  Variable* outermost = nullptr;
  for (Variable* capture = &variable; capture && !capture->is_named; capture = capture->source.get())
    (outermost = capture)->is_named = true;
  if (outermost && !outermost->source && !outermost->cell.is_defined())
    on_doubtful_capture("Variable \"" + name + "\" is not available");
  return &variable;
}

Variable* Scopes::capture_all() {
  Variable* newest = visible_.empty() ? outer_newest_ : visible_.back();
  for (Variable* variable = newest; variable; variable = variable->previous.get())
    if (variable->storage != Variable::Storage::Field || can_reach_field(*variable)) reach(*variable, *sub_);
  return newest;
}

}  // namespace skein
