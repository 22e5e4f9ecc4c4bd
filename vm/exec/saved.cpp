#include "vm/exec/saved.hpp"

#include <algorithm>

#include "vm/exec/chain_copy.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/renewable_magic.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob_scalar.hpp"
#include "vm/object/io.hpp"

namespace skein {
namespace {

// A record for which undoing is the same as swapping.
class Swappable : public Saved {
 public:
  void restore() override { swap(); }
};

// A record that a thread switch leaves alone.
class Unswapped : public Saved {
  Target target() const override { return {}; }
};

class SavedScalar : public Saved {
 public:
  explicit SavedScalar(Glob& glob) : body_(glob.body), other_(std::move(glob.body->scalar)) {}
  void restore() override { body_->scalar = std::move(other_); }
  void swap() override {
    if (&body_->scalar != &topic_slot()) std::swap(body_->scalar, other_);  // Each thread has a $_ of its own anyway.
  }
  void swap_with_chain() override { std::swap(body_->scalar, other_); }
  Target target() const override { return {&body_->scalar, nullptr}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedScalar> twin = make<SavedScalar>(*this);
    chain.own_scalar(twin->other_);
    return twin;
  }

 private:
  Ref<GlobBody> body_;
  Value other_;
};

// A loop's package variable, which gets its value back even if the loop has made the name an alias of another.
class SavedLoopVariable : public Swappable {
 public:
  explicit SavedLoopVariable(Glob& glob)
      : glob_(glob), first_slot_(&glob.body->scalar), other_(std::move(glob.body->scalar)) {}
  void swap() override { std::swap(glob_->body->scalar, other_); }
  Target target() const override { return {first_slot_, glob_.get()}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedLoopVariable> twin = make<SavedLoopVariable>(*this);
    chain.own_scalar(twin->other_);
    return twin;
  }

 private:
  Ref<Glob> glob_;
  const Value* first_slot_;
  Value other_;
};

class SavedSlot : public Unswapped {
 public:
  SavedSlot(Frame& frame, Value& slot) : index_(&slot - frame.slots()), old_(std::move(slot)) {}
  void restore() override { const_cast<Frame*>(owner)->slots()[index_] = std::move(old_); }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedSlot> twin = make<SavedSlot>(*this);
    chain.own(twin->old_);
    return twin;
  }

 private:
  std::size_t index_;  // Among the owner's.
  Value old_;
};

// A special or tied scalar keeps its magic and gets its old value back.
class SavedMagic : public Unswapped {
 public:
  explicit SavedMagic(Scalar& scalar) : scalar_(scalar), old_(scalar.get()) {}
  void restore() override { scalar_->set(old_); }

 protected:
  Ref<Scalar> scalar_;
  Value old_;
};

// Reading and writing these runs no Perl, so a generator can keep its own.
class SavedThreadVariable : public SavedMagic {
 public:
  using SavedMagic::SavedMagic;
  static bool suits(const Glob& glob) {
    const std::string_view name = glob.name->view();
    return name.size() == 1 && std::string_view("@!?/\\,\"\001").find(name[0]) != name.npos;
  }
  void swap_with_chain() override { scalar_->set(std::exchange(old_, scalar_->get())); }
  Ref<Saved> copy(ChainCopy& /*chain*/) const override { return make<SavedThreadVariable>(*this); }
};

// The other special variables are the thread's own anyway, or belong to a handle or to the process.
class SavedWarnSwitch : public Swappable {
  void swap() override { std::swap(machine().warn_switch, other_); }
  Ref<Saved> copy(ChainCopy& /*chain*/) const override { return make<SavedWarnSwitch>(*this); }

  bool other_ = machine().warn_switch;
};

// One of a glob's variables other than its scalar.
template <class Variable>
class SavedMember : public Swappable {
 public:
  SavedMember(Glob& glob, Ref<Variable> GlobBody::* member, Ref<Variable> fresh = nullptr)
      : glob_(glob), body_(glob.body), member_(member), other_(std::move(fresh)) {
    SavedMember::swap();
  }
  void swap() override {
    std::swap((*body_).*member_, other_);
    if (glob_->body != body_ || (other_ && other_->has(Referent::Watched))) realm().dependencies.classes_changed();
    if constexpr (std::is_same_v<Variable, Code>) note_sub_change(*glob_);
    else glob_->containers_changed();
  }
  Target target() const override { return {&((*body_).*member_), nullptr}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedMember> twin = make<SavedMember>(*this);
    if constexpr (std::is_same_v<Variable, Array> || std::is_same_v<Variable, Hash>) chain.own(twin->other_);
    return twin;
  }

 private:
  Ref<Glob> glob_;
  Ref<GlobBody> body_;
  Ref<Variable> GlobBody::* member_;
  Ref<Variable> other_;
};

Ref<GlobBody> with_contents_of(const GlobBody& old) {
  Ref<GlobBody> body = GlobBody::make();
  body->scalar = old.scalar;
  body->array = old.array;
  body->hash = old.hash;
  body->code = old.code;
  body->io = old.io;
  body->format = old.format;
  return body;
}

class SavedGlob : public Swappable {
 public:
  explicit SavedGlob(Glob& glob) : glob_(glob), other_(GlobBody::make()) { SavedGlob::swap(); }
  void swap() override {
    Ref<GlobBody> current = glob_->body;
    if (glob_ == machine().topic) current = with_contents_of(*current);  // Its body stays.
    glob_->set_body(std::exchange(other_, current));
  }
  Target target() const override { return {glob_.get(), nullptr}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedGlob> twin = make<SavedGlob>(*this);
    if (other_->is_shared()) return twin;
    twin->other_ = with_contents_of(*other_);
    chain.own_scalar(twin->other_->scalar);
    chain.own(twin->other_->array);
    chain.own(twin->other_->hash);
    return twin;
  }

 private:
  Ref<Glob> glob_;
  Ref<GlobBody> other_;
};

class SavedHashElement : public Saved {
 public:
  SavedHashElement(Hash& hash, String& key) : hash_(hash), key_(key) { SavedHashElement::swap(); }
  // A hidden entry keeps the key's place in the order for as long as the `local` lasts.
  void swap() override {
    if (hash_->has(Referent::IsStash)) static_cast<Stash&>(*hash_).entry_changed(*key_);
    Value current = hash_->hide(*key_);
    if (!other_.is(Tag::Absent)) hash_->slot(*key_) = std::move(other_);
    other_ = std::move(current);
  }
  void restore() override {
    swap();
    if (!hash_->find(*key_) && !hash_->has(Referent::ReadOnly)) hash_->remove(*key_);
  }
  Target target() const override { return {hash_.get(), key_.get()}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedHashElement> twin = make<SavedHashElement>(*this);
    chain.own(twin->hash_);
    chain.own_scalar(twin->other_);
    return twin;
  }

 private:
  Ref<Hash> hash_;
  Ref<String> key_;
  Value other_;
};

class SavedArrayElement : public Swappable {
 public:
  SavedArrayElement(Array& array, std::size_t index) : array_(array), index_(index) { SavedArrayElement::swap(); }
  void swap() override {
    std::swap(array_->slot(index_), other_);
    if (index_ + 1 == array_->size())
      while (array_->size() > 0 && (*array_)[array_->size() - 1].is(Tag::Absent)) array_->pop();
  }
  Target target() const override { return {array_.get(), std::bit_cast<const void*>(index_)}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SavedArrayElement> twin = make<SavedArrayElement>(*this);
    chain.own(twin->array_);
    chain.own_scalar(twin->other_);
    return twin;
  }

 private:
  Ref<Array> array_;
  std::size_t index_;
  Value other_;
};

// Reading and writing a tied element runs Perl, so it cannot be swapped, and other threads see the new value.
template <class Container, class Key>
class SavedTiedElement : public Unswapped {
 public:
  SavedTiedElement(Container& container, Key key) : container_(container), key_(std::move(key)) {
    old_ = exists(container, key_) ? fetch(container, key_) : Value::absent();
  }
  void restore() override {
    if (old_.is(Tag::Absent)) remove(*container_, key_);
    else store(*container_, key_, old_);
  }
  bool existed() const { return !old_.is(Tag::Absent); }

 private:
  Ref<Container> container_;
  Key key_;
  Value old_;
};

// Gives whether the element exists.
template <class Container, class Key>
bool save_tied_element(Frame& frame, Container& container, const Key& key) {
  const auto record = make<SavedTiedElement<Container, Key>>(container, key);
  save(frame, record);
  return record->existed();
}

class Deferred : public Unswapped {
 public:
  Deferred(Code& block, Ref<Array> arguments) : block_(block), arguments_(std::move(arguments)) {}
  void restore() override {
    List aliases;
    if (arguments_) alias_elements(*arguments_, aliases);
    call_cleanup(*block_, aliases);
  }
  // The block is a closure only in how it is compiled, so what it captures is the chain's own.
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<Deferred> twin = make<Deferred>(*this);
    chain.own(twin->arguments_);
    twin->block_ = copy_without_captures(*block_);
    twin->block_->make_captures(block_->captures().size());
    std::ranges::copy(block_->captures(), twin->block_->captures().begin());
    for (Value& capture : twin->block_->captures()) chain.own(capture);
    return twin;
  }

 private:
  Ref<Code> block_;
  Ref<Array> arguments_;  // The @_ round the block. Null if there is none.
};

class SharedShifts : public Unswapped {
 public:
  explicit SharedShifts(Array& arguments) : arguments_(arguments) {}
  void restore() override {
    for (std::uint32_t count = owner->shifted; count > 0 && arguments_->size() > 0; --count) arguments_->shift();
  }
  Ref<Saved> copy(ChainCopy& chain) const override {
    Ref<SharedShifts> twin = make<SharedShifts>(*this);
    chain.own(twin->arguments_);
    return twin;
  }

 private:
  Ref<Array> arguments_;
};

Saved* push(Ref<Saved> record) {
  Saved* raw = record.get();
  raw->older = std::exchange(thread_state().saves, raw);
  record.leak_counted();
  return raw;
}

// `local $Package::{name}` is `local *name`. An assignment may fill just one slot, so then the others stay.
Ref<Scalar> local_entry(Frame& frame, Glob& glob, Localizing purpose) {
  const Ref<GlobBody> old = glob.body;
  local_glob(frame, glob);
  if (purpose == Localizing::ToAssign && glob.body != old) {
    box(old->scalar);
    glob.set_body(with_contents_of(*old));
  }
  return glob_as_scalar(glob);
}

// The newest that has to be swapped, of a record and those before it.
Saved* newest_swapped(Saved* record) {
  return !record || record->at_switch == Saved::AtSwitch::Swapped ? record : record->older_swapped;
}

bool needs_swapping(const Saved& record) {
  constexpr int most_compared = 16;  // To swap one needlessly does no harm.
  const Saved::Target target = record.target();
  const Saved* older = record.older_swapped;
  for (int count = 0; older && count < most_compared; ++count, older = older->older_swapped)
    if (older->target() == target) return false;
  return target.first != nullptr;
}

void decide_on_new_records(Saved* newest) {
  Saved* oldest = nullptr;
  for (Saved* record = newest; record && record->at_switch == Saved::AtSwitch::Undecided; record = record->older)
    record->newer = std::exchange(oldest, record);
  for (Saved* record = oldest; record; record = record->newer) {
    record->older_swapped = newest_swapped(record->older);
    record->at_switch = needs_swapping(*record) ? Saved::AtSwitch::Swapped : Saved::AtSwitch::Skipped;
  }
}

}  // namespace

ThreadVariables::ThreadVariables() : error(""), input_separator("\n"), list_separator(" ") {}

void ThreadState::swap_locals_out() {
  if (shares_locals) return;
  decide_on_new_records(saves);
  for (Saved* record = newest_swapped(saves); record; record = record->older_swapped) record->swap();
}

void ThreadState::swap_locals_in() {
  if (shares_locals) return;
  Saved* oldest = nullptr;
  for (Saved* record = newest_swapped(saves); record; record = record->older_swapped)
    record->newer = std::exchange(oldest, record);
  for (Saved* record = oldest; record; record = record->newer) record->swap();
}

void save(Frame& frame, Ref<Saved> record) {
  record->owner = &frame;
  record->op = frame.pc;
  frame.has_saves = true;
  push(std::move(record));
}

void local_scalar(Frame& frame, Glob& glob, Localizing purpose) {
  const Value& slot = glob.body->scalar;
  const Ref<Magic> magic =
      slot.is_box() && purpose != Localizing::ToBind && &slot != &topic_slot() ? slot.as<Scalar>().magic() : nullptr;
  if (&slot != &topic_slot() && purpose == Localizing::ToBind) return save(frame, make<SavedLoopVariable>(glob));
  if (!magic) return save(frame, make<SavedScalar>(glob));
  if (SavedThreadVariable::suits(glob)) save(frame, make<SavedThreadVariable>(slot.as<Scalar>()));
  else if (auto* special = dynamic_cast<SelfSavingMagic*>(magic.get())) return save(frame, special->save());
  else if (glob.name->view() == "\027") save(frame, make<SavedWarnSwitch>());
  else if (magic->is_restorable()) save(frame, make<SavedMagic>(slot.as<Scalar>()));
  if (purpose == Localizing::Plain) magic->localize();
}

void local_array(Frame& frame, Glob& glob) {
  save(frame, make<SavedMember<Array>>(glob, &GlobBody::array, Array::make()));
}

// Glob::hash makes the new one, which may have to be a package.
void local_hash(Frame& frame, Glob& glob) {
  const auto* special = glob.body->hash ? dynamic_cast<RenewableMagic*>(magic_of(*glob.body->hash)) : nullptr;
  save(frame, make<SavedMember<Hash>>(glob, &GlobBody::hash));
  Hash& fresh = glob.hash();
  if (special) set_magic(fresh, special->renewed());
}

void local_glob_for(Frame& frame, Glob& glob, Value& value) {
  // A * prototype passes a handle as a reference or as a name, so `local *FH = $_[0]` may be given FH itself.
  const bool is_itself = value.is_string() ? machine().find_glob(symbol_name(value), current_site().package) == &glob
                                           : value.is(Tag::GlobRef) && value.counted() == &glob;
  if (is_itself) value = glob.copy();
  switch (value.tag()) {
    case Tag::Undef: return;
    case Tag::ArrayRef: return local_array(frame, glob);
    case Tag::HashRef: return save(frame, make<SavedMember<Hash>>(glob, &GlobBody::hash));
    case Tag::IoRef: return save(frame, make<SavedMember<Io>>(glob, &GlobBody::io));
    case Tag::CodeRef:
      return save(frame, make<SavedMember<Code>>(
                             glob, value.referent().has(Referent::IsFormat) ? &GlobBody::format : &GlobBody::code));
    case Tag::ScalarRef:
      if (!value.as<Scalar>().value.is(Tag::Glob)) return local_scalar(frame, glob, Localizing::ToBind);
      [[fallthrough]];
    default: return local_glob(frame, glob);
  }
}

void local_glob(Frame& frame, Glob& glob) { save(frame, make<SavedGlob>(glob)); }
void local_slot(Frame& frame, Value& slot) { save(frame, make<SavedSlot>(frame, slot)); }
void defer(Frame& frame, Code& block) {
  const Value& arguments = frame.slots()[frame.body.arguments_slot()];
  save(frame, make<Deferred>(block, arguments.is(Tag::ArrayRef) ? &arguments.as<Array>() : nullptr));
}
void share_shifts(Frame& callee, Array& arguments) { save(callee, make<SharedShifts>(arguments)); }

Ref<Scalar> local_element(Frame& frame, Referent& container, const Value& key, Localizing purpose) {
  const bool is_tied = container.has(Referent::Magical);
  bool hides_tied_value = false;
  Ref<Scalar> fresh;
  if (container.kind == Kind::Hash) {
    auto& hash = static_cast<Hash&>(container);
    const Value name = is_tied ? load(key) : Value(to_string(key));
    if (hash.has(Referent::IsStash) && !is_tied && purpose != Localizing::ToDelete)
      if (const Value* entry = hash.find(name.as_string()); entry && entry->is(Tag::Glob))
        return local_entry(frame, entry->as<Glob>(), purpose);
    if (hash.has(Referent::ReadOnly)) fetch(hash, name);  // Refuses a key that is not allowed.
    if (Ref<Saved> own = is_tied ? magic_of(hash)->localize(name) : nullptr) save(frame, std::move(own));
    else if (is_tied) hides_tied_value = save_tied_element(frame, hash, name);
    else save(frame, make<SavedHashElement>(hash, name.as_string()));
    fresh = element(hash, name);
  } else {
    auto& array = static_cast<Array&>(container);
    const std::int64_t given = to_int(key),
                       index = given < 0 ? given + static_cast<std::int64_t>(size_of(array)) : given;
    if (index < 0) element(array, given);  // Refuses it.
    if (is_tied) hides_tied_value = save_tied_element(frame, array, index);
    else prepare_to_change(array), save(frame, make<SavedArrayElement>(array, index));
    fresh = element(array, index);
  }
  if (hides_tied_value && purpose == Localizing::Plain) fresh->set(Value());
  return fresh;
}

LocalScalar::LocalScalar(Glob& glob) : slot_(&glob.body->scalar), record_(push(make<SavedScalar>(glob))) {}

// A box that the last call has made, and that nothing else has kept, serves again.
void LocalScalar::bind(Value value_or_box) {
  Scalar* old = slot_->is_box() && !value_or_box.is_box() ? &slot_->as<Scalar>() : nullptr;
  (old && old->refs == 1 && !old->flags && !old->blessed_into ? old->value : *slot_) = std::move(value_or_box);
}

LocalScalar::~LocalScalar() {
  thread_state().saves = record_->older;
  Ref<Saved>::adopt(record_)->restore();
}

}  // namespace skein
