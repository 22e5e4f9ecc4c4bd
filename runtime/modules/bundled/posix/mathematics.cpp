// math.h and fenv.h.
#include <bit>
#include <cfenv>
#include <cmath>

#include "runtime/modules/bundled/posix/posix.hpp"

namespace skein::posix {
namespace {

template <class Signature>
struct Function {
  std::string_view name;
  Signature* compute;
};

constexpr Function<double(double)> unary_functions[] = {
    {"acos", ::acos},   {"acosh", ::acosh}, {"asin", ::asin},   {"asinh", ::asinh},   {"atan", ::atan},
    {"atanh", ::atanh}, {"cbrt", ::cbrt},   {"ceil", ::ceil},   {"cosh", ::cosh},     {"erf", ::erf},
    {"erfc", ::erfc},   {"exp2", ::exp2},   {"expm1", ::expm1}, {"floor", ::floor},   {"j0", ::j0},
    {"j1", ::j1},       {"log10", ::log10}, {"log1p", ::log1p}, {"log2", ::log2},     {"logb", ::logb},
    {"rint", ::rint},   {"round", ::round}, {"sinh", ::sinh},   {"tan", ::tan},       {"tanh", ::tanh},
    {"trunc", ::trunc}, {"y0", ::y0},       {"y1", ::y1},       {"tgamma", ::tgamma}, {"nearbyint", ::nearbyint},
};

constexpr Function<double(double, double)> binary_functions[] = {
    {"copysign", ::copysign},   {"fdim", ::fdim},   {"fmax", ::fmax},           {"fmin", ::fmin},
    {"fmod", ::fmod},           {"hypot", ::hypot}, {"nextafter", ::nextafter}, {"nexttoward", ::nextafter},
    {"remainder", ::remainder},
};

constexpr Function<int(double)> classifications[] = {
    {"fpclassify", [](double x) { return std::fpclassify(x); }},
    {"ilogb", ::ilogb},
    {"isfinite", [](double x) -> int { return std::isfinite(x); }},
    {"isinf", [](double x) -> int { return std::isinf(x); }},
    {"isnan", [](double x) -> int { return std::isnan(x); }},
    {"isnormal", [](double x) -> int { return std::isnormal(x); }},
    {"signbit", [](double x) -> int { return std::signbit(x); }},
};

constexpr Function<int(double, double)> comparisons[] = {
    {"isgreater", [](double x, double y) -> int { return x > y; }},
    {"isgreaterequal", [](double x, double y) -> int { return x >= y; }},
    {"isless", [](double x, double y) -> int { return x < y; }},
    {"islessequal", [](double x, double y) -> int { return x <= y; }},
    {"islessgreater", [](double x, double y) -> int { return std::islessgreater(x, y); }},
    {"isunordered", [](double x, double y) -> int { return std::isunordered(x, y); }},
};

template <class Result>
void apply(Call& call, Result (*compute)(double)) {
  if (call.size() != 1) fail("Usage: " + call.code.full_name() + "(x)");
  call.give(compute(to_double(call[0])));
}

template <class Result>
void apply(Call& call, Result (*compute)(double, double)) {
  if (call.size() != 2) fail("Usage: " + call.code.full_name() + "(x, y)");
  const double first = to_double(call[0]);
  call.give(compute(first, to_double(call[1])));
}

// Each sub's data is its place in the table.
template <const auto& Table>
void define_all(Package& module) {
  const auto native = [](Call& call) { apply(call, Table[call.data().as_int()].compute); };
  for (std::size_t index = 0; index < std::size(Table); ++index)
    module.define_native(Table[index].name, native, Native::Arguments::Copied, index);
}

void define_irregular_functions(Package& module) {
  module.define("fma", [](double x, double y, double z) { return std::fma(x, y, z); });
  module.define("jn", [](int order, double x) { return ::jn(order, x); });
  module.define("yn", [](int order, double x) { return ::yn(order, x); });
  module.define("ldexp", [](double x, int exponent) { return std::ldexp(x, exponent); });
  module.define("scalbn", [](double x, int exponent) { return std::scalbn(x, exponent); });
  module.define("lrint", [](double x) { return std::lrint(x); });
  module.define("lround", [](double x) { return std::lround(x); });
  module.define("lgamma", [](double x) {
    int sign = 0;
    return ::lgamma_r(x, &sign);
  });
  module.define("frexp", [](double x) {
    int exponent = 0;
    return List{std::frexp(x, &exponent), exponent};
  });
  module.define("modf", [](double x) {
    double whole = 0;
    return List{std::modf(x, &whole), whole};
  });
  module.define("remquo", [](double x, double y) {
    int quotient = 0;
    return List{std::remquo(x, y, &quotient), quotient};
  });
}

constexpr std::uint64_t exponent_bits = std::uint64_t{0x7FF} << 52;
constexpr std::uint64_t quiet_bit = std::uint64_t{1} << 51;
constexpr std::uint64_t payload_bits = quiet_bit - 1;

double make_nan(std::uint64_t kind, std::uint64_t payload) {
  if (payload > payload_bits) warn_by_default(Warning::Overflow, "nan payload overflowed 51 bits");
  return std::bit_cast<double>(exponent_bits | kind | (payload & payload_bits));
}

void define_payloads(Package& module) {
  module.define("nan", [](std::optional<std::uint64_t> payload) { return make_nan(quiet_bit, payload.value_or(0)); });
  module.define("getpayload", [](double x) { return std::bit_cast<std::uint64_t>(x) & payload_bits; });
  module.define("setpayload", [](Scalar& x, std::uint64_t payload) { x.set(Value(make_nan(quiet_bit, payload))); });
  module.define("setpayloadsig", [](Scalar& x, std::uint64_t payload) { x.set(Value(make_nan(0, payload))); });
  module.define("issignaling",
                [](double x) -> int { return std::isnan(x) && !(std::bit_cast<std::uint64_t>(x) & quiet_bit); });
}

// The rounding mode as FLT_ROUNDS numbers it.
int rounding_style() {
  switch (std::fegetround()) {
    case FE_TOWARDZERO: return 0;
    case FE_TONEAREST: return 1;
    case FE_UPWARD: return 2;
    default: return 3;
  }
}

}  // namespace

void define_mathematics(Package& module) {
  define_all<unary_functions>(module);
  define_all<binary_functions>(module);
  define_all<classifications>(module);
  define_all<comparisons>(module);
  define_irregular_functions(module);
  define_payloads(module);
  module.define("fegetround", "", [] { return std::fegetround(); });
  module.define("fesetround", [](int mode) { return std::fesetround(mode); });
  module.define("FLT_ROUNDS", "", [] { return rounding_style(); });
}

}  // namespace skein::posix
