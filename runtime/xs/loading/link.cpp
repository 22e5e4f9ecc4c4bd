#include "runtime/xs/loading/link.hpp"

#include <unordered_map>

#include "runtime/xs/activation.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// What cells.h and shared.h take for granted.
static_assert(std::endian::native == std::endian::little && sizeof(void*) == 8);
static_assert(sizeof(Referent) == 16 && sizeof(HE) == sizeof(Hash::Entry) && offsetof(HEK, skein_size) == 20);
static_assert(SKEIN_LENT_STRING == (int(Kind::String) | int(String::Fact::Lent) << 8));
static_assert(SKEIN_SCALAR == int(Kind::Scalar) && SKEIN_ARRAY == int(Kind::Array) && SKEIN_IO == int(Kind::Io));
static_assert(SKEIN_UNDEF == int(Tag::Undef) && SKEIN_INT == int(Tag::Int) && SKEIN_NUM == int(Tag::Num));
static_assert(SKEIN_STRING == int(Tag::Str) && SKEIN_FIRST_REFERENCE == int(Tag::ScalarRef));
static_assert(SKEIN_READ_ONLY == Referent::ReadOnly << 8 && SKEIN_MAGICAL == Referent::Magical << 8);
static_assert(SKEIN_WEAK == Referent::Weak << 8 && SKEIN_EXTENDED == Referent::Extended << 8);

static_assert(SKEIN_LVALUE == Referent::IsLvalue << 8);

static_assert(SKEIN_BOX == int(Tag::Box) && sizeof(Array) == 40);
static_assert(SKEIN_PINNED == Referent::Pinned << 8 && SKEIN_STANDS_IN == Referent::StandsIn << 8);

using AnyFunction = void (*)();

struct Link {
  SKEIN_LINK_MEMBERS
};

// Nothing runs inside a catch block, and the jump leaves no C++ object behind.
[[noreturn, gnu::noinline]] void fail_in(Activation& activation, std::exception_ptr& thrown) {
  activation.resume();
  if (thrown) activation.catch_exception(std::exchange(thrown, nullptr));
  else activation.catch_unwind();
  activation.jump();
}

// Other threads may run meanwhile, and other calls of C in this one, so the caller is made the current one again.
template <auto function, class Result, class... Parameters>
Result guarded(Parameters... arguments) {
  Activation& activation = Activation::current();
  std::exception_ptr thrown;
  try {
    activation.before_api_call();
    if constexpr (std::is_void_v<Result>) {
      function(arguments...);
      return activation.resume();
    } else {
      const Result result = function(arguments...);
      activation.resume();
      return result;
    }
  } catch (const Unwinding&) {  // NOLINT(bugprone-empty-catch): the unwind is pending in the thread.
  } catch (const std::exception&) {
    thrown = std::current_exception();
  }
  fail_in(activation, thrown);
}

template <auto function, class Result, class... Parameters, bool never_throws>
AnyFunction entry_for(Result (* /*type*/)(Parameters...) noexcept(never_throws)) {
  if constexpr (never_throws) return reinterpret_cast<AnyFunction>(function);
  else return reinterpret_cast<AnyFunction>(guarded<function, Result, Parameters...>);
}

const std::unordered_map<std::string_view, AnyFunction>& functions() {
  static const auto table = [] {
    std::unordered_map<std::string_view, AnyFunction> all;
#define ENTRY(name) all.emplace(#name, entry_for<xs::name>(xs::name));
    XS_FUNCTIONS(ENTRY)
#undef ENTRY
    return all;
  }();
  return table;
}

}  // namespace

std::string fill_link(void* place) {
  auto& link = *static_cast<Link*>(place);
  link.frame = reinterpret_cast<skein_frame**>(&machine().foreign_call);
  link.undef = &immortal(Instance::Undef);
  link.yes = &immortal(Instance::Yes);
  link.no = &immortal(Instance::No);
  link.zero = &immortal(Instance::Zero);
  link.scratch = &instance().scratch;
  auto* entry = reinterpret_cast<AnyFunction*>(&link + 1);
  for (std::string_view names = link.names; !names.empty();) {
    const std::string_view name = names.substr(0, names.find(' '));
    const auto found = functions().find(name);
    if (found == functions().end()) return std::string(name);
    *entry++ = found->second;
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
  return {};
}

}  // namespace skein::xs
