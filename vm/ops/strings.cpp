// Concatenation, and the string builtins that are common enough to have ops.
#include <algorithm>
#include <charconv>

#include "vm/characters/common_strings.hpp"
#include "vm/exec/native.hpp"
#include "vm/ops/handler.hpp"
#include "vm/semantics/digits.hpp"
#include "vm/text/edited_string.hpp"
#include "vm/text/long_text.hpp"
#include "vm/text/position_keeper.hpp"

namespace skein::op {
namespace {

constexpr std::size_t room_for_a_number = 12, longest_integer = 20;

struct GeneralSubstr : Object {
  const Ref<Code> native = builtin_code("substr");
};

bool is_narrow(const Value& value) { return value.is_string() && !value.as_string().is_utf8(); }

// Pairwise, from the left, as overloading and magic must see it.
const Op* concat_slow(const Op* op, Frame& frame, std::span<const Operand> operands) {
  if (operands.size() == 1 && !op->has(Op::Modifies)) return put(op, frame, to_string(frame[operands[0]]));
  if (operands.size() == 1) {
    modify(Overload::Concat, frame[op->a], frame[operands[0]]);
    return op + 1;
  }
  Value result = skein::binary(Overload::Concat, frame[operands[0]], frame[operands[1]]);
  for (const Operand next : operands.subspan(2)) modify(Overload::Concat, result, frame[next]);
  if (!op->has(Op::Modifies)) return put(op, frame, std::move(result));
  modify(Overload::Concat, frame[op->a], result);
  return op + 1;
}

// To append in place has no safepoints. For a piece that is as long as the string, copying both costs no more in all.
const Op* append_long_piece(const Op* op, Frame& frame, const Ref<String>& head, const Ref<String>& tail) {
  StringBuilder both(head->size() + tail->size(), head->encoding());
  append_long(both, head->text());
  append_long(both, tail->text());
  assign(frame[op->a], both.finish());
  return op + 1;
}

// A temporary or a variable often still holds the string that it was given last time round, which then serves again.
[[gnu::always_inline]] inline const Op* put_bytes(const Op* op, Frame& frame, std::string_view bytes) {
  constexpr std::size_t most_slack = 32;
  Value& slot = frame[op->a];
  const Value& old = op->has(Op::Assigns) ? unguarded(slot) : slot;
  if (!old.is(Tag::Str) || old.as_string().is_shared() || old.as_string().capacity() - bytes.size() > most_slack)
    return put(op, frame, bytes);
  String& string = old.as_string();
  string.set_encoding(Encoding::Bytes);
  copy_bytes(string.writable_data(), bytes.data(), bytes.size());
  string.set_size(bytes.size());
  return op + 1;
}

// With its sign. Three digits hold nearly ten bits.
std::size_t most_digits(const Value& integer) { return std::bit_width(integer.as_uint()) * 5 / 16 + 1; }

// `out` has room for it.
[[gnu::always_inline]] inline char* write_integer(char* out, const Value& integer) {
  if (integer.as_uint() >> 32) return std::to_chars(out, out + longest_integer, integer.as_int()).ptr;
  return std::to_chars(out, out + longest_integer, static_cast<std::uint32_t>(integer.as_uint())).ptr;  // Much quicker.
}

[[gnu::always_inline]] inline char* write_bytes(char* out, std::string_view bytes) {
  copy_bytes(out, bytes.data(), bytes.size());
  return out + bytes.size();
}

// For strings of bytes and integers, which `result` has room for.
void join_simple(std::string_view separator, Values items, String& result) {
  char *const start = result.writable_data(), *out = start;
  for (const Value& item : items) {
    if (&item != items.data()) out = write_bytes(out, separator);
    out = item.is_int() ? write_integer(out, item) : write_bytes(out, item.as_string().view());
  }
  result.set_size(out - start);
}

// Joins short strings of bytes and integers in one pass. Gives the end, or null if there is anything else.
template <std::size_t Size>
[[gnu::always_inline]] inline char* join_short(const Frame& frame, std::span<const Operand> operands,
                                               std::array<char, Size>& buffer) {
  char *out = buffer.data(), *const end = out + Size;
  for (const Operand operand : operands) {
    const Value& piece = peek(frame[operand]);
    const auto room = static_cast<std::size_t>(end - out);
    if (is_narrow(piece) && piece.as_string().size() <= room) [[likely]]
      out = write_bytes(out, piece.as_string().view());
    else if (piece.is_int() && room >= longest_integer) out = write_integer(out, piece);
    else return nullptr;
  }
  return out;
}

[[gnu::always_inline]] inline bool are_one_variable(const Value& left, const Value& right) {
  return &left == &right || (left.is_box() && right.is_box() && left.counted() == right.counted());
}

// The pieces are strings and numbers.
void append_pieces(StringBuilder& result, const Frame& frame, std::span<const Operand> pieces) {
  for (const Operand operand : pieces) {
    const Value& piece = peek(frame[operand]);
    if (piece.is_string()) result.append(piece.as_string().text());
    else result.append(Text(piece));
  }
}

// For `$x = $before . $x . $after`. False, having done nothing, if the op is not like that.
bool surround_in_place(const Op* op, Frame& frame, std::span<const Operand> pieces) {
  Value& target = unguarded(frame[op->a]);
  const auto is_target = [&](Operand piece) { return &peek(frame[piece]) == &target; };
  if (!target.is_string() || target.as_string().is_shared() || std::ranges::count_if(pieces, is_target) != 1)
    return false;
  const auto own = std::ranges::find_if(pieces, is_target);
  StringBuilder before;
  append_pieces(before, frame, {pieces.begin(), own});
  target.overwrite(extended(prepended(target.take_string(), before.finish()),
                            [&](StringBuilder& result) { append_pieces(result, frame, {own + 1, pieces.end()}); }));
  return true;
}

}  // namespace

// Copies the pieces before the first safepoint, since another thread could assign to them.
[[gnu::noinline]] const Op* concat_long(const Op* op, Frame& frame, std::span<const Operand> operands,
                                        std::size_t size) {
  List pieces;
  for (const Operand operand : operands) pieces.push(peek(frame[operand]));
  StringBuilder result(size);
  for (const Value& piece : pieces) append_long(result, Text(piece));
  return put(op, frame, result.finish());
}

const Op* concat(const Op* op, Frame& frame) {
  const std::span<const Operand> all(frame.body.operand_lists.data() + op->b, op->c);
  std::span<const Operand> operands = all;
  Value* target = nullptr;
  // `$x = $x . $y` appends in place too.
  if (op->has(Op::Modifies) || (op->has(Op::Assigns) && are_one_variable(frame[all[0]], frame[op->a]))) {
    target = &unguarded(frame[op->a]);
    if (!target->is_string()) return concat_slow(op, frame, all);
    if (!op->has(Op::Modifies)) operands = all.subspan(1);
  }
  std::array<char, 256> buffer;
  if (const char* end = !target || is_narrow(*target) ? join_short(frame, operands, buffer) : nullptr) [[likely]] {
    if (!target) return put_bytes(op, frame, {buffer.data(), end});
    StringBuilder longer(target->take_string());
    longer.append_raw({buffer.data(), end});
    target->overwrite(longer.finish());
    return op + 1;
  }
  if (const Value& piece = peek(frame[operands[0]]);
      heap().rivals == Heap::Rivals::Threads && target && operands.size() == 1 && piece.is_string() &&
      is_long(piece.as_string().text()) && piece.as_string().size() >= target->as_string().size() &&
      piece.as_string().is_utf8() == target->as_string().is_utf8())
    return append_long_piece(op, frame, target->as_string(), piece.as_string());
  std::size_t size = 0;
  bool is_wide = target && target->as_string().is_utf8();
  for (const Operand operand : operands) {
    const Value& piece = peek(frame[operand]);
    if (&piece == target || !(piece.is_string() || piece.is_number())) return concat_slow(op, frame, all);
    size += piece.is_string() ? piece.as_string().size() : room_for_a_number;
    is_wide |= piece.is_string() && piece.as_string().is_utf8();
  }
  if (is_wide && frame.site().pragmas.has(hint::bytes)) return concat_slow(op, frame, all);
  const auto append_operands = [&](StringBuilder& result) { append_pieces(result, frame, operands); };
  if (target) {
    target->overwrite(extended(target->take_string(), append_operands));
    return op + 1;
  }
  if (size > buffer.size() && op->has(Op::Assigns) && surround_in_place(op, frame, operands)) return op + 1;
  if (size > undivided_work * bytes_per_unit) return concat_long(op, frame, all, size);
  StringBuilder result(size);
  append_operands(result);
  return put(op, frame, result.finish());
}

const Op* join(const Op* op, Frame& frame) {
  const Values run = run_of(op, frame), items = run.subspan(1);
  const Ref<String> separator = items.size() > 1 || !run[0].is_defined() ? to_string(run[0]) : nullptr;
  const TextView between = separator ? separator->text() : TextView();
  std::size_t size = between.bytes.size() * items.size();
  bool is_simple = !between.is_utf8();
  in_pieces(items.size(), [&](std::size_t start, std::size_t end) {
    for (const Value& item : items.subspan(start, end - start)) {
      size += item.is_string() ? item.as_string().size() : item.is_int() ? most_digits(item) : room_for_a_number;
      is_simple &= is_narrow(item) || item.is_int();
    }
  });
  StringBuilder result(size);
  if (is_simple && size <= undivided_work * bytes_per_unit) {
    join_simple(between.bytes, items, result.string());
  } else {
    Pace pace;
    for (const Value& item : items) {
      const std::size_t before = result.string().size();
      if (&item != items.data()) result.append(between);
      if (item.is_string()) append_long(result, item.as_string().text());
      else result.append(Text(item));
      pace.step(1 + (result.string().size() - before) / bytes_per_unit);
    }
  }
  drop_run(op, frame);
  if (result.string().is_utf8() && frame.site().pragmas.has(hint::bytes)) result.string().set_encoding(Encoding::Bytes);
  return put(op, frame, result.finish());
}

const Op* length(const Op* op, Frame& frame) {
  if (const Value& operand = peek(frame[op->b]); is_narrow(operand)) return put(op, frame, operand.as_string().size());
  const Value value = load(frame[op->b]);
  if (!value.is_defined()) return put(op, frame, {});
  const Ref<String> text = to_string(value);
  return put(op, frame, frame.site().pragmas.has(hint::bytes) ? text->size() : text->length());
}

const Op* substring(const Op* op, Frame& frame) {
  const Value &subject = peek(frame[op->b]), &offset = peek(frame[op->c]), &count = peek(frame[op->d]);
  if (subject.is_string() && offset.is_int() && count.is_int() && count.as_int() >= 0 &&
      (is_narrow(subject) || !frame.site().pragmas.has(hint::bytes))) {
    const String& text = subject.as_string();
    const std::size_t size = text.length(), start = offset.as_int() < 0 ? size + offset.as_int() : offset.as_int();
    if (start <= size) {
      const std::size_t end = std::min(size, start + count.as_uint());
      if (!text.is_utf8()) return put(op, frame, piece_of({text.view().substr(start, end - start)}));
      const std::size_t first = text.byte_offset(start);
      return put(op, frame, TextView{text.view().substr(first, text.byte_offset(end) - first), Encoding::Utf8});
    }
  }
  const List arguments{load(frame[op->b]), load(frame[op->c]), load(frame[op->d])};
  Value part = call_scalar(*machine().state<GeneralSubstr>().native, arguments);
  for (const Operand number : {op->c, op->d})
    if (peek(frame[number]).is(Tag::Str)) note_numeric_use(peek(frame[number]));
  return put(op, frame, std::move(part));
}

const Op* ref(const Op* op, Frame& frame) {
  const Value& operand = peek(frame[op->b]);
  if (!operand.is_reference() && !operand.is(Tag::Magic)) return put(op, frame, false);
  if (const Stash* package = operand.blessed()) return put(op, frame, Value::sharing(Tag::Str, *package->name));
  if (!operand.is(Tag::ArrayRef) && !operand.is(Tag::HashRef))
    return put(op, frame, in_registers(ref_of(load(frame[op->b]))));
  const CommonStrings& names = CommonStrings::get();
  return put(op, frame, Value(operand.is(Tag::ArrayRef) ? names.array : names.hash));
}

}  // namespace skein::op
