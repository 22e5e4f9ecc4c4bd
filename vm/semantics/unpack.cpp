// Perl's unpack. Positions are byte offsets into the data, which is upgraded first if the template needs UTF-8 mode.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "vm/base/safepoint.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/characters.hpp"
#include "vm/characters/utf8_diagnosis.hpp"
#include "vm/semantics/pack.hpp"
#include "vm/semantics/pack_template.hpp"
#include "vm/semantics/packed_pointers.hpp"

namespace skein {
namespace {

using namespace packing;

constexpr std::size_t unlimited = SIZE_MAX;

constexpr auto set_bits_in = [] {
  std::array<std::uint8_t, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) table[byte] = static_cast<std::uint8_t>(std::popcount(byte));
  return table;
}();

// The "%32" of "%32C*": the sum of the next item's values, modulo a power of two.
class Checksum {
 public:
  explicit Checksum(std::size_t bits) : bits_(bits) {}

  void add(const Value& number) {
    has_fraction_ |= number.is_num();
    real_sum_ += number_to_double(number);
    if (!number.is_num()) sum_ += number.as_uint();
  }

  Value result() const {
    if (!has_fraction_ && bits_ <= 64) return bits_ == 64 ? sum_ : sum_ & ((std::uint64_t{1} << bits_) - 1);
    const double modulus = std::ldexp(1.0, static_cast<int>(std::min<std::size_t>(bits_, 1023)));
    const double remainder = std::fmod(real_sum_, modulus);
    return remainder < 0 ? std::fmod(remainder + modulus, modulus) : remainder;
  }

 private:
  std::size_t bits_;
  std::uint64_t sum_ = 0;
  double real_sum_ = 0;
  bool has_fraction_ = false;
};

// Multiplies a decimal number by 128 and adds to it.
void shift_in(std::string& digits, unsigned carry) {
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += static_cast<unsigned>(*digit - '0') * 128;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry) digits.insert(0, std::to_string(carry));
}

class Unpacker {
 public:
  Unpacker(String& data, Unpacked wanted) : string_(data), wanted_(wanted) {}

  List run(Template items) {
    if (string_->is_utf8() && uses_bytes()) string_ = String::make(string_->view());
    was_utf8_ = string_->is_utf8();
    if (items.ever_uses_utf8_mode()) string_ = upgraded(*string_);
    data_ = string_->view();
    decodes_ = string_->is_utf8() && !items.starts_in_utf8_mode();
    unpack_items(items);
    if (wanted_ == Unpacked::FirstOnly) results_.truncate(1);
    return std::move(results_);
  }

 private:
  // The input.

  bool at_end() const { return at_ >= data_.size(); }
  std::uint64_t next_character() {
    return decodes_ ? utf8::decode(data_, at_) : static_cast<unsigned char>(data_[at_++]);
  }

  // Reads one field of fixed size, or leaves the position alone if there is not enough for it.
  bool read(char* bytes, std::size_t size, char type, const Template& items) {
    if (size > data_.size() - at_) return false;
    if (!decodes_) {
      std::memcpy(bytes, data_.data() + at_, size);
      at_ += size;
      return true;
    }
    std::size_t at = at_;
    bool wrapped = false;
    for (std::size_t index = 0; index < size; ++index) {
      if (at >= data_.size()) return false;
      const std::uint64_t character = utf8::decode(data_, at);
      wrapped |= character > 0xFF;
      bytes[index] = static_cast<char>(character);
    }
    at_ = at;
    if (wrapped) items.warn("Character(s) in " + quoted(type) + " format wrapped");
    return true;
  }

  unsigned next_byte(char type, const Template& items) {
    const std::uint64_t character = next_character();
    if (character > 0xFF) items.warn("Character in " + quoted(type) + " format wrapped");
    return character & 0xFF;
  }

  // Goes forward by up to `count` characters or bytes, and gives how many it fell short.
  std::size_t advance(std::size_t count, bool by_characters) {
    if (!by_characters) {
      const std::size_t step = std::min(count, data_.size() - at_);
      at_ += step;
      return count - step;
    }
    for (; count && !at_end(); --count) at_ = std::min(at_ + utf8::sequence_size(data_[at_]), data_.size());
    return count;
  }

  std::size_t distance(std::size_t from, std::size_t to, bool by_characters) const {
    return by_characters ? utf8::length(data_.substr(from, to - from)) : to - from;
  }

  // The output.

  void give_number(Value number) {
    if (checksum_) checksum_->add(number);
    else results_.push(std::move(number));
  }
  bool has_enough() const { return wanted_ == Unpacked::FirstOnly && !results_.empty(); }

  // Sums what `worth` makes of each of the next `count` bytes.
  template <class Worth>
  void add_bytes(std::size_t count, const Worth& worth) {
    const std::string_view bytes = data_.substr(at_, count);
    checksum_->add(std::transform_reduce(bytes.begin(), bytes.end(), std::uint64_t{0}, std::plus(), [&](char byte) {
      return std::uint64_t{worth(static_cast<unsigned char>(byte))};
    }));
    at_ += bytes.size();
  }
  void give_characters(std::size_t count) {
    if (checksum_ && !decodes_) return add_bytes(count, std::identity());
    for (; count && !at_end(); --count, pace_.step()) give_number(next_character());
  }

  // Items.

  void unpack_items(Template items) {
    for (Item item; items.next(item) && !has_enough();) {
      if (item.type == '%') {
        const std::size_t bits = item.repeat == Item::Repeat::Counted ? item.count : 16;
        checksum_ = bits ? std::optional(Checksum(bits)) : std::nullopt;
        continue;
      }
      for (;;) {
        const std::size_t results_before = results_.size();
        const bool was_at_end = at_end();
        unpack_item(item, items);
        if (checksum_) results_.push(std::exchange(checksum_, std::nullopt)->result());
        if (!item.counts_next) break;
        if (was_at_end && !results_.empty()) items.fail("length/code after end of string");
        if (results_.size() == results_before) return;
        item = counted_item(items);
      }
    }
  }

  // The item after a slash, with the count that has just been unpacked.
  Item counted_item(Template& items) {
    const std::int64_t count = to_int(results_.pop());
    if (count < 0) items.fail("Negative '/' count");
    Item item;
    if (!items.next(item)) items.fail("Code missing after '/'");
    if (item.repeat == Item::Repeat::Counted) items.fail("Count after length/code");
    item.count = static_cast<std::size_t>(count);
    item.repeat = Item::Repeat::Unstated;
    return item;
  }

  std::size_t repeats(const Item& item) const {
    const std::size_t count = item.is_star() ? unlimited : item.count;
    return wanted_ == Unpacked::FirstOnly && !checksum_ && !item.counts_next ? std::min<std::size_t>(count, 1) : count;
  }

  void unpack_item(const Item& item, const Template& items) {
    if (item.switches_mode()) {
      decodes_ = item.type == 'C' && string_->is_utf8();
      return;
    }
    if (item.type == 'C' || item.type == 'W') return give_characters(repeats(item));
    if (const auto layout = integer_layout(item)) return unpack_integers(item, *layout, items);
    switch (item.type) {
      case '(': return unpack_group(item, items);
      case 'a':
      case 'A':
      case 'Z': return unpack_string(item);
      case 'b':
      case 'B':
      case 'h':
      case 'H': return unpack_digits(item, items);
      case 'f': return unpack_floats<float>(item, items);
      case 'd':
      case 'F': return unpack_floats<double>(item, items);
      case 'D': return unpack_floats<long double>(item, items);
      case 'U': return unpack_utf8(item, items);
      case 'w': return unpack_compressed(item, items);
      case 'u': return unpack_uuencoded();
      case 'p':
      case 'P': return unpack_pointers(item, items);
      case 'x':
      case 'X':
      case '@': return move(item, items);
      case '.': return unpack_position(item);
      case '/': items.fail("'/' must follow a numeric type");
      default: items.fail_invalid_type(item.type);
    }
  }

  void unpack_group(const Item& item, const Template& items) {
    const Template contents = items.inside(item);
    const bool decoded = decodes_;
    const std::optional<Checksum> checksum = std::exchange(checksum_, std::nullopt);
    GroupStart start{0, group_};
    group_ = &start;
    // A group that consumes nothing must not repeat for ever.
    for (std::size_t left = item.is_star() ? data_.size() - at_ : item.count; left && !has_enough();
         --left, pace_.step()) {
      start.offset = at_;
      const std::size_t results_before = results_.size();
      unpack_items(contents);
      decodes_ = decoded;
      if (item.is_star() && at_end()) break;
      if (at_ == start.offset && results_.size() == results_before) break;  // The count may have come from the data.
    }
    group_ = start.outer;
    checksum_ = checksum;
  }

  void unpack_integers(const Item& item, const IntegerLayout& layout, const Template& items) {
    const unsigned unused_bits = 64 - 8 * static_cast<unsigned>(layout.size);
    for (std::size_t left = repeats(item); left; --left, pace_.step()) {
      std::array<char, 8> bytes{};
      char* first = bytes.data() + (std::endian::native == std::endian::little ? 0 : bytes.size() - layout.size);
      if (!read(first, layout.size, item.type, items)) break;
      reorder(first, layout.size, layout.order);
      const auto bits = std::bit_cast<std::uint64_t>(bytes);
      give_number(layout.is_signed ? Value(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits)
                                   : Value(bits));
    }
  }

  template <class Float>
  void unpack_floats(const Item& item, const Template& items) {
    std::array<char, sizeof(Float)> bytes;
    for (std::size_t left = repeats(item); left && read(bytes.data(), bytes.size(), item.type, items);
         --left, pace_.step()) {
      reorder(bytes.data(), bytes.size(), item.order);
      Float number = 0;
      std::memcpy(&number, bytes.data(), bytes.size());
      give_number(static_cast<double>(number));
    }
  }

  void unpack_utf8(const Item& item, const Template& items) {
    std::array<char, utf8::max_sequence> bytes;
    for (std::size_t left = repeats(item); left && !at_end(); --left, pace_.step()) {
      const std::size_t start = at_;
      std::size_t size = 0, at = 0;
      do bytes[size++] = static_cast<char>(next_byte('U', items));
      while (size < utf8::sequence_size(bytes[0]) && !at_end());
      const std::string_view sequence(bytes.data(), size);
      if (utf8::is_valid(sequence)) {
        give_number(utf8::decode(sequence, at));
        continue;
      }
      const utf8::Diagnosis diagnosis = utf8::diagnose(sequence);
      for (const std::string& problem : diagnosis.problems) warn_by_default(Warning::Utf8, problem + " in unpack");
      at_ = start;
      advance(diagnosis.size, decodes_);
      give_number(0);
    }
  }

  void unpack_compressed(const Item& item, const Template& items) {
    for (std::size_t left = repeats(item); left && !at_end(); --left, pace_.step()) {
      std::uint64_t number = 0;
      std::string digits;  // Once the number has outgrown 64 bits.
      for (unsigned byte = 0x80; byte & 0x80;) {
        if (at_end()) items.fail("Unterminated compressed integer");
        byte = next_byte('w', items);
        if (digits.empty() && number >> 57) digits = std::to_string(number);
        if (digits.empty()) number = number << 7 | (byte & 0x7F);
        else shift_in(digits, byte & 0x7F);
      }
      results_.push(digits.empty() ? Value(number) : Value(digits));
    }
  }

  void unpack_pointers(const Item& item, const Template& items) {
    if (item.type == 'P' && item.is_star()) items.fail("'P' must have an explicit size");
    std::array<char, sizeof(char*)> bytes;
    for (std::size_t left = item.type == 'P' ? 1 : repeats(item);
         left && read(bytes.data(), bytes.size(), item.type, items); --left) {
      reorder(bytes.data(), bytes.size(), item.order);
      const auto* address = std::bit_cast<const char*>(bytes);
      const std::optional<std::string_view> target = bytes_at(address);
      if (address && !target) items.fail(quoted(item.type) + " can follow only a pointer made by pack");
      results_.push(target ? Value(target->substr(0, item.type == 'P' ? item.count : target->find('\0'))) : Value());
    }
  }

  std::string_view without_trailing_blanks(std::string_view field) const {
    while (!field.empty()) {
      std::size_t last = field.size() - 1;
      while (decodes_ && last && utf8::is_continuation(field[last])) --last;
      std::size_t at = last;
      const std::uint64_t character = decodes_ ? utf8::decode(field, at) : static_cast<unsigned char>(field[last]);
      const bool is_known = character < 0x80 || (decodes_ && was_utf8_);
      if (character && !(is_known && unicode::is_space(character))) break;
      field = field.substr(0, last);
    }
    return field;
  }

  void unpack_string(const Item& item) {
    const std::size_t count = item.is_star() ? unlimited : item.count;
    if (checksum_) return give_characters(count);
    const std::size_t start = at_;
    // Z* stops after its terminator, so it must not walk the rest of the data.
    if (item.is_star()) at_ = item.type == 'Z' ? std::min(data_.find('\0', at_), data_.size() - 1) + 1 : data_.size();
    else advance(count, decodes_);
    at_ = std::min(at_, data_.size());
    std::string_view field = data_.substr(start, at_ - start);
    if (item.type == 'Z') field = field.substr(0, field.find('\0'));
    if (item.type == 'A') field = without_trailing_blanks(field);

    Ref<String> string = String::make(field, decodes_ ? Encoding::Utf8 : Encoding::Bytes);
    if (decodes_ && !was_utf8_)
      if (Ref<String> narrow = downgraded(*string)) string = std::move(narrow);
    results_.push(std::move(string));
  }

  // Bits or nybbles, each written as a character.
  void unpack_digits(const Item& item, const Template& items) {
    const unsigned bits = item.type == 'b' || item.type == 'B' ? 1 : 4;
    const bool high_first = item.type < 'a';
    if (checksum_ && bits == 1 && item.is_star() && !decodes_)
      return add_bytes(unlimited, [](unsigned char byte) { return set_bits_in[byte]; });
    std::string digits;
    std::uint64_t set_bits = 0;
    for (std::size_t left = item.is_star() ? unlimited : item.count; left && !at_end();) {
      const unsigned byte = next_byte(item.type, items);
      for (unsigned place = 0; place < 8 && left; place += bits, --left) {
        const unsigned digit = byte >> (high_first ? 8 - bits - place : place) & ((1U << bits) - 1);
        if (checksum_) set_bits += bits == 1 ? digit : 0;
        else digits += "0123456789abcdef"[digit];
      }
    }
    if (checksum_) checksum_->add(set_bits);
    else results_.push(digits);
  }

  void unpack_uuencoded() {
    const auto at_letter = [this] { return !at_end() && data_[at_] >= ' ' && data_[at_] <= '`'; };
    const auto next_bits = [&] { return at_letter() ? static_cast<unsigned>(data_[at_++] - ' ') & 63 : 0; };
    std::string bytes;
    const bool has_data = data_.size() - at_ > 1;
    while (at_letter() && data_[at_] != ' ') {
      for (std::size_t left = next_bits(); left && !at_end();) {
        unsigned bits = 0;
        for (int letter = 0; letter < 4; ++letter) bits = bits << 6 | next_bits();
        for (int shift = 16; shift >= 0 && left; shift -= 8, --left) bytes += static_cast<char>(bits >> shift);
      }
      // Some encoders end a line with a check character.
      if (data_.substr(at_).starts_with('\n')) at_ += 1;
      else if (at_ + 1 < data_.size() && data_[at_ + 1] == '\n') at_ += 2;
    }
    if (!checksum_) results_.push(has_data ? Value(bytes) : Value());
  }

  void unpack_position(const Item& item) {
    const std::size_t from = item.is_star() ? 0 : item.count ? group_->enclosing(item.count) : at_;
    const auto length =
        static_cast<std::int64_t>(distance(std::min(from, at_), std::max(from, at_), decodes_ && !item.shriek));
    results_.push(from <= at_ ? length : -length);
  }

  void move(const Item& item, const Template& items) {
    const bool by_characters = decodes_ && !(item.type == '@' && item.shriek);
    std::size_t count = item.is_star() ? distance(at_, data_.size(), by_characters) : item.count;
    if (item.type == '@') {
      at_ = group_->offset;
    } else if (item.shriek && count) {
      const std::size_t excess = distance(0, at_, by_characters) % count;
      count = item.type == 'X' ? excess : (count - excess) % count;
    }
    if (item.type != 'X') {
      if (advance(count, by_characters)) items.fail(quoted(item.type) + " outside of string");
      return;
    }
    for (; count; --count) {
      if (!at_) items.fail("'X' outside of string");
      --at_;
      while (by_characters && at_ && utf8::is_continuation(data_[at_])) --at_;
    }
  }

  Ref<String> string_;
  const Unpacked wanted_;
  std::string_view data_;
  std::size_t at_ = 0;
  bool was_utf8_ = false;
  bool decodes_ = false;  // The data is UTF-8 and this is character mode.
  std::optional<Checksum> checksum_;
  GroupStart whole_;
  GroupStart* group_ = &whole_;
  List results_;
  Pace pace_;
};

}  // namespace

List unpack(const String& pack_template, String& data, Unpacked wanted) {
  return Unpacker(data, wanted).run({pack_template.view(), Direction::Unpack});
}

}  // namespace skein
