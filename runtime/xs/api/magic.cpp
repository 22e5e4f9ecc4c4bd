// A module's magic is a list of MAGIC in the annex. If any of it is for reading or writing, one link on the scalar's
// own chain calls that. A tie is Skein's own, and gets a MAGIC when C looks at the list.
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/pointer_array.hpp"
#include "runtime/xs/foreign_buffer.hpp"
#include "runtime/xs/values.hpp"
#include "vm/builtins/tied_variables.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/translated_hash.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

using Method = int (*MGVTBL::*)(SV*, MAGIC*);

bool has(const MAGIC* magic, Method method) { return magic->mg_virtual && magic->mg_virtual->*method; }

bool any_has(const MAGIC* first, Method method) {
  return first && (has(first, method) || any_has(first->mg_moremagic, method));
}

bool is_listed(const MAGIC* first, const MAGIC* wanted) {
  return first && (first == wanted || is_listed(first->mg_moremagic, wanted));
}

// Perl or C may be the caller, so the function gets an activation of its own.
void invoke(SV& sv, MAGIC* magic, Method method) {
  void* const outer = machine().foreign_call;
  const bool is_from_c = Activation::if_in_c();
  bool has_returned = false;
  {
    Activation activation(Want::Scalar, nullptr);
    activation.return_to_c();
    has_returned = activation.finish(activation.survives([&] { (magic->mg_virtual->*method)(&sv, magic); }));
  }
  if (is_from_c) machine().foreign_call = outer;
  if (!has_returned) throw Unwinding{};
}

// Inside one of its own functions the scalar is an ordinary variable, and may be written.
class TableMagic final : public Magic {
 public:
  explicit TableMagic(Scalar& owner) : owner_(owner) {}
  bool keeps_value() const override { return !next() || next()->keeps_value(); }
  void localize() override { set({}); }

  Value get() override {
    if (next() && !is_running_) own_value() = next()->get();
    run(&MGVTBL::svt_get);
    return own_value();
  }
  void set(const Value& value) override {
    Magic::set(value);
    run(&MGVTBL::svt_set);
  }

 private:
  void run(Method method) {
    if (is_running_) return;
    const Ref<Scalar> owner = owner_;
    const bool was_read_only = owner->has(Referent::ReadOnly);
    owner->unset(Referent::ReadOnly);
    is_running_ = true;
    const bool has_returned = completes([&] {
      MAGIC* const& first = annex_of(*owner).magic;
      for (MAGIC* magic = first; magic; magic = is_listed(first, magic) ? magic->mg_moremagic : nullptr)
        if (has(magic, method)) invoke(*owner, magic, method);
    });
    is_running_ = false;
    if (was_read_only) owner->set(Referent::ReadOnly);
    if (!has_returned) throw Unwinding{};
  }

  Scalar& owner_;
  bool is_running_ = false;
};

template <I32 (*ufuncs::*function)(IV, SV*)>
int call_user_function(SV* sv, MAGIC* magic) {
  const auto* functions = reinterpret_cast<const ufuncs*>(magic->mg_ptr);
  return functions && functions->*function ? (functions->*function)(functions->uf_index, sv) : 0;
}
const MGVTBL user_functions{
    call_user_function<&ufuncs::uf_val>, call_user_function<&ufuncs::uf_set>, {}, {}, {}, {}, {}, {}};

// On a hash, the function is given each key, and may put another in its place.
class UserKeys final : public TranslatedHash {
 public:
  explicit UserKeys(Hash& owner) : owner_(owner) { storage->swap_contents(owner); }

  Value translate(const Value& key, Use use) override {
    MAGIC* magic = mg_findext(&owner_, PERL_MAGIC_uvar, &user_functions);
    auto* functions = magic ? reinterpret_cast<ufuncs*>(magic->mg_ptr) : nullptr;
    if (!functions || functions->uf_set) return key;
    const Ref<Scalar> given = Scalar::make(key);
    SV* const object = std::exchange(magic->mg_obj, given.get());
    const IV index = std::exchange(functions->uf_index, use == Use::Create ? HV_FETCH_ISSTORE : 0);
    const bool has_returned = completes([&] { invoke(owner_, magic, &MGVTBL::svt_get); });
    functions->uf_index = index;
    SV* const chosen = std::exchange(magic->mg_obj, object);
    if (!has_returned) throw Unwinding{};
    return as_scalar(chosen)->get();
  }

 private:
  Hash& owner_;
};

bool is_tie(int type) { return type == PERL_MAGIC_tied || type == PERL_MAGIC_tiedscalar; }
Value* tie_slot_of(SV* sv) {
  if (sv->kind == Kind::Io) return static_cast<Io*>(sv)->tied.is_defined() ? &static_cast<Io*>(sv)->tied : nullptr;
  return sv->has(Referent::Magical) && sv->kind != Kind::Code && sv->kind != Kind::Glob ? tied_object_slot(*sv)
                                                                                        : nullptr;
}

const String* vstring_literal(SV* sv) {
  const Scalar* scalar = as_scalar(sv);
  return scalar && scalar->value.is(Tag::Dual) ? scalar->value.as<Dual>().literal.get() : nullptr;
}

// The entry that shows something of Skein's own: added or removed, as that is there or not.
MAGIC* shown(Annex& annex, char type, bool is_there) {
  MAGIC** link = &annex.magic;
  while (*link && (*link)->mg_type != type) link = &(*link)->mg_moremagic;
  if (*link && !is_there) delete std::exchange(*link, (*link)->mg_moremagic);
  if (!is_there) return nullptr;
  if (!*link) *link = new MAGIC{nullptr, nullptr, 0, type, 0, 0, nullptr, nullptr};
  return *link;
}

[[gnu::noinline]] MAGIC** updated_list_of(SV* sv, Annex& annex) {
  annex.has_new_magic = sv->kind != Kind::Array && sv->kind != Kind::Hash;
  Value* tie = tie_slot_of(sv);
  if (!tie && !annex.shows_own_magic && !vstring_literal(sv)) return &annex.magic;
  annex.shows_own_magic = true;
  const bool is_container = sv->kind == Kind::Array || sv->kind == Kind::Hash;
  if (MAGIC* magic = shown(annex, is_container ? PERL_MAGIC_tied : PERL_MAGIC_tiedscalar, tie))
    magic->mg_obj = sv->kind == Kind::Io ? mortal(new_scalar(load(*tie))) : *cell_of(*tie);
  if (const String* literal = vstring_literal(sv); !is_container)
    if (MAGIC* magic = shown(annex, PERL_MAGIC_vstring, literal); magic && !magic->mg_ptr) {
      magic->mg_ptr = savepvn(literal->data(), literal->size());
      magic->mg_len = static_cast<ssize_t>(literal->size());
    }
  return &annex.magic;
}

MAGIC** list_of(SV* sv) {
  Annex& annex = annex_of(*sv);
  return annex.has_new_magic ? updated_list_of(sv, annex) : &annex.magic;
}

bool may_have_list(SV* sv) { return sv && (sv->has(Referent::Extended) || tie_slot_of(sv) || vstring_literal(sv)); }

void tie(SV* sv, SV* object) {
  const Value value = object ? value_of(object, 0) : Value::reference(*sv);
  if (!value.is_reference()) fail("A compiled module can tie a variable only to a reference");
  if (sv->kind == Kind::Io) return void(static_cast<Io*>(sv)->tied = value);
  if (sv->kind == Kind::Array && PointerArray::of(*static_cast<Array*>(sv)))
    PointerArray::of(*static_cast<Array*>(sv))->move_back();
  untie_variable(*sv);
  // The tie holds that very scalar. Unlike Perl code, C may tie a container to itself.
  tie_variable(*sv, object ? Value::reference(*object) : value);
  if (object) *tied_object_slot(*sv) = alias(scalar_for(object, "a reference"));
}

void remove_magic(SV& sv, MAGIC** link) {
  MAGIC* magic = std::exchange(*link, (*link)->mg_moremagic);
  const bool has_returned = !has(magic, &MGVTBL::svt_free) || completes([&] { invoke(sv, magic, &MGVTBL::svt_free); });
  discard(magic);
  if (!has_returned) throw Unwinding{};
}

template <class Test>
int remove_where(SV* sv, const Test& is_wanted) {
  if (!sv->has(Referent::Extended)) return 0;
  for (MAGIC** link = &annex_of(*sv).magic; *link;) {
    if (is_wanted(**link)) in_perl([&] { remove_magic(*sv, link); });
    else link = &(*link)->mg_moremagic;
  }
  mg_magical(sv);
  destroy_released();
  return 0;
}

}  // namespace

bool Annex::needs_finalizing() const { return any_has(magic, &MGVTBL::svt_free); }

void Annex::finalize() {
  while (needs_finalizing()) remove_magic(*owner, &magic);
}

XS_API MAGIC** skein_magic_cell(SV* sv) { return list_of(sv); }

XS_API U32 skein_magical(SV* sv) noexcept {
  if (sv->kind == Kind::Hash && sv->has(Referent::Magical)) return SVs_RMG;
  const Annex* annex = annex_if_any(*sv);
  const U32 listed = annex && annex->magic && !is_tie(annex->magic->mg_type) ? SVs_RMG : 0;
  if (!sv->has(Referent::Magical)) return listed;
  if (sv->kind == Kind::Scalar) return listed | (ForeignBuffer::of(*sv) ? 0 : SVs_GMG | SVs_SMG);
  return sv->kind == Kind::Array && PointerArray::of(*static_cast<Array*>(sv)) ? listed : SVs_RMG;
}

XS_API MAGIC* mg_find(SV* sv, int type) {
  MAGIC* magic = may_have_list(sv) ? *list_of(sv) : nullptr;
  while (magic && magic->mg_type != type) magic = magic->mg_moremagic;
  return magic;
}

XS_API MAGIC* mg_findext(SV* sv, int type, const MGVTBL* table) noexcept {
  MAGIC* magic = sv && sv->has(Referent::Extended) ? annex_if_any(*sv)->magic : nullptr;
  while (magic && (magic->mg_type != type || magic->mg_virtual != table)) magic = magic->mg_moremagic;
  return magic;
}

XS_API void mg_magical(SV* sv) {
  const MAGIC* first = sv->has(Referent::Extended) ? annex_of(*sv).magic : nullptr;
  Scalar* scalar = as_scalar(sv);
  if (!scalar) {
    if (sv->kind == Kind::Hash && mg_findext(sv, PERL_MAGIC_uvar, &user_functions)) {
      if (!sv->has(Referent::Magical)) set_magic(*static_cast<Hash*>(sv), make<UserKeys>(*static_cast<Hash*>(sv)));
    } else if (any_has(first, &MGVTBL::svt_set) || any_has(first, &MGVTBL::svt_clear))
      fail("Skein cannot tell a compiled module's magic of changes to anything but a scalar");
    return;
  }
  const bool is_needed = any_has(first, &MGVTBL::svt_get) || any_has(first, &MGVTBL::svt_set);
  if (auto* link = scalar->find_magic<TableMagic>(); link && !is_needed) scalar->detach(*link);
  else if (!link && is_needed) scalar->attach(make<TableMagic>(*scalar));
}

XS_API MAGIC* sv_magicext(SV* sv, SV* object, int type, const MGVTBL* table, const char* name, I32 size) {
  if (is_tie(type)) {
    tie(sv, object);
    return mg_find(sv, type);
  }
  if (type != PERL_MAGIC_ext && type != PERL_MAGIC_uvar && !table)
    fail(std::string("Skein has no magic of type '") + static_cast<char>(type) + "' for compiled modules");
  pin(*sv);
  const bool counts = object && object != sv;
  if (counts) ++object->refs;
  if (name && size == HEf_SVKEY) ++reinterpret_cast<SV*>(const_cast<char*>(name))->refs;
  MAGIC*& first = annex_of(*sv).magic;
  first = new MAGIC{first,
                    const_cast<MGVTBL*>(table),
                    0,
                    static_cast<char>(type),
                    static_cast<U8>(counts ? MGf_REFCOUNTED : 0),
                    size,
                    object,
                    name && size > 0 ? savepvn(name, size) : const_cast<char*>(name)};
  MAGIC* added = first;
  mg_magical(sv);
  return added;
}

XS_API void sv_magic(SV* sv, SV* object, int type, const char* name, I32 size) {
  if (type == PERL_MAGIC_vstring && name)
    return set_value(sv, vstring(to_string(value_of(sv)), {name, static_cast<std::size_t>(size)}));
  if (!mg_find(sv, type))
    sv_magicext(sv, object, type, type == PERL_MAGIC_uvar ? &user_functions : nullptr, name, size);
}

XS_API int sv_unmagic(SV* sv, int type) {
  if (is_tie(type) && sv->kind == Kind::Io) static_cast<Io*>(sv)->tied = {};
  else if (is_tie(type) && tie_slot_of(sv)) untie_variable(*sv);
  return remove_where(sv, [&](const MAGIC& magic) { return magic.mg_type == type; });
}

XS_API int sv_unmagicext(SV* sv, int type, const MGVTBL* table) {
  return remove_where(sv, [&](const MAGIC& magic) { return magic.mg_type == type && magic.mg_virtual == table; });
}

XS_API int mg_free(SV* sv) {
  return remove_where(sv, [](const MAGIC& /*any*/) { return true; });
}

XS_API int skein_clear_magically(SV* sv) {
  if (sv->kind == Kind::Array && tie_slot_of(sv)) av_clear(static_cast<Array*>(sv));
  if (sv->kind == Kind::Hash && tie_slot_of(sv)) hv_clear(static_cast<Hash*>(sv));
  for (MAGIC* magic = sv->has(Referent::Extended) ? annex_of(*sv).magic : nullptr; magic; magic = magic->mg_moremagic)
    if (has(magic, &MGVTBL::svt_clear)) in_perl([&] { invoke(*sv, magic, &MGVTBL::svt_clear); });
  return 0;
}

XS_API int mg_get(SV* sv) {
  if (Scalar* scalar = as_scalar(sv); scalar && !ForeignBuffer::of(*sv)) held(*scalar, SV_GMAGIC);
  return 0;
}

XS_API int mg_set(SV* sv) {
  const Ref<Scalar> scalar = as_scalar(sv);
  const Ref<Magic> magic = scalar ? scalar->magic() : nullptr;
  if (!magic) return 0;
  in_perl([&] {
    if (!magic->keeps_value()) return store_staged(*scalar);
    terminate(magic->own_value());
    magic->set(Value(magic->own_value()));
  });
  return 0;
}

}  // namespace skein::xs
