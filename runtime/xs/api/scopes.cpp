// Scopes and the save stack. Its records are the thread's `local` records, so they are swapped at a switch.
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

class SavedBytes final : public Saved {
 public:
  SavedBytes(void* place, std::size_t size) : place_(static_cast<char*>(place), std::min(size, sizeof other_)) {
    copy_bytes(other_.data(), place_.data(), place_.size());
  }
  void restore() override { copy_bytes(place_.data(), other_.data(), place_.size()); }
  void swap() override { std::ranges::swap_ranges(place_, other_); }

 private:
  std::span<char> place_;
  std::array<char, sizeof(IV)> other_;
};

// A pointer that counts what it points to. The record keeps the count on the old one.
class SavedPointer final : public Saved {
 public:
  explicit SavedPointer(SV** place) : place_(place), other_(*place), kept_(*place) {}
  void restore() override {
    swap();
    if (other_) release(other_);
  }
  void swap() override { std::swap(*place_, other_); }

 private:
  SV** place_;
  SV* other_;
  Ref<SV> kept_;
};

template <class Action>
class SavedAction final : public Saved {
 public:
  explicit SavedAction(Action action) : action_(std::move(action)) {}
  void restore() override { action_(); }
  Target target() const override { return {}; }

 private:
  Action action_;
};

template <class Action>
void at_scope_exit(Action action) {
  Activation::current().save(make<SavedAction<Action>>(std::move(action)));
}

// The glob's body has to last until it is restored.
SV* replace_for_scope(GV* gv, svtype type, SV* fresh) {
  at_scope_exit([body = glob_of(gv).body] {});
  SV** cell = skein_glob_cell(gv, type);
  save_generic_svref(cell);
  return *cell = fresh;
}

}  // namespace

XS_API void push_scope() { Activation::current().enter_scope(); }
XS_API void pop_scope() { Activation::current().leave_scope(); }
XS_API void savetmps() noexcept { Activation::current().raise_mortal_floor(); }
XS_API void free_tmps() { Activation::current().free_mortals(); }
XS_API I32 skein_save_count() noexcept { return static_cast<I32>(Activation::current().save_count()); }
XS_API void leave_scope(I32 count) { Activation::current().restore_to(count); }

XS_API void skein_save_bytes(void* place, size_t size) { Activation::current().save(make<SavedBytes>(place, size)); }
XS_API void save_generic_svref(SV** place) { Activation::current().save(make<SavedPointer>(place)); }
XS_API void save_freesv(SV* sv) {
  at_scope_exit([owned = Ref<SV>::adopt(sv)] {});
}
XS_API void save_mortalizesv(SV* sv) {
  at_scope_exit([sv] { mortal(sv); });
}

XS_API void save_destructor_x(DESTRUCTORFUNC_t function, void* argument) {
  at_scope_exit([=, &activation = Activation::current()] {
    activation.resume();
    activation.call_c([&] { function(argument); });
  });
}

XS_API void save_item(SV* sv) {
  at_scope_exit([variable = Ref<SV>(sv), old = value_of(sv)] {
    set_value(variable.get(), old);
    mg_set(variable.get());
  });
}

// A special variable keeps its magic, and gets its value back.
XS_API SV* save_scalar(GV* gv) {
  SV* old = *skein_glob_cell(gv, SVt_PV);
  if (!old->has(Referent::Magical)) return replace_for_scope(gv, SVt_PV, new_scalar());
  save_item(old);
  return old;
}

XS_API AV* save_ary(GV* gv) { return static_cast<AV*>(replace_for_scope(gv, SVt_PVAV, newAV())); }
XS_API HV* save_hash(GV* gv) { return static_cast<HV*>(replace_for_scope(gv, SVt_PVHV, newHV())); }

XS_API void save_gp(GV* gv, I32 empties) {
  Glob& glob = glob_of(gv);
  at_scope_exit([glob = Ref<Glob>(glob), old = glob.body] {
    if (glob->body != old) glob->set_body(old);
  });
  if (empties) glob.set_body(GlobBody::make());
}

// It takes over the key's memory.
XS_API void save_delete(HV* hash, char* key, I32 size) {
  at_scope_exit([hash = Ref<Hash>(hash), name = Value(key_from(key, size))] { in_perl([&] { remove(*hash, name); }); });
  safesysfree(key);
}

XS_API void skein_save_stack_position() {
  skein_stack& stack = Activation::current().stack;
  at_scope_exit([&stack, depth = stack.sp - stack.base] { stack.sp = stack.base + depth; });
}

// For a jump that C has caught: 3 if it is a failure, which is then in $@, and otherwise 2.
XS_API int skein_note_landing() {
  const PendingUnwind& caught = Activation::current().caught();
  if (caught.reason != PendingUnwind::Reason::Failure) return 2;
  thread_variables().error = caught.payload;
  return 3;
}

XS_API I32 skein_scope_count() noexcept { return static_cast<I32>(Activation::current().scope_count()); }

}  // namespace skein::xs
