// The compiled half of Encode::Unicode: UTF-16, UTF-32 and UCS-2. An object is a hash that describes its encoding.
#include "runtime/modules/bundled/encode/conversion.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/ascii.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/containers.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

using namespace encode;

constexpr std::uint64_t byte_order_mark = 0xFEFF;
constexpr std::uint64_t first_high_surrogate = 0xD800, first_low_surrogate = 0xDC00, first_supplementary = 0x10000;

class UnitCodec final : public Codec {
 public:
  explicit UnitCodec(Hash& description)
      : description_(description),
        unit_size_(to_int(fetch(description, "size")) == 4 ? 4 : 2),
        is_ucs2_(truth(fetch(description, "ucs2"))) {
    const std::string endian = to_utf8(fetch(description, "endian"));
    if (!endian.empty()) order_ = endian == "v" || endian == "V" ? Order::Little : Order::Big;
  }

  std::size_t encode(const String& text, Conversion& conversion) override {
    if (order_ == Order::Unknown) {
      settle(Order::Big);
      put(byte_order_mark, conversion.out);
    }
    for (std::size_t at = 0; at < text.size(); conversion.pace.step()) {
      std::uint64_t character = next_character(text.text(), at);
      if (character >= first_high_surrogate && !can_encode(character, conversion)) character = replacement_character;
      if (character >= first_supplementary && unit_size_ == 2) {
        put(first_high_surrogate + ((character - first_supplementary) >> 10), conversion.out);
        character = first_low_surrogate + (character & 0x3FF);
      }
      put(character, conversion.out);
    }
    return text.size();
  }

  std::size_t decode(std::string_view bytes, Conversion& conversion) override {
    std::size_t at = 0;
    if (order_ == Order::Unknown && bytes.size() >= unit_size_) {
      order_ = Order::Little;
      settle(unit_at(bytes, 0) == byte_order_mark ? Order::Little : Order::Big);
      if (unit_at(bytes, 0) == byte_order_mark) at = unit_size_;
    }
    for (; bytes.size() - at >= unit_size_; conversion.pace.step()) {
      std::uint64_t character = unit_at(bytes, at);
      const bool starts_pair = unit_size_ == 2 && !is_ucs2_ && character >> 10 == first_high_surrogate >> 10;
      const bool has_next = bytes.size() - at >= 2 * unit_size_;
      if (starts_pair && !has_next && conversion.has(StopAtPartial)) return at;
      at += unit_size_;
      if (starts_pair && has_next && unit_at(bytes, at) >> 10 == first_low_surrogate >> 10) {
        character = first_supplementary + ((character & 0x3FF) << 10 | (unit_at(bytes, at) & 0x3FF));
        at += unit_size_;
      }
      if (unicode::is_surrogate(character) && unit_size_ == 2) {
        const char* problem = is_ucs2_                  ? "no surrogates allowed "
                              : starts_pair && has_next ? "Malformed LO surrogate "
                                                        : "Malformed HI surrogate ";
        conversion.report(name() + ":" + problem + hex_digits(character));
        character = replacement_character;
      } else if (unicode::is_noncharacter(character)) {
        conversion.report(name() + ":Unicode character " + hex_digits(character) + " is illegal");
        character = replacement_character;
      }
      utf8::append(conversion.out, is_scalar_value(character, conversion) ? character : replacement_character);
    }
    if (at < bytes.size() && !conversion.has(StopAtPartial)) {
      conversion.report(name() + ":Partial character");
    }
    return at;
  }

 private:
  enum class Order : std::uint8_t { Unknown, Little, Big };

  std::string name() const { return to_utf8(fetch(description_, "Name")); }

  // The copy that a handle has must remember the order, since only the start of a file has the mark.
  void settle(Order order) {
    order_ = order;
    if (truth(fetch(description_, "renewed")))
      store(description_, "endian",
            order == Order::Big ? (unit_size_ == 2 ? "n" : "N") : (unit_size_ == 2 ? "v" : "V"));
  }

  unsigned shift_of(std::size_t index) const {
    return 8 * static_cast<unsigned>(order_ == Order::Big ? unit_size_ - 1 - index : index);
  }

  void put(std::uint64_t unit, std::string& out) const {
    for (std::size_t index = 0; index < unit_size_; ++index) out += static_cast<char>(unit >> shift_of(index));
  }

  std::uint64_t unit_at(std::string_view bytes, std::size_t at) const {
    std::uint64_t unit = 0;
    for (std::size_t index = 0; index < unit_size_; ++index)
      unit |= std::uint64_t{static_cast<unsigned char>(bytes[at + index])} << shift_of(index);
    return unit;
  }

  // This and the next report a character for which they give false.
  static bool is_scalar_value(std::uint64_t character, const Conversion& conversion) {
    if (unicode::is_surrogate(character)) conversion.report("UTF-16 surrogate " + unicode::notation(character));
    else if (character > unicode::last_code_point)
      conversion.report("Code point 0x" + unicode::hexadecimal(character) + " is not Unicode, may not be portable");
    else return true;
    return false;
  }

  bool can_encode(std::uint64_t character, const Conversion& conversion) const {
    if (!is_scalar_value(character, conversion)) return false;
    if (unicode::is_noncharacter(character))
      conversion.report("Unicode non-character " + unicode::notation(character) +
                        " is not recommended for open interchange");
    else if (is_ucs2_ && character >= first_supplementary)
      conversion.report(name() + ":code point \"\\x{" + hex_digits(character) + "}\" too high");
    else return true;
    return false;
  }

  Hash& description_;
  std::size_t unit_size_;
  bool is_ucs2_;
  Order order_ = Order::Unknown;
};

}  // namespace

void boot_encode_unicode() {
  Package forms("Encode::Unicode");
  forms.define("encode", [](Hash& self, Scalar& text, std::optional<Value> check) {
    UnitCodec codec(self);
    return encode_with(codec, text, check.value_or(Value()));
  });
  forms.define("decode", [](Hash& self, Scalar& bytes, std::optional<Value> check) {
    UnitCodec codec(self);
    return decode_with(codec, bytes, check.value_or(Value()));
  });
}

}  // namespace skein
