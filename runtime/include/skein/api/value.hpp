// A Perl scalar value, as a host holds it.
//
// Numbers and strings are plain C++ data: they belong to no runtime, and can outlive any. A reference owns what it
// points to. Using one takes its runtime's lock, and throws Error once that runtime has ended.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <typeindex>
#include <variant>
#include <vector>

namespace skein::api {

class Array;
class Hash;
class List;
class Scalar;
class Value;

// How a C++ type becomes a Value and comes back. conversions.hpp has the standard types; a host may add its own, with
// `static Value to_value(const T&)` and `static T from_value(const Value&)`.
template <class T>
struct Convert;

template <class T>
concept ConvertsToValue = requires(const T& from) { Convert<T>::to_value(from); };

namespace detail {

class Access;
class Core;
class Held;
struct Literal;

struct Characters {
  std::string utf8;
};

// A C++ object on its way into Perl.
struct Foreign {
  std::shared_ptr<void> object;
  std::type_index type;
};

}  // namespace detail

class Value {
 public:
  // From Scalar to Glob it is a reference to one of those. `Other` is a glob itself, or a reference to an IO.
  enum class Type : std::uint8_t { Undef, Boolean, Integer, Number, String, Scalar, Array, Hash, Code, Glob, Other };

  Value() = default;
  Value(std::nullptr_t) {}
  template <std::integral T>
  Value(T number) {
    if constexpr (std::same_as<T, bool>) data_ = number;
    else if constexpr (std::is_signed_v<T>) data_ = std::int64_t{number};
    else data_ = std::uint64_t{number};
  }
  template <std::floating_point T>
  Value(T number) : data_(static_cast<double>(number)) {}
  // Strings of bytes.
  Value(std::string bytes) : data_(std::move(bytes)) {}
  Value(std::string_view bytes) : data_(std::string(bytes)) {}
  Value(const char* bytes) : Value(bytes ? Value(std::string(bytes)) : Value()) {}
  template <ConvertsToValue T>
  Value(const T& from) : Value(Convert<T>::to_value(from)) {}

  static Value text(std::string utf8);  // A string of characters. Throws if it is not valid UTF-8.
  // Each becomes a reference to a new array or hash whenever it is handed to Perl.
  static Value array_of(List elements);
  static Value hash_of(List keys_and_values);
  static Value object(detail::Foreign object);

  Type type() const;
  bool is_defined() const { return data_.index() != 0; }
  bool is_reference() const;
  bool is_true() const;
  bool looks_like_number() const;

  // By Perl's rules, overloading included. Throws if the value does not fit the type.
  template <class T>
  T as() const {
    return Convert<T>::from_value(*this);
  }
  std::int64_t to_integer() const;
  std::uint64_t to_unsigned() const;
  double to_number() const;
  std::string to_string() const;  // As `print` writes it: a byte to a character, or UTF-8 if one is above 255.
  std::string to_utf8() const;
  List elements() const;  // Of the array that it refers to.
  List pairs() const;     // Of the hash: a key, its value, and so on.
  std::shared_ptr<void> to_object(std::type_index type) const;

  // What it refers to. They throw if it is no such reference.
  Scalar scalar() const;
  Array array() const;
  Hash hash() const;

  std::string class_name() const;  // Empty unless it is an object.
  bool isa(std::string_view class_name) const;
  const Value& bless(std::string_view class_name) const;

  // In scalar context; Runtime has the other forms.
  Value call() const;
  Value call(const List& arguments) const;
  Value call_method(std::string_view name) const;
  Value call_method(std::string_view name, const List& arguments) const;

 private:
  friend class detail::Access;

  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, detail::Characters,
               std::shared_ptr<const detail::Literal>, detail::Foreign, std::shared_ptr<const detail::Held>>
      data_;
};

// Arguments or results. Unlike a std::vector, which stands for a reference to an array, Perl sees it flattened.
class List : public std::vector<Value> {
 public:
  List() = default;
  // Not an initializer_list, which g++ 12 refuses in the operand of co_await.
  template <class... Items>
    requires(sizeof...(Items) > 0 && (!std::same_as<std::remove_cvref_t<Items>, List> && ...) &&
             (std::constructible_from<Value, Items> && ...))
  List(Items&&... items) {
    reserve(sizeof...(items));
    (emplace_back(std::forward<Items>(items)), ...);
  }
};

}  // namespace skein::api
