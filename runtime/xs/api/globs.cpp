// Globs, packages, and finding methods.
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/recent_keys.hpp"
#include "runtime/xs/values.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/dereference.hpp"
#include "vm/semantics/methods.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

constexpr U32 adding = GV_ADD | GV_ADDMULTI | GV_ADDWARN | GV_NOINIT;

Stash* as_package(HV* hash) { return hash && hash->has(Referent::IsStash) ? static_cast<Stash*>(hash) : nullptr; }

GV* named_glob(const std::string& name, U32 flags, int type) {
  Stash* package = current_site().package;
  if (!(flags & adding)) return machine().find_glob(name, package);
  return gv_add_by_type(&machine().glob(name, package), type);
}

HV* named_package(const std::string& name, U32 flags) {
  return flags & adding ? &machine().stash(name) : machine().find_stash(name);
}

// A method may have been imported, and so be named after another glob.
GV* glob_holding(Code* method, Stash* start, String& name) {
  if (!method) return nullptr;
  const auto holder_in = [&](Stash* package) {
    Glob* glob = package ? package->find_glob(name) : nullptr;
    return glob && glob->code() == method ? glob : nullptr;
  };
  if (start)
    for (const Ancestor& ancestor : start->lineage())
      if (Glob* glob = holder_in(ancestor.package)) return glob;
  if (Glob* glob = holder_in(&machine().stash("UNIVERSAL"))) return glob;
  const Ref<Glob> own = Glob::make(method->package, Ref<String>(name));
  own->body->code = method;
  mortal(new_scalar(Value::reference(*own)));
  return own.get();
}

struct GeneratedGlobs : Object {
  std::uint64_t count = 0;
};

}  // namespace

XS_API GV* gv_fetchpvn_flags(const char* name, STRLEN size, I32 flags, int type) {
  return named_glob(name_from(name, size, flags), flags, type);
}
XS_API GV* gv_fetchpv(const char* name, I32 flags, int type) {
  return gv_fetchpvn_flags(name, std::strlen(name), flags, type);
}
XS_API GV* gv_fetchsv(SV* name, I32 flags, int type) { return named_glob(symbol_name(value_of(name)), flags, type); }

XS_API GV* gv_fetchfile(const char* path) {
  Glob& glob = machine().main_stash->glob(*String::make(std::string("_<") + path));
  if (!peek(glob.body->scalar).is_defined()) glob.scalar().set(path);
  return &glob;
}

XS_API GV* gv_add_by_type(GV* gv, int type) {
  if (type == SVt_PVAV) glob_of(gv).array();
  if (type == SVt_PVHV) glob_of(gv).hash();
  if (type == SVt_PVIO) glob_of(gv).io();
  return gv;
}

XS_API SV* get_sv(const char* name, I32 flags) {
  GV* gv = gv_fetchpv(name, flags, SVt_PV);
  return gv ? *skein_glob_cell(gv, SVt_PV) : nullptr;
}

XS_API AV* get_av(const char* name, I32 flags) {
  GV* gv = gv_fetchpv(name, flags, SVt_PVAV);
  return gv ? glob_of(gv).body->array.get() : nullptr;
}

XS_API HV* get_hv(const char* name, I32 flags) {
  GV* gv = gv_fetchpv(name, flags, SVt_PVHV);
  return gv ? glob_of(gv).body->hash.get() : nullptr;
}

XS_API CV* get_cvn_flags(const char* name, STRLEN size, I32 flags) {
  GV* gv = gv_fetchpvn_flags(name, size, flags, SVt_PVCV);
  if (gv && flags & adding) return declared_code(glob_of(gv).copy()).get();
  return gv ? glob_of(gv).code() : nullptr;
}

XS_API void gv_init_pvn(GV* gv, HV* package, const char* name, STRLEN size, U32 flags) {
  if (!glob_if_any(gv))
    set_value(gv, Glob::make(as_package(package), String::make({name, size}, encoding_for(flags)))->copy());
}

XS_API GV* newGVgen(const char* package) {
  return &machine().stash(package).glob("_GEN_" + std::to_string(machine().state<GeneratedGlobs>().count++));
}

XS_API SV** skein_glob_cell(GV* gv, int type) {
  GlobBody& body = *glob_of(gv).body;
  switch (type) {
    case SVt_PVAV: return reinterpret_cast<SV**>(&body.array);
    case SVt_PVHV: return reinterpret_cast<SV**>(&body.hash);
    case SVt_PVCV: return reinterpret_cast<SV**>(&body.code);
    case SVt_PVIO: return reinterpret_cast<SV**>(&body.io);
    case SVt_PVFM: return reinterpret_cast<SV**>(&body.format);
    default: return cell_of(body.scalar);
  }
}

// It takes over a count, and leaves that on the old sub to the caller.
XS_API void skein_set_glob_code(GV* gv, CV* code) {
  if (Code* old = glob_of(gv).code()) ++old->refs;
  glob_of(gv).set_code(Ref<Code>::adopt(code));
}

XS_API IO* skein_glob_io(GV* gv) { return glob_if_any(gv) ? glob_of(gv).body->io.get() : nullptr; }
XS_API HEK* skein_glob_name(GV* gv) { return as_key(*glob_of(gv).name); }
XS_API HV* skein_glob_package(GV* gv) { return glob_of(gv).home; }
XS_API void skein_mark_imported(GV* gv, int slots) { glob_of(gv).imported |= slots; }

XS_API GV* skein_effective_glob(GV* gv) {
  const GlobBody& body = *glob_of(gv).body;
  Glob* origin = body.origin_name && body.origin_home ? body.origin_home->find_glob(*body.origin_name) : nullptr;
  return origin ? origin : gv;
}

XS_API void gv_fullname4(SV* sv, GV* gv, const char* prefix, bool keeps_main) {
  const Glob& glob = glob_of(gv);
  const bool is_short = !keeps_main && glob.home == machine().main_stash;
  set_value(sv, String::from_utf8((prefix ? prefix : "") + (is_short ? glob.name->to_utf8() : glob.full_name())));
}

XS_API HV* gv_stashpvn(const char* name, U32 size, I32 flags) {
  Stash* known = machine().find_stash(*recent_key(name, static_cast<I32>(flags & SVf_UTF8 ? -size : size)));
  return known ? known : named_package(name_from(name, size, flags), flags);
}
XS_API HV* gv_stashpv(const char* name, I32 flags) { return gv_stashpvn(name, std::strlen(name), flags); }

XS_API HV* gv_stashsv(SV* name, I32 flags) {
  const Value value = value_of(name);
  Stash* known = value.is_string() ? machine().find_stash(value.as_string()) : nullptr;
  return known ? known : named_package(in_perl([&] { return to_utf8(value); }), flags);
}

XS_API HEK* skein_package_name(HV* hash) noexcept {
  return as_package(hash) ? as_key(*as_package(hash)->name) : nullptr;
}

XS_API GV* gv_fetchmeth_pvn(HV* package, const char* name, STRLEN size, I32 /*level*/, U32 flags) {
  const Ref<String> method = String::make({name, size}, encoding_for(flags));
  Stash& start = as_package(package) ? *as_package(package) : machine().stash("UNIVERSAL");
  return glob_holding(flags & GV_SUPER ? start.find_super_method(*method) : start.find_method(*method), &start,
                      *method);
}

XS_API GV* gv_fetchmethod_pvn_flags(HV* package, const char* name, STRLEN size, U32 flags) {
  const MethodQuery query(as_package(package), *String::make({name, size}, encoding_for(flags)));
  if (Code* found = query.find(*query.method)) return glob_holding(found, query.package, *query.method);
  const Ref<String> loader = String::make("AUTOLOAD");
  const std::string class_name = query.package ? query.package->name->to_utf8() : query.qualifier;
  if (Code* found = flags & GV_AUTOLOAD ? autoload(query.find(*loader), class_name, *query.method) : nullptr)
    return glob_holding(found, query.package, *loader);
  if (flags & GV_CROAK)
    fail("Can't locate object method \"" + query.method->to_utf8() + "\" via package \"" + class_name + "\"");
  return nullptr;
}

XS_API GV* gv_fetchmethod_sv_flags(HV* package, SV* name, U32 flags) {
  const Ref<String> text = to_string(value_of(name));
  return gv_fetchmethod_pvn_flags(package, text->data(), text->size(), flags | (text->is_utf8() ? SVf_UTF8 : 0));
}

XS_API AV* mro_get_linear_isa(HV* package) {
  if (!as_package(package)) fail("Can't linearize anonymous symbol table");
  AV* names = static_cast<AV*>(mortal(newAV()));
  for (const Ref<String>& name : as_package(package)->linear_isa()) names->push(name);
  return names;
}

XS_API void mro_method_changed_in(HV* package) {
  if (as_package(package)) ++as_package(package)->revision;
  machine().dependencies.classes_changed();
}

XS_API U32* skein_generation_cell() noexcept {
  return &(instance().scratch.generation = machine().dependencies.generation());
}

XS_API const U32* skein_generations(HV* package) noexcept {
  std::array<U32, 2>& counts = instance().generations;
  counts = {machine().dependencies.generation(), as_package(package) ? as_package(package)->revision : 0};
  return counts.data();
}

}  // namespace skein::xs
