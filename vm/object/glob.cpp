#include "vm/object/glob.hpp"

#include "vm/object/array.hpp"
#include "vm/object/code.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/io.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

bool names_package(const Glob& glob) { return glob.name->view().ends_with("::"); }

// A handle hides a class of the same name from method calls. Those that `open my $fh` makes are named with a sigil.
void note_handle_change(const Glob& glob) {
  if (glob.name->view().starts_with('$')) return;
  if (realm().find_stash(*glob.name) || realm().find_stash(glob.full_name())) realm().dependencies.classes_changed();
}

std::string qualified(const Stash* home, const String& name) {
  return (home ? home->name->to_utf8() : "__ANON__") + "::" + name.to_utf8();
}

void warn_if_redefined(const Glob& glob, const Code& replacement) {
  const Ref<Code> old = glob.code();
  if (!old || old.get() == &replacement) return;
  if (old->is_defined()) warn_redefined(*old, &replacement, glob.full_name());
  warn_if_prototypes_differ(*old, replacement.prototype.get(), glob.full_name());
}

}  // namespace

Ref<GlobBody> GlobBody::make() { return Ref<GlobBody>::adopt(new (heap().allocate(sizeof(GlobBody))) GlobBody); }

Glob::Glob(Stash* stash, Ref<String> glob_name, Ref<GlobBody> glob_body)
    : Referent(Kind::Glob), body(std::move(glob_body)), home(stash), name(std::move(glob_name)) {}

Ref<Glob> Glob::make(Stash* home, Ref<String> name) {
  return Ref<Glob>::adopt(new (heap().allocate_referent(Kind::Glob)) Glob(home, std::move(name), GlobBody::make()));
}

// As in perl, a sub that outlives the glob it was named after is anonymous.
Glob::~Glob() {
  Code* own = body->code.get();
  if (!own || has(IsGlobCopy)) return;
  realm().dependencies.classes_changed();
  if (own->package == home && own->name == name) own->name = nullptr;
}

Value Glob::copy() const {
  auto duplicate = Ref<Glob>::adopt(new (heap().allocate_referent(Kind::Glob)) Glob(home, name, body));
  duplicate->set(IsGlobCopy);
  return Value::owning(Tag::Glob, std::move(duplicate));
}

Array& Glob::array() {
  if (!body->array) {
    body->array = Array::make();
    containers_changed();
  }
  return *body->array;
}

Hash& Glob::hash() {
  if (body->hash) return *body->hash;
  if (!names_package(*this) || !home) return *(body->hash = Hash::make());
  std::string package = home == realm().main_stash ? name->to_utf8() : full_name();
  package.resize(package.size() - 2);
  return *(body->hash = realm().adopt_stash(String::from_utf8(package)));
}

Io& Glob::io() {
  if (body->io) return *body->io;
  note_handle_change(*this);
  return *(body->io = Io::make());
}

Code* Glob::code() const { return body->code.get(); }

void Glob::set_code(Ref<Code> code) {
  body->code = std::move(code);
  note_sub_change(*this);
  if (name->view().starts_with('(') && name->view().ends_with("{}"))
    for (Stash* package : std::vector(realm().side_tables->stashes)) package->update_objects();
}

void Glob::containers_changed() {
  if (name->view() == "ISA" || (body->array && body->array->has(Watched))) {
    if (body->array && home) watch_parents(*body->array, *home);
    realm().dependencies.classes_changed();
  }
  if (name->view().ends_with(':') || (body->hash && body->hash->has(IsStash))) packages_changed();
}

void Glob::set_body(Ref<GlobBody> new_body) {
  if (body->code || new_body->code) note_sub_change(*this);
  if (body->io || new_body->io) note_handle_change(*this);
  if (this == realm().topic.get()) {  // Running frames point into its body.
    box(new_body->scalar);
    body->scalar = new_body->scalar;
    body->array = new_body->array;
    body->hash = new_body->hash;
    body->code = new_body->code;
    body->io = new_body->io;
    return;
  }
  body = std::move(new_body);
  containers_changed();
}

void Glob::assign(const Value& value) {
  const auto mark = [this](unsigned slots) {
    if (current_site().package != home) imported |= slots;
  };
  const auto become = [&](const Glob& other) {
    mark(ImportedScalar | ImportedArray | ImportedHash | ImportedCode);
    if (other.body == body) return;
    other.body->mark_shared();
    if (body->origin_name == name && body->origin_home == home) body->origin_name = nullptr;
    if (!other.body->origin_name) {
      other.body->origin_name = other.name;
      other.body->origin_home = other.home;
    }
    set_body(other.body);
  };
  switch (value.tag()) {
    case Tag::Undef: return warn(Warning::Misc, "Undefined value assigned to typeglob");
    case Tag::Glob:
    case Tag::GlobRef: return become(value.as<Glob>());
    case Tag::ScalarRef:
      if (value.as<Scalar>().value.is(Tag::Glob)) return become(value.as<Scalar>().value.as<Glob>());
      body->scalar = alias(value.as<Scalar>());
      return mark(ImportedScalar);
    case Tag::ArrayRef:
      containers_changed();  // Another glob may know the old array as its @ISA.
      body->array = value.as<Array>();
      containers_changed();
      if (body->array->has(Watched)) parents_changed(value.as<Array>());
      return mark(ImportedArray);
    case Tag::HashRef:
      body->hash = value.as<Hash>();
      containers_changed();
      return mark(ImportedHash);
    case Tag::CodeRef:
      if (value.referent().has(IsFormat)) {
        body->format = value.as<Code>();
        return;
      }
      warn_if_redefined(*this, value.as<Code>());
      set_code(value.as<Code>());
      return mark(ImportedCode);
    case Tag::IoRef: body->io = value.as<Io>(); return note_handle_change(*this);
    default: {
      const std::string target = to_utf8(value);
      return become(realm().glob(std::string_view(target).substr(target.starts_with('*')), current_site().package));
    }
  }
}

std::string Glob::full_name() const { return qualified(home, *name); }

std::string Glob::effective_name() const {
  return body->origin_name ? qualified(body->origin_home, *body->origin_name) : full_name();
}

Ref<Io> Io::make() {
  Stash& package = realm().stash("IO::File");
  auto io = Ref<Io>::adopt(new (heap().allocate_referent(Kind::Io)) Io);
  io->blessed_into = &package;
  ++package.refs;
  return io;
}

}  // namespace skein
