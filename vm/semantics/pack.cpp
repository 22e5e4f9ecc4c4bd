// Perl's pack. The result is bytes until a field needs more; then it is upgraded, and the groups' starts move with it.
#include "vm/semantics/pack.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "vm/base/safepoint.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/characters.hpp"
#include "vm/characters/utf8_diagnosis.hpp"
#include "vm/semantics/pack_template.hpp"
#include "vm/semantics/packed_pointers.hpp"

namespace skein {
namespace {

using namespace packing;

// Base 128, most significant digit first, with the top bit set in all but the last byte.
std::string compressed(std::uint64_t number) {
  std::string bytes(1, static_cast<char>(number & 0x7F));
  while (number >>= 7) bytes.insert(bytes.begin(), static_cast<char>(number | 0x80));
  return bytes;
}

// The same for a number of any size, in decimal.
std::string compressed(std::string digits) {
  std::string bytes;
  do {
    unsigned remainder = 0;
    for (char& digit : digits) {
      remainder = remainder * 10 + static_cast<unsigned>(digit - '0');
      digit = static_cast<char>('0' + remainder / 128);
      remainder %= 128;
    }
    bytes += static_cast<char>(bytes.empty() ? remainder : remainder | 0x80);
    digits.erase(0, digits.find_first_not_of('0'));
  } while (!digits.empty());
  std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

void append_uuencoded_line(std::string& out, std::string_view bytes) {
  const auto letter = [](std::size_t bits) { return static_cast<char>(bits & 63 ? ' ' + (bits & 63) : '`'); };
  out += letter(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::size_t bits = 0;
    for (std::size_t index = at; index < at + 3; ++index)
      bits = bits << 8 | (index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0);
    out += {letter(bits >> 18), letter(bits >> 12), letter(bits >> 6), letter(bits)};
  }
  out += '\n';
}

class Packer {
 public:
  explicit Packer(Values values) : values_(values) {}

  Ref<String> run(Template items) {
    if (items.starts_in_utf8_mode()) enter_utf8_mode();
    pack_items(items);
    if (out_.string().is_utf8()) utf8::require_valid(out_.string().view(), " in pack");
    return out_.finish();
  }

 private:
  // The output.

  std::size_t size() { return out_.string().size(); }
  bool encodes_bytes() { return !in_utf8_mode_ && out_.string().is_utf8(); }

  void put(std::string_view bytes) {
    if (in_utf8_mode_) out_.append_raw(bytes);
    else out_.append(bytes);
  }

  void upgrade() {
    if (out_.string().is_utf8()) return;
    const char* bytes = out_.string().data();
    for (GroupStart* group = group_; group; group = group->outer)
      group->offset +=
          static_cast<std::size_t>(std::count_if(bytes, bytes + group->offset, [](char byte) { return byte & 0x80; }));
    out_.upgrade();
  }

  void enter_utf8_mode() {
    upgrade();
    in_utf8_mode_ = true;
  }

  void truncate(std::size_t new_size) {
    out_.string().set_size(new_size);
    for (GroupStart* group = group_; group; group = group->outer) group->offset = std::min(group->offset, new_size);
  }

  // Values.

  const Value& next_value() {
    if (own_value_) return *std::exchange(own_value_, nullptr);
    return next_ < values_.size() ? values_[next_++] : missing_;
  }
  std::size_t values_left() const { return own_value_ ? 1 : values_.size() - next_; }
  std::size_t repeats(const Item& item) const { return item.is_star() ? values_left() : item.count; }

  Value next_finite(char type) {
    Value number = to_number(next_value());
    if (!is_finite(number)) fail("Cannot pack " + to_utf8(number) + " with " + quoted(type));
    return number;
  }

  // A string's characters as bytes, with a warning if any does not fit.
  static std::string narrowed(const String& string, char type, const Template& items) {
    if (!string.is_utf8()) return std::string(string.view());
    std::string bytes;
    bool wrapped = false;
    for (std::size_t at = 0; at < string.size();) {
      const std::uint64_t character = utf8::decode(string.view(), at);
      wrapped |= character > 0xFF;
      bytes += static_cast<char>(character);
    }
    if (wrapped) items.warn("Character(s) in " + quoted(type) + " format wrapped");
    return bytes;
  }

  // Items.

  void pack_items(Template items) {
    for (Item item; items.next(item);) {
      while (item.counts_next) {
        Item counted;
        if (!items.next(counted)) items.fail("Code missing after '/'");
        pack_count(item, counted, items);
        item = counted;
      }
      pack_item(item, items);
    }
  }

  // The "N/" of "N/a*".
  void pack_count(const Item& item, const Item& counted, const Template& items) {
    std::size_t count = values_left();
    if (counted.type == 'a' || counted.type == 'A' || counted.type == 'Z') {
      if (counted.repeat == Item::Repeat::Counted) count = counted.count;
      else count = (next_ < values_.size() ? length_of(values_[next_]) : 0) + (counted.type == 'Z');
    } else if (counted.repeat == Item::Repeat::Counted) {
      count = std::min(count, counted.count);
    }
    const Value value = count;
    own_value_ = &value;
    pack_item(item, items);
    own_value_ = nullptr;
    count_for_next_ = count;
  }

  static std::size_t length_of(const Value& value) {
    if (!value.is_defined()) return 0;
    const Ref<String> string = to_string(value);
    return visible_encoding(string->encoding()) == Encoding::Utf8 ? string->length() : string->size();
  }

  void pack_item(Item item, const Template& items) {
    if (count_for_next_) {
      item.count = *std::exchange(count_for_next_, std::nullopt);
      item.repeat = Item::Repeat::Unstated;
    }
    if (item.switches_mode()) {
      if (item.type == 'U') enter_utf8_mode();
      else in_utf8_mode_ = false;
      return;
    }
    if (const auto layout = integer_layout(item)) return pack_integers(item, *layout, items);
    switch (item.type) {
      case '(': return pack_group(item, items);
      case 'a':
      case 'A':
      case 'Z': return pack_string(item, items);
      case 'b':
      case 'B':
      case 'h':
      case 'H': return pack_digits(item);
      case 'u': return pack_uuencoded(item, items);
      case 'x':
      case 'X':
      case '@':
      case '.': return move(item, items);
      case 'P': return pack_pointer(item);
      case '%': fail("'%' may not be used in pack");
      case 'f':
      case 'd':
      case 'F':
      case 'D':
      case 'p':
      case 'U':
      case 'w':
      case 'W':
        for (std::size_t left = repeats(item); left; --left, pace_.step()) pack_one(item, items);
        return;
      default: items.fail_invalid_type(item.type);
    }
  }

  void pack_one(const Item& item, const Template& items) {
    switch (item.type) {
      case 'f': return pack_float<float>(item);
      case 'D': return pack_float<long double>(item);
      case 'p': return pack_pointer(item);
      case 'U': return pack_utf8();
      case 'w': return pack_compressed(items);
      case 'W': return pack_character(items);
      default: return pack_float<double>(item);
    }
  }

  void pack_group(const Item& item, const Template& items) {
    const Template contents = items.inside(item);
    const bool was_in_utf8_mode = in_utf8_mode_;
    GroupStart start{0, group_};
    group_ = &start;
    for (std::size_t left = repeats(item); left; --left, pace_.step()) {
      const std::pair before{size(), values_left()};
      start.offset = size();
      pack_items(contents);
      in_utf8_mode_ = was_in_utf8_mode;
      if (item.is_star() && !values_left()) break;
      if (before == std::pair{size(), values_left()}) break;  // Every further round would do the same.
    }
    group_ = start.outer;
  }

  void pack_integers(const Item& item, const IntegerLayout& layout, const Template& items) {
    for (std::size_t left = repeats(item); left; --left, pace_.step()) {
      const Value number = next_finite(item.type);
      const std::uint64_t bits =
          layout.is_signed ? static_cast<std::uint64_t>(number_to_int(number)) : number_to_uint(number);
      if (layout.size == 1 && bits + (layout.is_signed ? 128 : 0) > 0xFF)
        items.warn("Character in " + quoted(item.type) + " format wrapped");
      auto bytes = std::bit_cast<std::array<char, 8>>(bits);
      char* first = bytes.data() + (std::endian::native == std::endian::little ? 0 : bytes.size() - layout.size);
      reorder(first, layout.size, layout.order);
      put({first, layout.size});
    }
  }

  template <class Float>
  void pack_float(const Item& item) {
    double number = to_double(next_value());
    if (std::is_same_v<Float, float> && std::fabs(number) > FLT_MAX) number = std::copysign(HUGE_VAL, number);
    const auto converted = static_cast<Float>(number);
    // An x87 number fills only ten of its bytes.
    constexpr std::size_t significant = std::numeric_limits<Float>::digits == 64 ? 10 : sizeof(Float);
    std::array<char, sizeof(Float)> bytes{};
    std::memcpy(bytes.data(), &converted, significant);
    reorder(bytes.data(), bytes.size(), item.order);
    put({bytes.data(), bytes.size()});
  }

  void pack_utf8() {
    std::array<char, utf8::max_sequence> bytes;
    put({bytes.data(), utf8::encode(checked_code_point(number_to_uint(next_finite('U'))), bytes.data())});
  }

  void pack_character(const Template& items) {
    const std::uint64_t character = number_to_uint(next_finite('W'));
    if (in_utf8_mode_) {
      if (character > 0xFF) items.warn("Character in 'W' format wrapped");
      return out_.append(1, static_cast<char>(character));
    }
    if (character > 0xFF) upgrade();
    out_.append_character(checked_code_point(character));
  }

  void pack_compressed(const Template& items) {
    const Value& value = next_value();
    const Value number = to_number(value);
    if (!is_finite(number)) items.fail("Cannot compress " + to_utf8(number));
    const double magnitude = number_to_double(number);
    if (magnitude < 0) items.fail("Cannot compress negative numbers");
    if (!number.is_num() || magnitude < 0x1p64) return put(compressed(number_to_uint(number)));
    if (value.is_num()) {
      std::array<char, DBL_MAX_10_EXP + 2> digits;
      std::snprintf(digits.data(), digits.size(), "%.0f", magnitude);
      return put(compressed(digits.data()));
    }
    std::string digits = to_utf8(value);
    digits.erase(0, digits.find_first_not_of(" +"));
    digits.erase(std::min(digits.find('.'), digits.size()));
    if (digits.find_first_not_of("0123456789") != digits.npos) items.fail("Can only compress unsigned integers");
    put(compressed(std::move(digits)));
  }

  void pack_pointer(const Item& item) {
    const Value& value = next_value();
    const char* address = nullptr;
    if (value.is_defined()) {
      if (value.is_string() && !value.as_string().is_shared())
        warn(Warning::Pack, "Attempt to pack pointer to temporary value");
      address = lend_address(*to_string(value));
    }
    auto bytes = std::bit_cast<std::array<char, sizeof address>>(address);
    reorder(bytes.data(), bytes.size(), item.order);
    put({bytes.data(), bytes.size()});
  }

  void pack_string(const Item& item, const Template& items) {
    Ref<String> string = to_string(next_value());
    if (string->is_utf8() && uses_bytes()) string = String::make(string->view());
    if (string->is_utf8() && in_utf8_mode_) string = String::make(narrowed(*string, item.type, items));
    const std::size_t length = string->length();
    const std::size_t terminator = item.type == 'Z';
    const std::size_t width = item.is_star() ? length + terminator : item.count;
    const std::size_t kept = std::min(length, width ? width - terminator : 0);
    const std::string_view bytes = string->view().substr(0, string->byte_offset(kept));
    if (string->is_utf8()) {
      upgrade();
      out_.append_raw(bytes);
    } else {
      put(bytes);
    }
    out_.append(width - kept, item.type == 'A' ? ' ' : '\0');
  }

  // Bits or nybbles, each written as a character.
  void pack_digits(const Item& item) {
    const Ref<String> string = to_string(next_value());
    const std::string_view digits = string->view();
    const std::size_t count = item.is_star() ? string->length() : item.count;
    const unsigned bits = item.type == 'b' || item.type == 'B' ? 1 : 4;
    const unsigned per_byte = 8 / bits;
    const bool high_first = item.type < 'a';

    std::string bytes;
    for (std::size_t index = 0, at = 0; index < count && at < digits.size(); ++index) {
      std::uint64_t digit = string->is_utf8() ? utf8::decode(digits, at) : static_cast<unsigned char>(digits[at++]);
      if (bits == 4 && (digit | 0x20) >= 'a' && (digit | 0x20) <= 'z') digit += 9;
      const auto place = static_cast<unsigned>(index % per_byte) * bits;
      if (!place) bytes += '\0';
      bytes.back() =
          static_cast<char>(bytes.back() | (digit & ((1U << bits) - 1)) << (high_first ? 8 - bits - place : place));
    }
    put(bytes);
    out_.append((count + per_byte - 1) / per_byte - bytes.size(), '\0');
  }

  void pack_uuencoded(const Item& item, const Template& items) {
    constexpr std::size_t usual_line = 45, longest_line = 63;
    std::size_t line = item.is_star() || item.count <= 2 ? usual_line : item.count / 3 * 3;
    if (line > longest_line) {
      items.warn("Field too wide in 'u' format");
      line = longest_line;
    }
    const std::string bytes = narrowed(*to_string(next_value()), 'u', items);
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += line)
      append_uuencoded_line(text, std::string_view(bytes).substr(at, line));
    put(text);
  }

  // x, X, @ and . fill with NULs or truncate.
  void move(const Item& item, const Template& items) {
    const bool is_absolute = item.type == '@' || item.type == '.';
    const bool by_characters = encodes_bytes() && !(is_absolute && item.shriek);
    const auto length_from = [&](std::size_t start) {
      return static_cast<std::int64_t>(by_characters ? utf8::length(out_.string().view().substr(start))
                                                     : size() - start);
    };
    const auto count = static_cast<std::int64_t>(item.is_star() ? 0 : item.count);

    std::int64_t distance = item.type == 'X' ? -count : count;
    if (item.type == '@') {
      distance = count - length_from(group_->offset);
    } else if (item.type == '.') {
      const std::int64_t position = std::max(number_to_int(next_finite('.')), -INT64_MAX / 2);
      distance = position - length_from(item.is_star() ? 0 : count ? group_->enclosing(item.count) : size());
    } else if (item.shriek && count) {
      const std::int64_t excess = length_from(0) % count;
      distance = item.type == 'X' ? -excess : (count - excess) % count;
    }
    if (distance >= 0) return out_.append(static_cast<std::size_t>(distance), '\0');

    std::size_t end = size();
    for (; distance < 0; ++distance) {
      if (!end) items.fail(quoted(item.type == '.' ? '.' : 'X') + " outside of string");
      --end;
      while (by_characters && end && utf8::is_continuation(out_.string().data()[end])) --end;
    }
    truncate(end);
  }

  const Values values_;
  std::size_t next_ = 0;
  const Value missing_{false};                 // Both "" and 0.
  const Value* own_value_ = nullptr;           // The count, while the item before a slash is packed.
  std::optional<std::size_t> count_for_next_;  // The same count, for the item after it.
  StringBuilder out_{16};
  bool in_utf8_mode_ = false;
  GroupStart whole_;
  GroupStart* group_ = &whole_;
  Pace pace_;
};

}  // namespace

Ref<String> pack(const String& pack_template, Values values) {
  return Packer(values).run({pack_template.view(), Direction::Pack});
}

}  // namespace skein
