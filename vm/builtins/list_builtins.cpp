// The builtins that rearrange lists: splice and reverse. The others (push, shift, keys, each, join...) are ops.
#include <algorithm>

#include "vm/base/utf8.hpp"
#include "vm/builtins/operators_builtins.hpp"
#include "vm/characters/characters.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"
#include "vm/text/long_text.hpp"

namespace skein {
namespace {

struct Extent {
  std::size_t start;
  std::size_t count;
};

// A negative offset counts from the end, and a negative length leaves that many elements there.
Extent extent_within(const Array& array, std::int64_t offset, std::int64_t length) {
  const auto size = static_cast<std::int64_t>(array.size());
  if (offset < -size) fail("Modification of non-creatable array value attempted, subscript " + std::to_string(offset));
  const std::int64_t start = offset < 0 ? size + offset : std::min(offset, size), rest = size - start;
  const std::int64_t count = length < 0 ? std::max<std::int64_t>(rest + length, 0) : std::min(length, rest);
  return {static_cast<std::size_t>(start), static_cast<std::size_t>(count)};
}

void splice_elements(Call& call) {
  Array& array = call[0].as<Array>();
  if (const Ref<ArrayMagic> magic = magic_of(array)) {
    call.results = magic->perform("SPLICE", call.arguments.subspan(1), call.wants_list());
    return;
  }
  const bool has_length = call.size() > 2;
  const std::int64_t offset = call.size() > 1 ? to_int(call[1]) : 0;
  extent_within(array, offset, 0);  // A bad offset is refused before the length can be warned about.
  const std::int64_t length = has_length ? to_int(call[2]) : static_cast<std::int64_t>(max_elements);
  if (has_length && offset > static_cast<std::int64_t>(array.size()))
    warn(Warning::Misc, "splice() offset past end of array");

  // No Perl runs from here until the array is whole again.
  prepare_to_change(array);
  const auto [start, count] = extent_within(array, offset, length);
  const Values inserted = has_length ? call.arguments.subspan(3) : Values();
  const std::size_t wanted = call.wants_list() ? count : std::min<std::size_t>(count, call.want == Want::Scalar);
  call.results.take({array.begin() + start + count - wanted, wanted});
  array.splice(start, count, inserted.size());
  std::copy(inserted.begin(), inserted.end(), array.begin() + start);
  for (Value& slot : call.results)
    if (slot.is(Tag::Absent)) slot.clear();
}

void splice(Call& call) {
  splice_elements(call);
  for (Value& slot : paced(call.results))
    if (slot.is_box()) slot = load(slot);
}

Ref<String> reversed_characters(Values pieces) {
  StringBuilder joined;
  for (const Value& piece : paced(pieces)) append_long(joined, Text(piece));
  Ref<String> text = joined.finish();
  char* const begin = text->writable_data();
  char* const end = begin + text->size();
  text->set_encoding(visible_encoding(text->encoding()));
  // Each character's bytes are reversed twice, which leaves them in order.
  Pace pace;
  if (text->is_utf8())
    for (char* character = begin; character != end; pace.step()) {
      char* const next = std::find_if_not(character + 1, end, utf8::is_continuation);
      std::reverse(std::exchange(character, next), next);
    }
  in_pieces<8>(text->size() / 2, [&](std::size_t from, std::size_t to) {
    std::swap_ranges(begin + from, begin + to, std::reverse_iterator(end - from));
  });
  return text;
}

void reverse(Call& call) {
  if (call.wants_list()) {
    call.results.reserve_more(call.size());
    in_pieces(call.size(), [&](std::size_t start, std::size_t end) {
      for (std::size_t index = start; index < end; ++index) call.results.push(call.arguments[call.size() - 1 - index]);
    });
  } else if (call.size() > 0) {
    call.give(reversed_characters(call.arguments));
  } else {
    call.give(reversed_characters(List{load(topic_slot())}));
  }
}

// `@a = reverse @a`, which leaves the elements that do not exist that way.
void reverse_in_place(Call& call) {
  Array& array = call[0].as<Array>();
  if (!magic_of(array)) {
    prepare_to_change(array);
    return std::reverse(array.begin(), array.end());
  }
  const auto take = [&](std::int64_t index) { return exists(array, index) ? fetch(array, index) : Value::absent(); };
  const auto put = [&](std::int64_t index, Value value) {
    if (value.is(Tag::Absent)) remove(array, index);
    else store(array, index, std::move(value));
  };
  for (std::int64_t low = 0, high = static_cast<std::int64_t>(size_of(array)) - 1; low < high; ++low, --high) {
    Value first = take(low), second = take(high);
    put(low, std::move(second));
    put(high, std::move(first));
  }
}

}  // namespace

void install_list_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("splice", splice);
  builtins.define_native("\\splice", splice_elements);
  builtins.define_native("reverse", reverse);
  builtins.define_native("reverse=", reverse_in_place);
}

}  // namespace skein
