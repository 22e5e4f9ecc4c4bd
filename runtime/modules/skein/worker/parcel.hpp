// A deep copy of a value that belongs to no heap, and so can go from one runtime to another.
// It keeps sharing, cycles, weak references and the names of classes. Neither direction recurses.
#pragma once

#include <variant>
#include <vector>

#include "vm/matching/matching.hpp"
#include "vm/object/code.hpp"

namespace skein::worker {

class Parcel {
 public:
  // A sub travels as the value that `describer` gives for it, and so does each class, for its name. With no describer,
  // a sub fails as a handle does.
  static Parcel pack(const Value& value, Code* describer = nullptr);
  // Each sub is left undefined, and is added to `subs` with its description, for the caller to define.
  Value unpack(List& subs) const;

 private:
  friend class Packer;
  friend class Unpacker;

  struct Chars {
    std::string bytes;
    Encoding encoding;
  };
  struct Both {
    Chars string;
    std::string literal;  // Of a v-string.
    std::variant<std::monostate, std::int64_t, std::uint64_t, double> number;
  };
  struct Pattern {
    Chars source;
    PatternFlags flags;
  };
  struct Pointer {
    std::size_t cell;
    bool is_box;  // The slot is that scalar, rather than a reference to it.
  };
  struct Missing {};
  using Slot =
      std::variant<std::monostate, Missing, bool, std::int64_t, std::uint64_t, double, Chars, Both, Pattern, Pointer>;

  struct Cell {
    Kind kind;
    bool is_weak = false;
    std::string class_name{};
    std::vector<Slot> slots{};  // A hash's are a key, its value, and so on.
  };

  Slot root_;
  std::vector<Cell> cells_;
};

}  // namespace skein::worker
