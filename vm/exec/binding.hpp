// The typed binding layer: a native states its Perl signature through its C++ types.
//
//   Package util("Scalar::Util");
//   util.define("blessed", "$", [](const Value& value) { return class_name_of(value); });
//
// Parameters                                         Results
//   const Value&            the value as it is         void             an empty list
//   integers, double, bool  converted                  List             its values
//   Ref<String>, TextView   its characters             std::optional    undef if empty
//   Array&, Hash&, Code&    a reference to one         anything that a Value can be made from
//   Scalar&                 the caller's variable
//   std::optional<T>        may be left out
//   Values, Aliases         all the rest, as plain values or as boxes
//   Call&                   takes no argument: for context and parking
// A call with too few or too many arguments fails with a usage message. The function must capture nothing.
#pragma once

#include <optional>
#include <tuple>

#include "vm/exec/native.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {

struct Aliases {
  Values boxes;
};

namespace binding {

[[noreturn]] void fail_usage(const Call& call, std::size_t least, std::size_t most);
Array& array_argument(const Call& call, std::size_t index);
Hash& hash_argument(const Call& call, std::size_t index);
constexpr std::size_t unlimited = std::size_t{1} << 40;

// Holds one converted argument for the length of the call.
template <class T>
struct Parameter {
  static constexpr std::size_t least = 1, most = 1;
  static auto read(Call& call, std::size_t index) {
    const Value& slot = call.arguments[index];
    if constexpr (std::is_same_v<T, Value>) return load(slot);
    else if constexpr (std::is_same_v<T, bool>) return truth(slot);
    else if constexpr (std::is_unsigned_v<T>) return static_cast<T>(to_uint(slot));
    else if constexpr (std::is_integral_v<T>) return static_cast<T>(to_int(slot));
    else if constexpr (std::is_floating_point_v<T>) return to_double(slot);
    else if constexpr (std::is_same_v<T, Ref<String>>) return to_string(slot);
    else if constexpr (std::is_same_v<T, TextView>) return Text(slot);
    else if constexpr (std::is_same_v<T, Array>) return std::ref(array_argument(call, index));
    else if constexpr (std::is_same_v<T, Hash>) return std::ref(hash_argument(call, index));
    else if constexpr (std::is_same_v<T, Scalar>) return std::ref(slot.as<Scalar>());
    else static_assert(!sizeof(T), "not a parameter type");
  }
};
template <>
struct Parameter<Code> {
  static constexpr std::size_t least = 1, most = 1;
  struct Held {
    Ref<Code> code;
    operator Code&() const { return *code; }
  };
  static Held read(Call& call, std::size_t index) { return {to_code(load(call.arguments[index]))}; }
};
template <class T>
struct Parameter<std::optional<T>> {
  static_assert(!std::is_same_v<T, TextView>, "use std::optional<Ref<String>>");
  static constexpr std::size_t least = 0, most = 1;
  static std::optional<T> read(Call& call, std::size_t index) {
    if (index >= call.size()) return std::nullopt;
    return Parameter<T>::read(call, index);
  }
};
template <>
struct Parameter<Values> {
  static constexpr std::size_t least = 0, most = unlimited;
  static Values read(Call& call, std::size_t index) {
    return index < call.size() ? call.arguments.subspan(index) : Values();
  }
};
template <>
struct Parameter<Aliases> : Parameter<Values> {
  static Aliases read(Call& call, std::size_t index) { return {Parameter<Values>::read(call, index)}; }
};
template <>
struct Parameter<Call> {
  static constexpr std::size_t least = 0, most = 0;
  static auto read(Call& call, std::size_t /*index*/) { return std::ref(call); }
};

inline void deliver(Call& call, List values) { call.results = std::move(values); }
inline void deliver(Call& call, Value value) { call.give(std::move(value)); }
template <class T>
void deliver(Call& call, std::optional<T> value) {
  call.give(value ? Value(std::move(*value)) : Value());
}

template <class Function, class Result, class... Declared>
struct Adapter {
  template <class T>
  using Of = Parameter<std::remove_cvref_t<T>>;
  template <class T>
  static constexpr bool takes = (std::is_same_v<std::remove_cvref_t<Declared>, T> || ...);
  static constexpr auto passing =
      takes<Scalar> || takes<Aliases> ? Native::Arguments::Aliased : Native::Arguments::Copied;

  static void invoke(Call& call) {
    constexpr std::size_t least = (Of<Declared>::least + ... + 0), most = (Of<Declared>::most + ... + 0);
    if constexpr (most > 0 || !takes<Call>)
      if (call.size() - least > most - least) fail_usage(call, least, most);
    convert<0, Declared...>(call);
  }

  // Converts the arguments from left to right, each living in its own C++ frame, and then calls the function.
  template <std::size_t Index, class Next, class... Rest, class... Done>
  [[gnu::always_inline]] static void convert(Call& call, Done&... done) {
    constexpr std::size_t next = Index + (Of<Next>::most ? 1 : 0);
    if constexpr (std::is_same_v<Next, const Value&> && passing == Native::Arguments::Copied) {
      convert<next, Rest...>(call, done..., call.arguments[Index]);
    } else {
      auto argument = Of<Next>::read(call, Index);
      convert<next, Rest...>(call, done..., argument);
    }
  }
  // The unused parameter keeps the types that are still to be converted from being taken for `Done`.
  template <std::size_t Index, int = 0, class... Done>
  [[gnu::always_inline]] static void convert(Call& call, Done&... done) {
    if constexpr (std::is_void_v<Result>) Function{}(done...);
    else deliver(call, Function{}(done...));
  }
};

template <class Function, class Result, class... Declared>
Adapter<Function, Result, Declared...> adapter_for(Result (Function::*)(Declared...) const);

}  // namespace binding

// Defines subs in one package. Builtins are the subs of `Package::builtins()`: vm/syntax/builtins.def lists them.
class Package {
 public:
  explicit Package(std::string_view name);
  static Package builtins();

  // A function whose only parameter is Call& takes any number of arguments, as plain values.
  template <class Function>
  Code& define(std::string_view name, Function /*function*/) {
    using Adapter = decltype(binding::adapter_for(&Function::operator()));
    return define_native(name, &Adapter::invoke, Adapter::passing);
  }
  template <class Function>
  Code& define(std::string_view name, std::string_view prototype, Function function) {
    Code& code = define(name, function);
    code.prototype = String::make(prototype);
    return code;
  }
  Code& define_native(std::string_view name, Native::Function function,
                      Native::Arguments arguments = Native::Arguments::Copied, Value data = {});
  void constant(std::string_view name, Value value);

  Stash& stash() const { return *stash_; }

 private:
  explicit Package(Stash& stash) : stash_(&stash) {}

  Stash* stash_;
};

// Makes a special variable. `set` is null for one that is read-only.
enum class OnLocal : std::uint8_t { Keep, Undefine };
void define_special(std::string_view name, Value (*get)(), void (*set)(const Value&), OnLocal on_local = OnLocal::Keep);

}  // namespace skein
