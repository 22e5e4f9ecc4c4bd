// Typed C++ functions as Perl subs: reading a signature, and converting arguments and results by it.
#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <tuple>

#include "conversions.hpp"

namespace skein::api {

// An asynchronous operation, in either direction, is given a Completion to call once, and gives back a way to cancel
// it. Both can be called on any OS thread.
using Completion = std::function<void(std::exception_ptr error, List results)>;
using Canceller = std::function<void()>;

struct Arity {
  std::size_t least = 0, most = std::numeric_limits<std::size_t>::max();
};

namespace detail {

// `read` gives what is kept for the length of the call, and `pass` hands that to the function.
// A type that has no conversion is an object of the host's.
template <class T>
struct Parameter {
  static constexpr Arity arity{1, 1};
  static std::shared_ptr<T> read(const List& arguments, std::size_t index) {
    return arguments[index].as<std::shared_ptr<T>>();
  }
  static T& pass(std::shared_ptr<T>& object) { return *object; }
};

template <class Kept, Arity Takes>
struct KeptParameter {
  static constexpr Arity arity = Takes;
  static Kept read(const List& arguments, std::size_t index) {
    return (index < arguments.size() ? arguments[index] : Value()).as<Kept>();
  }
  static Kept&& pass(Kept& kept) { return std::move(kept); }
};

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
  requires requires(const Value& value) { Convert<T>::from_value(value); }
struct Parameter<T> : KeptParameter<T, Arity{is_optional<T> ? 0U : 1U, 1}> {};

template <>
struct Parameter<std::string_view> : KeptParameter<std::string, Arity{1, 1}> {};

template <>
struct Parameter<List> : KeptParameter<List, Arity{}> {
  static List read(const List& arguments, std::size_t index) {
    List rest;
    for (; index < arguments.size(); ++index) rest.push_back(arguments[index]);
    return rest;
  }
};

template <class Returned, class... Declared>
struct Signature {
  using Result = Returned;
  template <class T>
  using Of = Parameter<std::remove_cvref_t<T>>;

  static constexpr Arity arity{(Of<Declared>::arity.least + ... + 0),
                               std::max({std::size_t{sizeof...(Declared)}, Of<Declared>::arity.most...})};

  // The braces convert from left to right.
  static auto read([[maybe_unused]] const List& arguments) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return std::tuple<decltype(Of<Declared>::read(arguments, 0))...>{Of<Declared>::read(arguments, Index)...};
    }(std::index_sequence_for<Declared...>());
  }
  template <class Function, class Kept>
  static Result call(Function& function, Kept& kept) {
    return std::apply([&](auto&... each) -> Result { return std::invoke(function, Of<Declared>::pass(each)...); },
                      kept);
  }
};

template <class Result, class... Declared>
Signature<Result, Declared...> signature_of(const std::function<Result(Declared...)>&);
template <class Result, class Class, class... Declared>
Signature<Result, Class&, Declared...> signature_of(Result (Class::*)(Declared...));
template <class Result, class Class, class... Declared>
Signature<Result, Class&, Declared...> signature_of(Result (Class::*)(Declared...) const);
template <class Function>
auto signature_of(Function function) -> decltype(signature_of(std::function(std::move(function))));

template <class Function>
using SignatureOf = decltype(signature_of(std::declval<Function>()));

// How a function with this type of result is defined. <skein/asio.hpp> adds awaitables.
template <class Result>
struct Definition {
  template <class Runtime, class Function>
  static void add(Runtime& runtime, std::string_view name, std::shared_ptr<Function> function) {
    using Types = SignatureOf<Function>;
    runtime.define_untyped(name, Types::arity, [function](const List& arguments) {
      auto kept = Types::read(arguments);
      if constexpr (std::is_void_v<Result>) return Types::call(*function, kept), List();
      else return List(Types::call(*function, kept));
    });
  }
};

}  // namespace detail
}  // namespace skein::api
