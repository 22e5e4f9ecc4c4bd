// The IO slot of a glob. The machine only carries handles about; runtime/io makes them do something.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

// All that belongs to one Perl handle, open or closed. Destroying it closes the file.
class Handle : public Object {
 public:
  std::int64_t line_number = 0;  // $.
};

class Io : public Referent {
 public:
  static Ref<Io> make();  // Blessed into IO::File.

  Ref<Handle> handle;  // Null until it is first opened or configured.
  Value tied;          // The object that it is tied to, or undef.

 private:
  Io() : Referent(Kind::Io) {}
};

}  // namespace skein
