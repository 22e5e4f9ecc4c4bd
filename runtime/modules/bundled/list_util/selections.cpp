// The functions of List::Util that pick elements out of lists, or rearrange them.
#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/modules/bundled/list_util/list_util.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/object/containers.hpp"
#include "vm/semantics/operators.hpp"

namespace skein::list_util {
namespace {

class SeenKeys {
 public:
  bool add(String& key) {  // False if it had been added before.
    const std::size_t before = keys_->size();
    keys_->slot(key);
    return keys_->size() > before;
  }

 private:
  Ref<Hash> keys_ = Hash::make();
};

// A whole number as an Int or UInt if it fits one, so that equal numbers have one form.
Value canonical(const Value& number) {
  if (!number.is_num()) return number;
  const double value = number.as_num();
  if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64) return number;
  return value < 0 ? Value(static_cast<std::int64_t>(value)) : Value(static_cast<std::uint64_t>(value));
}

// Equal for equal numbers, and for any two NaNs.
Ref<String> numeric_key(const Value& number) {
  const Value exact = canonical(number);
  if (exact.is_num() && std::isnan(exact.as_num())) return String::make("NaN");
  const std::array<std::uint64_t, 2> words{exact.as_uint(), static_cast<std::uint64_t>(exact.tag())};
  return String::make({reinterpret_cast<const char*>(words.data()), sizeof words});
}

void unique_values(Call& call) {
  SeenKeys seen;
  bool has_seen_undef = false;
  for (const Value& value : paced(call.arguments))
    if (value.is_defined() ? seen.add(*to_string(value)) : !std::exchange(has_seen_undef, true))
      call.results.push(value);
  count_unless_list(call);
}

void unique_strings(Call& call) {
  SeenKeys seen;
  for (const Value& value : paced(call.arguments))
    if (seen.add(*to_string(value))) call.results.push(value.is_defined() ? value : Value(""));
  count_unless_list(call);
}

void unique_numbers(Call& call) {
  SeenKeys seen;
  for (const Value& value : paced(call.arguments))
    if (seen.add(*numeric_key(to_number(Value(value))))) call.results.push(value.is_defined() ? value : Value(0));
  count_unless_list(call);
}

void unique_integers(Call& call) {
  SeenKeys seen;
  for (const Value& value : paced(call.arguments)) {
    Value whole = value.is_int() ? value : unary(Overload::Int, value);
    if (whole.is_number()) whole = canonical(whole);
    if (seen.add(*(whole.is_number() ? numeric_key(whole) : to_string(whole)))) call.results.push(std::move(whole));
  }
  count_unless_list(call);
}

// Draws from $List::Util::RAND, or else from `rand`, so that `srand` makes a shuffle repeatable.
class RandomIndex {
 public:
  RandomIndex() {
    const Value custom = load(machine().glob("List::Util::RAND").body->scalar);
    source_ = custom.is(Tag::CodeRef) ? &custom.as<Code>() : machine().builtins->glob("rand").code();
  }
  std::size_t below(std::size_t limit) {
    pace_.step(8);
    const double drawn = to_double(call_scalar(*source_));
    const double fraction = std::isfinite(drawn) ? drawn - std::floor(drawn) : 0;
    return std::min(static_cast<std::size_t>(fraction * static_cast<double>(limit)), limit - 1);
  }

 private:
  Ref<Code> source_;
  Pace pace_;
};

List copy_of(Values values) {
  List copy;
  copy.reserve_more(values.size());
  for (const Value& value : paced(values)) copy.push(value);
  return copy;
}

List shuffled(Values values) {
  List deck = copy_of(values);
  RandomIndex random;
  for (std::size_t left = deck.size(); left > 1; --left) std::swap(deck[random.below(left)], deck[left - 1]);
  return deck;
}

List sampled(std::size_t count, Values values) {
  List deck = copy_of(values);
  // With the last element first, a given seed picks the elements that it picks in perl.
  if (!deck.empty()) std::rotate(deck.begin(), deck.end() - 1, deck.end());
  count = std::min(count, deck.size());
  RandomIndex random;
  for (std::size_t at = 0; at < count; ++at) std::swap(deck[at], deck[at + random.below(deck.size() - at)]);
  deck.truncate(count);
  return deck;
}

// How many elements `head` or `tail` gives: a negative size says how many to leave out.
std::size_t portion(const Call& call) {
  if (call.size() == 0) fail("Usage: " + call.code.full_name() + "(size, ...)");
  const std::int64_t size = to_int(call[0]), available = static_cast<std::int64_t>(call.size()) - 1;
  return static_cast<std::size_t>(std::clamp<std::int64_t>(size < 0 ? available + size : size, 0, available));
}

enum class Extent : std::uint8_t { Longest, Shortest };

// The first element of each array, then the second of each, and so on.
List interleaved(Values arrays, Extent extent) {
  std::vector<std::size_t> sizes;
  for (const Value& array : arrays) {
    if (!array.is(Tag::ArrayRef)) fail("Expected an ARRAY reference to zip");
    sizes.push_back(size_of(array.as<Array>()));
  }
  List mesh;
  if (sizes.empty()) return mesh;
  const auto [shortest, longest] = std::minmax_element(sizes.begin(), sizes.end());
  Pace pace;
  for (std::size_t row = 0; row < (extent == Extent::Longest ? *longest : *shortest); ++row, pace.step(arrays.size()))
    for (const Value& array : arrays) mesh.push(fetch(array.as<Array>(), static_cast<std::int64_t>(row)));
  return mesh;
}

List zipped(Values arrays, Extent extent) {
  const List mesh = interleaved(arrays, extent);
  List rows;
  Pace pace;
  for (std::size_t at = 0; at < mesh.size(); at += arrays.size(), pace.step(arrays.size()))
    rows.push(Value::reference(*Array::make(mesh.from(at).first(arrays.size()))));
  return rows;
}

}  // namespace

void define_selections(Package& package) {
  package.define("uniq", "@", [](Call& call) { unique_values(call); });
  package.define("uniqstr", "@", [](Call& call) { unique_strings(call); });
  package.define("uniqnum", "@", [](Call& call) { unique_numbers(call); });
  package.define("uniqint", "@", [](Call& call) { unique_integers(call); });
  package.define("shuffle", "@", [](Values values) { return shuffled(values); });
  package.define("sample", "$@", [](std::size_t count, Values values) { return sampled(count, values); });
  package.define("head", "$@", [](Call& call) { return copy_of(call.arguments.subspan(1, portion(call))); });
  package.define("tail", "$@", [](Call& call) { return copy_of(call.arguments.last(portion(call))); });
  for (const std::string_view name : {"zip", "zip_longest"})
    package.define(name, [](Values arrays) { return zipped(arrays, Extent::Longest); });
  for (const std::string_view name : {"mesh", "mesh_longest"})
    package.define(name, [](Values arrays) { return interleaved(arrays, Extent::Longest); });
  package.define("zip_shortest", [](Values arrays) { return zipped(arrays, Extent::Shortest); });
  package.define("mesh_shortest", [](Values arrays) { return interleaved(arrays, Extent::Shortest); });
}

}  // namespace skein::list_util
