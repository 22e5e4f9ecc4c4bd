// Finding, reading and replacing parts of strings: index, rindex, substr, chop and chomp.
#include <algorithm>
#include <cstring>

#include "vm/base/utf8.hpp"
#include "vm/builtins/string_edit.hpp"
#include "vm/builtins/text_builtins.hpp"
#include "vm/characters/characters.hpp"
#include "vm/characters/common_strings.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/text/position_keeper.hpp"

namespace skein {
namespace {

constexpr std::int64_t far_away = INT64_MAX / 4;

// An offset or a length, limited so that sums of them cannot overflow.
std::int64_t to_position(const Value& value) {
  if (value.is_int()) return std::clamp(value.as_int(), -far_away, far_away);
  const Value number = to_number(value);
  return number_to_double(number) >= static_cast<double>(far_away) ? far_away
                                                                   : std::max(number_to_int(number), -far_away);
}

// A value's string as the running statement sees it.
Ref<String> visible_string(const Value& value) {
  Ref<String> string = to_string(value);
  return string->is_utf8() && uses_bytes() ? String::make(string->view()) : string;
}

// The same characters in that encoding; null if they cannot be had in it.
Ref<String> recoded(String& string, Encoding encoding) {
  if (string.encoding() == encoding || string.is_ascii()) return string;
  return encoding == Encoding::Utf8 ? upgraded(string) : downgraded(string);
}

enum class Search : std::uint8_t { Forwards, Backwards };

std::size_t find_at_once(std::string_view text, std::string_view wanted, std::size_t from) {
  // memmem never takes quadratic time, but is slower to start.
  if (wanted.size() < 4) return text.find(wanted, from);
  const void* found = memmem(text.data() + from, text.size() - from, wanted.data(), wanted.size());
  return found ? static_cast<std::size_t>(static_cast<const char*>(found) - text.data()) : text.npos;
}

[[gnu::noinline]] std::size_t find_in_pieces(std::string_view text, std::string_view wanted, std::size_t from) {
  const std::size_t window = undivided_work * bytes_per_unit + wanted.size();
  for (;; from += window, safepoint(undivided_work)) {
    const std::string_view near = text.substr(0, from + window + wanted.size());
    const std::size_t found = find_at_once(near, wanted, from);
    charge((std::min(found, near.size()) - from) / bytes_per_unit);
    if (found != text.npos || near.size() == text.size()) return found;
  }
}

std::size_t find_bytes(std::string_view text, std::string_view wanted, std::size_t from) {
  return text.size() - from <= undivided_work ? find_at_once(text, wanted, from) : find_in_pieces(text, wanted, from);
}

std::size_t find_bytes_backwards(std::string_view text, std::string_view wanted, std::size_t from) {
  constexpr std::size_t window = undivided_work * 4;
  for (;; from -= window + 1, safepoint(undivided_work)) {
    const std::size_t start = from - std::min(from, window);
    const std::size_t found = text.substr(start).rfind(wanted, from - start);
    if (found != text.npos) return start + found;
    if (start == 0) return text.npos;
  }
}

template <Search Direction>
void find_substring(Call& call) {
  std::int64_t position = Direction == Search::Forwards ? 0 : far_away;
  if (call.size() > 2) position = to_position(call[2]);
  const Ref<String> text = to_string(call[0]);
  Ref<String> wanted = to_string(call[1]);
  const bool as_bytes = (!text->is_utf8() && !wanted->is_utf8()) || uses_bytes();
  if (!as_bytes && !(wanted = recoded(*wanted, text->encoding()))) return call.give(-1);

  if (Direction == Search::Backwards && position < 0 && wanted->size()) return call.give(-1);

  std::size_t from = std::min(static_cast<std::size_t>(std::max<std::int64_t>(position, 0)), text->size());
  if (!as_bytes && from < text->size()) from = text->byte_offset(from);
  const std::size_t found = Direction == Search::Forwards ? find_bytes(text->view(), wanted->view(), from)
                                                          : find_bytes_backwards(text->view(), wanted->view(), from);
  if (found == std::string_view::npos) return call.give(-1);
  call.give(as_bytes ? found : text->character_offset(found));
}

// The arguments of substr. Negative ones count from the end.
struct Selection {
  std::int64_t offset = 0;
  std::int64_t length = far_away;
};

// Nothing if the selection is wholly outside the string.
std::optional<ByteRange> locate(const String& string, Encoding encoding, Selection selection) {
  const bool is_wide = encoding == Encoding::Utf8;
  // Counting the characters of a wide string takes time, so do without when its size in bytes serves as well.
  const bool needs_length = is_wide && (selection.offset < 0 || selection.length < 0);
  const auto length = static_cast<std::int64_t>(needs_length ? string.length() : string.size());
  const std::int64_t start = selection.offset < 0 ? length + selection.offset : selection.offset;
  const std::int64_t end = selection.length < 0 ? length + selection.length : start + selection.length;
  if (start > length || (start < 0 && end < 0)) return std::nullopt;

  const auto first = static_cast<std::size_t>(std::max<std::int64_t>(start, 0));
  const auto last = static_cast<std::size_t>(std::clamp(end, static_cast<std::int64_t>(first), length));
  if (!is_wide) return ByteRange{first, last - first};
  const std::size_t first_byte = string.byte_offset(first);
  if (first_byte == string.size() && first > string.length()) return std::nullopt;
  return ByteRange{first_byte, (last >= string.size() ? string.size() : string.byte_offset(last)) - first_byte};
}

Value read_part(const Value& value, Selection selection) {
  const Ref<String> string = to_string(value);
  const Encoding encoding = visible_encoding(string->encoding());
  if (const auto range = locate(*string, encoding, selection))
    return String::make({string->data() + range->start, range->size}, encoding);
  warn(Warning::Substr, "substr outside of string");
  return {};
}

// Gives the part that was replaced, unless nothing is wanted.
Value replace_part(Scalar& variable, Selection selection, Ref<String> replacement, Want want) {
  if (variable.has(Referent::ReadOnly)) fail_read_only();
  Ref<String> string;
  {
    const Value old = variable.get();
    if (old.is_reference()) warn(Warning::Substr, "Attempt to use reference as lvalue in substr");
    string = visible_string(old);
  }
  if (replacement->is_utf8() && !string->is_utf8()) string = upgraded(*string);
  replacement = recoded(*replacement, string->encoding());
  const auto range = locate(*string, string->encoding(), selection);
  if (!range) fail("substr outside of string");
  Value replaced;
  if (want != Want::Void) replaced = String::make(string->view().substr(range->start, range->size), string->encoding());
  replace_bytes(variable, std::move(string), *range, replacement->view());
  return replaced;
}

// What `\substr(...)` points to. After an assignment it stands for the text that was put in.
class SubstringMagic : public Magic {
 public:
  SubstringMagic(Scalar& variable, Selection selection) : variable_(variable), selection_(selection) {}

  // The variable may be another of these.
  Value get() override {
    check_stack_headroom();
    return read_part(variable_->get(), selection_);
  }

  void set(const Value& value) override {
    check_stack_headroom();
    const Ref<String> replacement = visible_string(value);
    const auto inserted = static_cast<std::int64_t>(replacement->length());
    const Value replaced = replace_part(*variable_, selection_, replacement, Want::Scalar);
    if (selection_.offset < 0) selection_.offset += static_cast<std::int64_t>(replaced.as_string().length()) - inserted;
    if (selection_.length >= 0 && selection_.length != far_away) selection_.length = inserted;
  }

 private:
  Ref<Scalar> variable_;
  Selection selection_;
};

// From the arguments of "substr=" and "\substr".
Selection lvalue_selection(const Call& call) { return {to_position(call[1]), to_position(call[2])}; }

void substr(Call& call) {
  if (call.size() > 3) fail_read_only();
  const Selection selection{to_position(call[1]), call.size() > 2 ? to_position(call[2]) : far_away};
  call.give(read_part(call[0], selection));
}

void assign_substr(Call& call) {
  const Selection selection = lvalue_selection(call);
  call.give(replace_part(call[0].as<Scalar>(), selection, visible_string(call[3]), call.want));
}

void refer_to_substr(Call& call) {
  const Ref<Scalar> part = Scalar::make_magical(make<SubstringMagic>(call[0].as<Scalar>(), lvalue_selection(call)));
  part->set(Referent::IsLvalue);
  call.give(Value::reference(*part));
}

// The string that chop or chomp is to shorten.
Ref<String> string_to_shorten(Scalar& variable) {
  if (variable.has(Referent::ReadOnly)) fail_read_only();
  return to_string(variable.value.is(Tag::Magic) ? variable.get() : variable.value);
}

void chop(Call& call) {
  Value removed = call.size() == 0 ? "" : Value();
  for (const Value& reference : call.arguments) {
    auto& variable = reference.as<Scalar>();
    Ref<String> string = string_to_shorten(variable);
    const Encoding encoding = visible_encoding(string->encoding());
    const std::size_t size = string->size();
    std::size_t last = size ? size - 1 : 0;
    while (encoding == Encoding::Utf8 && last && utf8::is_continuation(string->data()[last])) --last;
    removed = piece_of({string->view().substr(last), encoding});
    if (size) replace_bytes(variable, std::move(string), {last, size - last}, "");
  }
  call.give(std::move(removed));
}

// Gives the number of characters removed.
std::size_t chomp_one(Scalar& variable, String& separator) {
  Ref<String> string = string_to_shorten(variable);
  const std::string_view text = string->view();
  ByteRange ending;
  std::size_t characters = 0;
  if (separator.size() == 0) {  // Paragraph mode.
    ending.start = text.find_last_not_of('\n') + 1;
    characters = ending.size = text.size() - ending.start;
  } else if (const Ref<String> wanted = recoded(separator, string->encoding());
             wanted && text.ends_with(wanted->view())) {
    ending = {text.size() - wanted->size(), wanted->size()};
    characters = separator.length();
  }
  if (ending.size) replace_bytes(variable, std::move(string), ending, "");
  return characters;
}

// The usual case: one line of bytes that only its variable holds, and a separator of one byte.
bool chomp_in_place(Call& call, const Value& separator) {
  if (call.size() != 1 || !separator.is_string() || separator.as_string().size() != 1) return false;
  const Scalar& variable = call[0].as<Scalar>();
  if (variable.has(Scalar::guarded) || !variable.value.is(Tag::Str)) return false;
  String& line = variable.value.as_string();
  if (line.is_utf8() || line.is_shared()) return false;
  const bool has_ending = line.view().ends_with(separator.as_string().data()[0]);
  if (has_ending) line.set_size(line.size() - 1);
  call.give(has_ending ? 1 : 0);
  return true;
}

void chomp(Call& call) {
  if (chomp_in_place(call, thread_variables().input_separator)) return;
  const Value setting = load(thread_variables().input_separator);
  std::size_t removed = 0;
  if (setting.is_defined() && !setting.is_reference()) {
    const Ref<String> separator = to_string(setting);
    for (const Value& reference : call.arguments) removed += chomp_one(reference.as<Scalar>(), *separator);
  }
  call.give(removed);
}

}  // namespace

void install_substring_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("index", find_substring<Search::Forwards>);
  builtins.define_native("rindex", find_substring<Search::Backwards>);
  builtins.define_native("substr", substr);
  builtins.define_native("substr=", assign_substr);
  builtins.define_native("\\substr", refer_to_substr);
  builtins.define_native("chop", chop);
  builtins.define_native("chomp", chomp);
}

}  // namespace skein
