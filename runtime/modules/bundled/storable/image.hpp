// Storable's image format, and the two directions through it.
//
// An image is a header and one item. An item is a type byte and what that type needs, often more items. Every item
// but a back reference takes the next *tag*, counting from zero, by which later items can refer to it.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/object/value.hpp"
#include "vm/release/release.hpp"

namespace skein::storable {

constexpr int major_version = 2, written_minor_version = 11;
// The newest that is read. The next is the one that has booleans, though an image with them claims no more.
inline int minor_version() { return written_minor_version + is_in_force(Change::BooleansSerialized); }
constexpr std::string_view file_magic = "pst0";

enum class Item : std::uint8_t {
  BackReference,
  LongString,
  Array,
  Hash,
  Reference,
  Undef,
  Integer,
  Double,
  Byte,
  NetworkInteger,
  String,
  TiedArray,
  TiedHash,
  TiedScalar,
  TheUndef,  // What \undef points to; in an array, an element that does not exist.
  TheTrue,
  TheFalse,
  Blessed,
  BlessedAgain,  // Into a class that has been named, by its number.
  Hooked,
  OverloadedReference,
  TiedHashElement,
  TiedArrayElement,
  Utf8String,
  LongUtf8String,
  FlaggedHash,
  Code,
  WeakReference,
  WeakOverloadedReference,
  VString,
  LongVString,
  TheUndefElement,
  Regex,
  Huge,  // Another type, with a length of 64 bits.
  True,
  False,
};

constexpr int byte_bias = 128;               // Added to a Byte.
constexpr std::uint8_t long_class = 0x80;    // In place of a class's length or number: four bytes follow.
constexpr std::uint8_t restricted_hash = 1;  // The flags of a FlaggedHash.

namespace key_flag {
constexpr std::uint8_t utf8 = 1, was_utf8 = 2, locked = 4, is_item = 8, placeholder = 16;
}
namespace regex_flag {
constexpr std::uint8_t long_source = 1;
constexpr std::uint8_t utf8 = 2;  // Only within dclone: perl does not know it.
}  // namespace regex_flag
namespace hook_flag {
constexpr std::uint8_t scalar = 0, array = 1, hash = 2, tied = 3, type_mask = 3;
constexpr std::uint8_t long_class = 4, long_text = 8, long_list = 16, class_number = 32, item_follows = 64,
                       has_list = 128;
constexpr std::uint8_t tied_scalar = 4, tied_array = 5, tied_hash = 6;  // In a byte of their own, after `tied`.
}  // namespace hook_flag

// What thawing may do: the bits of $Storable::flags.
constexpr std::int64_t may_bless = 2, may_tie = 4;

enum class Order : std::uint8_t { Native, Network };
enum class Medium : std::uint8_t { String, File, Clone };

// The value of $Storable::name.
Value setting(std::string_view name);
// How a native image describes this machine: its byte order, and then the sizes of int, long, a pointer and double.
std::string_view native_byte_order();
constexpr std::uint8_t native_sizes[] = {sizeof(int), sizeof(long), sizeof(void*), sizeof(double)};

Ref<String> freeze(Referent& root, Order order, Medium medium);

class Input;
// A reference to the root, or undef if the image is cut short. The header has been read.
Value thaw(Input& input, std::int64_t permissions);

}  // namespace skein::storable
