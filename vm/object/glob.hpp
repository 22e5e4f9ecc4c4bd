// A glob is a name in a package, and the variables that go by that name.
#pragma once

#include "vm/object/scalar.hpp"

namespace skein {

// The variables. `*a = *b` makes two globs share one body; `local *a` gives one a new body for a while.
struct GlobBody : Counted {
  static Ref<GlobBody> make();

  bool is_shared() const { return flags; }  // Whether it has ever belonged to globs of different names.
  void mark_shared() { flags = 1; }

  Value scalar;  // A slot, like a register: boxed on demand.
  Ref<Array> array;
  Ref<Hash> hash;
  Ref<Code> code;
  Ref<Io> io;
  Ref<Code> format;
  // Once it is shared, the name of the glob that it came from, which is how they all print. Else null.
  Ref<String> origin_name;
  Stash* origin_home = nullptr;

 private:
  GlobBody() : Counted(Kind::GlobBody) {}
};

class Glob : public Referent {
 public:
  // A glob that is in no stash yet. `home` is only part of its name.
  static Ref<Glob> make(Stash* home, Ref<String> name);
  ~Glob();
  // What `my $x = *foo` stores: a glob of the same name that keeps today's body.
  Value copy() const;

  Scalar& scalar() { return box(body->scalar); }
  // These create the variable if there is none.
  Array& array();
  Hash& hash();
  Io& io();
  Code* code() const;  // Null if there is none.
  void set_code(Ref<Code> code);

  // Perl's `*glob = value`: a reference fills one slot; a glob or a name makes this an alias.
  void assign(const Value& value);
  void set_body(Ref<GlobBody> new_body);
  // Call it after replacing the body's array or hash, which may be an @ISA or a package.
  void containers_changed();
  std::string full_name() const;       // "main::foo", in UTF-8.
  std::string effective_name() const;  // The same, but after `*foo = *bar` it is "main::bar".

  // What has been assigned from another package: `use strict 'vars'` accepts it, and it can override a builtin.
  enum Imported : std::uint8_t { ImportedScalar = 1, ImportedArray = 2, ImportedHash = 4, ImportedCode = 8 };

  Ref<GlobBody> body;  // Never null.
  Stash* home;
  Ref<String> name;
  std::uint8_t imported = 0;
  bool is_scalar_named = false;  // Code has mentioned its scalar, which to B means that there is one.

 private:
  Glob(Stash* stash, Ref<String> glob_name, Ref<GlobBody> glob_body);
};

}  // namespace skein
