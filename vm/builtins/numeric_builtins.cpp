// The builtins that give numbers: the mathematical functions, hex and oct, and rand and srand.
#include <random>

#include "vm/base/ascii.hpp"
#include "vm/builtins/operators_builtins.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/semantics/operators.hpp"

namespace skein {
namespace {

template <Overload Function>
void apply(Call& call) {
  call.give(unary(Function, call[0]));
}

struct Radix {
  unsigned base;
  const char* name;
  const char* non_portable;
};
constexpr Radix base_two{2, "binary", "Binary number > 0b11111111111111111111111111111111 non-portable"};
constexpr Radix base_eight{8, "octal", "Octal number > 037777777777 non-portable"};
constexpr Radix base_sixteen{16, "hexadecimal", "Hexadecimal number > 0xffffffff non-portable"};

void warn_of_ignored(char character, const Radix& radix) {
  // An octal number may be followed by anything but a decimal digit.
  if (character == '\0' || (&radix == &base_eight && digit_value(character) > 9)) return;
  warn(Warning::Digit, std::string("Illegal ") + radix.name + " digit '" + character + "' ignored");
}

// Exact while it fits 64 bits. A single underscore may come before any digit.
Value read_digits(std::string_view text, const Radix& radix) {
  std::uint64_t exact = 0;
  std::optional<double> approximate;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '_' && at + 1 < text.size() && digit_value(text[at + 1]) < radix.base) ++at;
    const unsigned digit = digit_value(text[at]);
    if (digit >= radix.base) {
      warn_of_ignored(text[at], radix);
      break;
    }
    if (std::uint64_t shifted; !approximate && !__builtin_mul_overflow(exact, radix.base, &shifted)) {
      exact = shifted + digit;
      continue;
    }
    if (!approximate) warn_by_default(Warning::Overflow, std::string("Integer overflow in ") + radix.name + " number");
    approximate = approximate.value_or(static_cast<double>(exact)) * radix.base + digit;
  }
  if (exact >> 32) warn(Warning::Portable, radix.non_portable);
  return approximate ? Value(*approximate) : Value(exact);
}

// Steps over "x" or "0x", in either case, given 'x'.
bool skip_prefix(std::string_view& text, char letter) {
  const std::size_t at = text.starts_with('0');
  if (at >= text.size() || (text[at] | 0x20) != letter) return false;
  text.remove_prefix(at + 1);
  return true;
}

Value from_hex(std::string_view text) {
  skip_prefix(text, 'x');
  return read_digits(text, base_sixteen);
}

Value from_oct(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\r\f\v"), text.size()));
  if (skip_prefix(text, 'x')) return read_digits(text, base_sixteen);
  if (skip_prefix(text, 'b')) return read_digits(text, base_two);
  skip_prefix(text, 'o');
  return read_digits(text, base_eight);
}

// PERL_RAND_SEED makes them the same in every run.
struct Seeds : Object {
  Seeds() {
    const char* text = std::getenv("PERL_RAND_SEED");
    if (const std::uint64_t first = text ? std::strtoull(text, nullptr, 10) : 0) repeatable.emplace(first);
  }
  std::optional<std::minstd_rand> repeatable;
};

std::uint64_t fresh_seed() {
  std::optional<std::minstd_rand>& repeatable = machine().state<Seeds>().repeatable;
  return repeatable ? (*repeatable)() : std::random_device()();
}

// POSIX's drand48, so that a seed gives the same numbers as it does in perl.
class RandomNumbers : public Object {
 public:
  void seed(std::uint64_t seed) { state_ = (seed << 16 | 0x330E) & mask; }
  double next() {
    if (!state_) seed(fresh_seed());
    state_ = (*state_ * 0x5DEECE66D + 0xB) & mask;
    return static_cast<double>(*state_) * 0x1p-48;
  }

 private:
  static constexpr std::uint64_t mask = (std::uint64_t{1} << 48) - 1;

  std::optional<std::uint64_t> state_;  // Empty until it is seeded.
};

// The whole part, without its sign. Perl takes anything that has none in 64 bits for an overflow.
std::uint64_t seed_from(const Value& argument) {
  const ParsedNumber parsed = parse_number(Text(argument).bytes());
  const Value& number = parsed.value;
  if (parsed.is_clean && argument.is_defined()) {
    if (!number.is_num()) return number.is_int() && number.as_int() < 0 ? -number.as_uint() : number.as_uint();
    if (const double size = std::abs(number.as_num()); size < 0x1p64) return static_cast<std::uint64_t>(size);
  }
  warn_by_default(Warning::Overflow, "Integer overflow in srand");
  return ~std::uint64_t{0};
}

}  // namespace

void install_numeric_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("abs", apply<Overload::Abs>);
  builtins.define_native("int", apply<Overload::Int>);
  builtins.define_native("sqrt", apply<Overload::Sqrt>);
  builtins.define_native("sin", apply<Overload::Sin>);
  builtins.define_native("cos", apply<Overload::Cos>);
  builtins.define_native("exp", apply<Overload::Exp>);
  builtins.define_native("log", apply<Overload::Log>);
  builtins.define_native("atan2", [](Call& call) { call.give(binary(Overload::Atan2, call[0], call[1])); });

  builtins.define_native("hex", [](Call& call) { call.give(from_hex(to_bytes(call[0])->view())); });
  builtins.define_native("oct", [](Call& call) { call.give(from_oct(to_bytes(call[0])->view())); });

  builtins.define_native("rand", [](Call& call) {
    const double limit = call.size() > 0 ? to_double(call[0]) : 1;
    call.give(machine().state<RandomNumbers>().next() * (limit == 0 ? 1 : limit));
  });
  builtins.define_native("srand", [](Call& call) {
    const std::uint64_t seed = call.size() > 0 ? seed_from(call[0]) : fresh_seed();
    machine().state<RandomNumbers>().seed(seed);
    call.give(seed ? Value(seed) : Value("0 but true"));
  });
}

}  // namespace skein
