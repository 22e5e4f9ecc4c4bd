// Arithmetic on numbers. Whole operands are worked on in 128 bits, and the result is kept if it fits an Int or a UInt;
// everything else is done in doubles.
#include "vm/semantics/arithmetic.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "vm/bytecode/operation_names.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

__extension__ using Wide = __int128;

// From here on a double may be the rounded form of some other integer, so it no longer counts as whole.
constexpr double exact_limit = 0x1p53;
constexpr Wide smallest = std::numeric_limits<std::int64_t>::min(), largest = std::numeric_limits<std::uint64_t>::max();

std::optional<Wide> whole(const Value& number, double limit = exact_limit) {
  if (number.is_int()) return number.as_int();
  if (!number.is_num()) return number.as_uint();
  const double real = number.as_num();
  if (!(std::fabs(real) < limit)) return std::nullopt;
  const auto truncated = static_cast<std::int64_t>(real);
  return static_cast<double>(truncated) == real ? std::optional<Wide>(truncated) : std::nullopt;
}

// Without its fraction; nothing if that needs more than 64 bits and a sign.
std::optional<Wide> truncated(const Value& number) {
  if (!number.is_num()) return whole(number);
  if (!(std::fabs(number.as_num()) < 0x1p64)) return std::nullopt;
  return static_cast<Wide>(number.as_num());
}

bool fits(Wide number) { return number >= smallest && number <= largest; }
std::uint64_t magnitude_of(Wide number) { return static_cast<std::uint64_t>(number < 0 ? -number : number); }

Value narrowed(Wide number) {
  if (!fits(number)) return static_cast<double>(number);
  return number < 0 ? Value(static_cast<std::int64_t>(number)) : Value(static_cast<std::uint64_t>(number));
}

// perl trusts larger doubles to be whole when it adds or subtracts two of them.
double limit_for_sum(const Value& left, const Value& right) {
  return left.is_num() && right.is_num() ? 0x1p62 : exact_limit;
}

[[noreturn]] void fail_division() { fail(division_by_zero); }
[[noreturn]] void fail_modulus() { fail(modulus_zero); }

// A remainder has the sign of the divisor.
template <class Number>
Number toward_divisor(Number remainder, Number divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

// perl uses integers only where the width of the base promises that they suffice, and never for a power of two.
std::optional<Wide> exact_power(Wide base, Wide exponent) {
  const std::uint64_t magnitude = magnitude_of(base);
  if (magnitude == 0 || std::has_single_bit(magnitude) || exponent * std::bit_width(magnitude) > 64)
    return std::nullopt;
  Wide result = 1;
  for (; exponent > 0; --exponent) result *= base;
  return result;
}

[[noreturn]] void fail_domain(Overload function, double argument) {
  constexpr int digits = 6;
  std::array<char, number_text_size> text;
  const char* end = std::to_chars(text.begin(), text.end(), argument, std::chars_format::general, digits).ptr;
  fail("Can't take " + std::string(operation_name(function)) + " of " +
       (std::isinf(argument) ? "-Inf" : std::string(text.cbegin(), end)));
}

}  // namespace

Value add_numbers(const Value& left, const Value& right) {
  const double limit = limit_for_sum(left, right);
  if (const auto x = whole(left, limit), y = whole(right, limit); x && y && fits(*x + *y)) return narrowed(*x + *y);
  return number_to_double(left) + number_to_double(right);
}

Value subtract_numbers(const Value& left, const Value& right) {
  const double limit = limit_for_sum(left, right);
  if (const auto x = whole(left, limit), y = whole(right, limit); x && y && fits(*x - *y)) return narrowed(*x - *y);
  return number_to_double(left) - number_to_double(right);
}

Value multiply_numbers(const Value& left, const Value& right) {
  Wide product = 0;
  if (const auto x = whole(left), y = whole(right);
      x && y && !__builtin_mul_overflow(*x, *y, &product) && fits(product))
    return narrowed(product);
  return number_to_double(left) * number_to_double(right);
}

Value divide_numbers(const Value& left, const Value& right) {
  const double divisor = number_to_double(right);
  if (divisor == 0) fail_division();
  // A smaller dividend loses nothing as a double.
  if (const auto x = whole(left), y = whole(right); x && y && magnitude_of(*x) > std::uint64_t{1} << 53 && *x % *y == 0)
    return narrowed(*x / *y);
  return number_to_double(left) / divisor;
}

Value modulo_numbers(const Value& left, const Value& right) {
  const std::optional<Wide> x = truncated(left), y = truncated(right);
  if (x && y && *y == 0) fail_modulus();
  if (x && y) return narrowed(toward_divisor(*x % *y, *y));
  // A huge dividend has its divisor rounded rather than truncated.
  const double divisor = y ? std::round(number_to_double(right)) : right.as_num();
  if (divisor == 0) fail_modulus();
  return toward_divisor(std::fmod(number_to_double(left), divisor), divisor);
}

Value power_numbers(const Value& left, const Value& right) {
  const std::optional<Wide> base = whole(left), exponent = whole(right);
  const bool is_whole = base && exponent && *exponent >= 0;
  if (const auto exact = is_whole ? exact_power(*base, *exponent) : std::nullopt) return narrowed(*exact);
  double result = std::pow(number_to_double(left), number_to_double(right));
  if (is_whole && *base < 0 && *exponent % 2) result = -std::fabs(result);  // A huge double is always even.
  // A result that prints alike either way is made an Int, for the sake of the fast paths.
  return is_whole && std::fabs(result) < 1e15 ? Value(static_cast<std::int64_t>(result)) : Value(result);
}

std::optional<int> compare_numbers(const Value& left, const Value& right) {
  if (const auto x = whole(left), y = whole(right); x && y) return (*x > *y) - (*x < *y);
  const double x = number_to_double(left), y = number_to_double(right);
  if (std::isunordered(x, y)) return std::nullopt;
  return (x > y) - (x < y);
}

std::int64_t integer_arithmetic(Overload operation, std::int64_t left, std::int64_t right) {
  const auto x = static_cast<std::uint64_t>(left), y = static_cast<std::uint64_t>(right);
  switch (operation) {
    case Overload::Add: return static_cast<std::int64_t>(x + y);
    case Overload::Subtract: return static_cast<std::int64_t>(x - y);
    case Overload::Multiply: return static_cast<std::int64_t>(x * y);
    case Overload::Divide:
      if (right == 0) fail_division();
      return right == -1 ? static_cast<std::int64_t>(-x) : left / right;  // The smallest Int over -1 would trap.
    default:
      if (right == 0) fail_modulus();
      return right == -1 ? 0 : left % right;
  }
}

std::size_t repeat_count(const Value& slot) {
  const double count = std::trunc(to_double(slot));
  // The limit is still too many, but cannot overflow when it is multiplied by a size.
  if (std::isfinite(count) && count >= 0) return static_cast<std::size_t>(std::min(count, String::max_size + 1.0));
  warn(Warning::Numeric, std::string(std::isfinite(count) ? "Negative" : "Non-finite") + " repeat count does nothing");
  return 0;
}

Value negate_number(const Value& number) {
  return number.is_num() ? Value(-number.as_num()) : narrowed(-*whole(number));
}

Value numeric_function(Overload function, const Value& number) {
  const double real = number_to_double(number);
  switch (function) {
    case Overload::Abs: {
      const std::optional<Wide> exact = whole(number);
      return exact ? Value(magnitude_of(*exact)) : Value(std::fabs(real));
    }
    case Overload::Int: {
      if (!number.is_num()) return number;
      const std::optional<Wide> exact = truncated(number);
      return exact && *exact > smallest && (*exact != 0 || !std::signbit(real)) ? narrowed(*exact)
                                                                                : Value(std::trunc(real));
    }
    case Overload::Sqrt:
      if (real < 0) fail_domain(function, real);
      return std::sqrt(real);
    case Overload::Log:
      if (real <= 0) fail_domain(function, real);
      return std::log(real);
    case Overload::Exp: return std::exp(real);
    case Overload::Sin: return std::sin(real);
    case Overload::Cos: return std::cos(real);
    default: fail("Unary " + std::string(operation_name(function)) + " is not implemented");
  }
}

}  // namespace skein
