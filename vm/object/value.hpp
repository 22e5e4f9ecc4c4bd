// A Value is what a Perl scalar holds: a tag, and a number or a counted pointer, in 16 bytes.
//
// Registers, array elements and hash values are *slots*: they hold a Value inline. When a slot needs an identity (it
// is referenced, captured, aliased, tied, read-only...) it is *boxed*: its value moves into a Scalar and the slot is
// left with the tag Box. So a slot is read through `load` or `peek`, and written through `assign` (scalar.hpp).
// A *plain* value is one that is not a Box, Magic, Absent or an argument place; all that natives see is plain.
//
// This folder is Perl's data. After this file read scalar.hpp, then containers.hpp and convert.hpp (what natives call),
// then glob.hpp, code.hpp and stash.hpp (names), and realm.hpp.
#pragma once

#include <bit>
#include <concepts>
#include <span>

#include "vm/text/string.hpp"

namespace skein {

class Array;
class Class;
class Code;
class Glob;
class Hash;
class Io;
class Scalar;
class Stash;
struct Dual;

enum class Tag : std::uint8_t {
  Undef,
  Absent,  // An element that does not exist.
  Bool,
  Int,
  UInt,  // Only for numbers above the largest Int.
  Num,
  Place,         // An argument that is a variable of the caller: points to its slot. See vm/exec/arguments.hpp.
  ElementPlace,  // An argument that is an element: points to two slots, its container and its key.
  // The rest are counted.
  Str,
  NumericStr,  // A string that has been used as a number, which the bitwise operators can tell.
  Dual,
  Glob,
  Regex,   // What a qr// reference points to.
  Object,  // A C++ object that Perl code holds but cannot look into.
  Magic,   // Only inside a Scalar, whose reads and writes it intercepts.
  Box,
  Spread,  // An argument that stands for all the elements of an array.
  ScalarRef,
  ArrayRef,
  HashRef,
  CodeRef,
  GlobRef,
  IoRef,
  ObjectRef,  // To a ClassObject.
};

// Whatever a reference can point to. Its Kind says which class it is.
class Referent : public Counted {
 public:
  enum Flag : std::uint32_t {
    ReadOnly = 1 << 0,        // For a hash: its set of keys is locked.
    Magical = 1 << 1,         // Tied, or a special variable.
    Watched = 1 << 2,         // @ISA or a stash: a change invalidates method caches.
    OverloadsDeref = 1 << 3,  // Blessed into a class that overloads @{}, %{} or the like.
    HasWeakRefs = 1 << 4,     // SideTables::watchers lists them.
    Destroyed = 1 << 5,       // DESTROY has been queued or run.
    Weak = 1 << 6,            // A scalar whose reference is not counted.
    HasPos = 1 << 7,          // A scalar whose pos() is defined.
    MatchedEmpty = 1 << 8,    // With HasPos: the match that set it had no length.
    IsStash = 1 << 9,         // A hash that is a Stash.
    IsLvalue = 1 << 10,       // A scalar whose reference type is LVALUE.
    IsFormat = 1 << 11,       // Code that is a format.
    IsGlobCopy = 1 << 12,     // A glob that is a scalar's value rather than a stash entry.
    Pinned = 1 << 13,         // A scalar whose address Perl or C may remember, so that its slot must keep this box.
    GrewInEach = 1 << 14,     // A hash that has had keys added while `each` was under way.
    Extended = 1 << 15,       // SideTables::extensions has what C code keeps with it.
    LentSlots = 1 << 16,      // A hash into whose block C code may point.
    StandsIn = 1 << 17,       // A scalar that holds an element which C code gave as a bare array, hash, sub or glob.
  };
  using Counted::Counted;

  bool has(unsigned any_of) const { return flags & any_of; }
  void set(Flag flag) { flags |= flag; }
  void unset(unsigned all_of) { flags &= ~all_of; }

  Stash* blessed_into = nullptr;  // Null unless it is an object, which holds a count on its class.
};

class Value {
 public:
  Value() = default;  // undef
  [[gnu::always_inline]] Value(const Value& other) : bits_(other.bits_), tag_(other.tag_) {
    if (is_counted()) ++counted()->refs;
  }
  [[gnu::always_inline]] Value(Value&& other) noexcept : bits_(other.bits_), tag_(other.tag_) {
    other.tag_ = Tag::Undef;
  }
  [[gnu::always_inline]] ~Value() {
    if (is_counted()) release(counted());
  }
  // Replaces this Value, whatever it is. To write a slot that may be boxed, use `assign`.
  [[gnu::always_inline]] Value& operator=(Value other) noexcept {
    swap(other);
    return *this;
  }
  [[gnu::always_inline]] void swap(Value& other) noexcept {
    const std::uint64_t bits = bits_;
    const Tag tag = tag_;
    bits_ = other.bits_;
    tag_ = other.tag_;
    other.bits_ = bits;
    other.tag_ = tag;
  }

  template <std::integral T>
  [[gnu::always_inline]] Value(T number) : bits_(static_cast<std::uint64_t>(number)), tag_(Tag::Int) {
    if constexpr (std::is_same_v<T, bool>) tag_ = Tag::Bool;
    if constexpr (std::is_unsigned_v<T> && sizeof(T) == 8) tag_ = (bits_ >> 63) ? Tag::UInt : Tag::Int;
  }
  [[gnu::always_inline]] Value(double number) : bits_(std::bit_cast<std::uint64_t>(number)), tag_(Tag::Num) {}
  Value(Ref<String> string) : Value(Tag::Str, string.leak_counted()) {}  // Not null.
  Value(std::string_view bytes) : Value(String::make(bytes)) {}
  Value(const std::string& bytes) : Value(String::make(bytes)) {}
  Value(const char* bytes) : Value(String::make(bytes)) {}
  Value(TextView text) : Value(String::make(text)) {}

  static Value absent() { return {Tag::Absent, nullptr}; }
  static Value place(Tag tag, Value* slot) { return {tag, slot}; }
  static Value reference(Referent& target) {
    constexpr int offset = static_cast<int>(Tag::ScalarRef) - static_cast<int>(Kind::Scalar);
    return sharing(static_cast<Tag>(static_cast<int>(target.kind) + offset), target);
  }
  static Value object(Ref<Object> object) { return owning(Tag::Object, std::move(object)); }
  static Value sharing(Tag tag, Counted& cell) {
    ++cell.refs;
    return {tag, &cell};
  }
  template <class T>
  static Value owning(Tag tag, Ref<T> cell) {
    return {tag, cell.leak_counted()};
  }

  Tag tag() const { return tag_; }
  bool is(Tag tag) const { return tag_ == tag; }
  bool is_defined() const { return tag_ > Tag::Absent; }
  bool is_int() const { return tag_ == Tag::Int; }
  bool is_num() const { return tag_ == Tag::Num; }
  bool is_number() const { return tag_ >= Tag::Int && tag_ <= Tag::Num; }
  bool is_string() const { return tag_ == Tag::Str || tag_ == Tag::NumericStr; }
  bool is_reference() const { return tag_ >= Tag::ScalarRef; }
  bool is_box() const { return tag_ == Tag::Box; }
  bool is_counted() const { return tag_ >= Tag::Str; }

  // Unchecked: the tag must fit.
  std::int64_t as_int() const { return static_cast<std::int64_t>(bits_); }  // Int or Bool.
  std::uint64_t as_uint() const { return bits_; }
  double as_num() const { return std::bit_cast<double>(bits_); }
  Value* as_place() const { return std::bit_cast<Value*>(bits_); }
  Counted* counted() const { return std::bit_cast<Counted*>(bits_); }
  String& as_string() const { return static_cast<String&>(*counted()); }
  Referent& referent() const { return static_cast<Referent&>(*counted()); }
  template <class T>
  T& as() const {
    return static_cast<T&>(*counted());
  }
  // The C++ object of that type that this Value holds, or null.
  template <class T>
  T* object_if() const {
    return tag_ == Tag::Object ? dynamic_cast<T*>(&as<Object>()) : nullptr;
  }
  // The class that a reference's target is blessed into, or null.
  Stash* blessed() const { return is_reference() ? referent().blessed_into : nullptr; }

  // For fast paths that know the old contents need no release.
  [[gnu::always_inline]] void overwrite(Value&& other) {
    bits_ = other.bits_;
    tag_ = other.tag_;
    other.tag_ = Tag::Undef;
  }
  [[gnu::always_inline]] void clear() {
    const Tag old = std::exchange(tag_, Tag::Undef);
    if (old >= Tag::Str) release(counted());
  }
  void mark_used_as_number() const { tag_ = Tag::NumericStr; }
  // Moves a string out, so that its new owner can change it in place.
  Ref<String> take_string() {
    tag_ = Tag::Undef;
    return Ref<String>::adopt(&as_string());
  }

 private:
  Value(Tag tag, void* pointer) : bits_(std::bit_cast<std::uint64_t>(pointer)), tag_(tag) {}

  std::uint64_t bits_ = 0;
  mutable Tag tag_ = Tag::Undef;
};
static_assert(sizeof(Value) == 16);

using Values = std::span<Value>;

// A string and a number in one scalar, like $!; or a v-string, which also remembers how it was written.
struct Dual : Object {
  Ref<String> string;
  Value number;         // Undef in a v-string.
  Ref<String> literal;  // Null unless it is a v-string.
};
Value dualvar(Value number, Ref<String> string);
Value vstring(Ref<String> characters, std::string_view literal);

}  // namespace skein
