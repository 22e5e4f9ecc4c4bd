// The standard C++ types as Perl values. Each specialisation of Convert has one direction or both.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <unordered_map>

#include "containers.hpp"
#include "error.hpp"

namespace skein::api {

template <>
struct Convert<Value> {
  static Value from_value(const Value& value) { return value; }
};

template <>
struct Convert<bool> {
  static bool from_value(const Value& value) { return value.is_true(); }
};

template <std::integral T>
struct Convert<T> {
  static T from_value(const Value& value) {
    using Limits = std::numeric_limits<T>;
    const Value number = value.is_reference() ? Value(value.to_string()) : value;  // An overload is called once.
    const double rough = number.to_number();
    if (rough < 0 && rough >= -0x1p63 && number.to_integer() >= std::int64_t{Limits::min()})
      return static_cast<T>(number.to_integer());
    if (rough >= 0 && rough <= 0x1p64 && number.to_unsigned() <= std::uint64_t{Limits::max()})
      return static_cast<T>(number.to_unsigned());
    throw Error(number.to_utf8() + " is out of range for the C++ integer type");
  }
};

template <std::floating_point T>
struct Convert<T> {
  static T from_value(const Value& value) { return static_cast<T>(value.to_number()); }
};

template <>
struct Convert<std::string> {
  static std::string from_value(const Value& value) { return value.to_string(); }
};

template <>
struct Convert<std::u8string> {
  static Value to_value(const std::u8string& text) { return Value::text({text.begin(), text.end()}); }
  static std::u8string from_value(const Value& value) {
    const std::string text = value.to_utf8();
    return {text.begin(), text.end()};
  }
};

template <std::derived_from<Variable> T>
struct Convert<T> {
  static Value to_value(const T& variable) { return variable.reference(); }
  static T from_value(const Value& value) {
    if constexpr (std::same_as<T, Scalar>) return value.scalar();
    else if constexpr (std::same_as<T, Array>) return value.array();
    else return value.hash();
  }
};

template <class T>
struct Convert<std::optional<T>> {
  static Value to_value(const std::optional<T>& maybe) { return maybe ? Value(*maybe) : Value(); }
  static std::optional<T> from_value(const Value& value) {
    if (!value.is_defined()) return std::nullopt;
    return value.as<T>();
  }
};

template <class T>
struct Convert<std::vector<T>> {
  static Value to_value(const std::vector<T>& items) {
    List elements;
    elements.assign(items.begin(), items.end());
    return Value::array_of(std::move(elements));
  }
  static std::vector<T> from_value(const Value& value) {
    std::vector<T> items;
    for (const Value& element : value.elements()) items.push_back(element.as<T>());
    return items;
  }
};

namespace detail {

template <class Map>
struct ConvertMap {
  static Value to_value(const Map& map) {
    List pairs;
    for (const auto& [key, value] : map) {
      pairs.emplace_back(key);
      pairs.emplace_back(value);
    }
    return Value::hash_of(std::move(pairs));
  }
  static Map from_value(const Value& value) {
    const List pairs = value.pairs();
    Map map;
    for (std::size_t at = 0; at < pairs.size(); at += 2)
      map.insert_or_assign(pairs[at].as<typename Map::key_type>(), pairs[at + 1].as<typename Map::mapped_type>());
    return map;
  }
};

}  // namespace detail

template <class... Parts>
struct Convert<std::map<Parts...>> : detail::ConvertMap<std::map<Parts...>> {};
template <class... Parts>
struct Convert<std::unordered_map<Parts...>> : detail::ConvertMap<std::unordered_map<Parts...>> {};

// An object of the class that Runtime::define_class has named for T. Perl shares in owning it.
template <class T>
struct Convert<std::shared_ptr<T>> {
  static Value to_value(const std::shared_ptr<T>& object) {
    return object ? Value::object({object, typeid(T)}) : Value();
  }
  static std::shared_ptr<T> from_value(const Value& value) {
    return std::static_pointer_cast<T>(value.to_object(typeid(T)));
  }
};

}  // namespace skein::api
