// This folder is the storage of text: String, and editing one in place.
//
// Perl strings: counted, shared on copy, and changed in place only while unshared.
// As in perl, a string is a sequence of characters stored either one to a byte or as (extended) UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "vm/base/heap.hpp"
#include "vm/base/short_bytes.hpp"

namespace skein {

enum class Encoding : std::uint8_t { Bytes, Utf8 };

// Characters that belong to someone else.
struct TextView {
  std::string_view bytes;
  Encoding encoding = Encoding::Bytes;

  bool is_utf8() const { return encoding == Encoding::Utf8; }
};

class String : public Counted {
 public:
  static constexpr std::size_t max_size = 0xFFFFFF00;  // Making a longer one fails with a Perl error.

  static Ref<String> make(std::string_view bytes, Encoding encoding = Encoding::Bytes);
  static Ref<String> make(TextView text) { return make(text.bytes, text.encoding); }
  static Ref<String> with_capacity(std::size_t capacity, Encoding encoding = Encoding::Bytes);
  // From a name or a message, which C++ keeps in UTF-8: stored as bytes if it is ASCII or is not valid UTF-8.
  static Ref<String> from_utf8(std::string_view text);

  // The bytes are always followed by a NUL.
  const char* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::string_view view() const { return {data_, size_}; }
  TextView text() const { return {view(), encoding()}; }
  bool is_utf8() const { return flags & utf8_flag; }
  Encoding encoding() const { return is_utf8() ? Encoding::Utf8 : Encoding::Bytes; }
  std::string to_utf8() const;

  // Characters, and conversions between character and byte offsets. Offsets past the end are clamped to it.
  // The last position asked for is remembered, so that a loop over a wide string is linear.
  std::size_t length() const { return is_utf8() ? utf8_length() : size_; }
  std::size_t byte_offset(std::size_t characters) const;
  std::size_t character_offset(std::size_t bytes) const;

  // Equal characters hash alike in either encoding. Its top bit is set.
  std::uint32_t hash() const { return knows_hash() ? hash_ : compute_hash(); }
  bool knows_hash() const { return hash_ & hashed; }

  // Until it is hashed or changed, a string of digits can remember the number that it spells.
  bool knows_integer() const { return static_cast<std::int32_t>(hash_) > 0; }
  std::int64_t known_integer() const { return hash_ - 1; }
  void remember_integer(std::uint64_t spelled) const {
    if (!hash_ && spelled < hashed - 1) hash_ = static_cast<std::uint32_t>(spelled + 1);
  }

  // Facts about the bytes that are costly to find. Any change forgets them.
  enum class Fact : std::uint16_t {
    Ascii = 2,
    NotAscii = 4,
    ValidUnicode = 8,
    PositionCached = 16,
    Lent = 32,  // C code has their address.
  };
  bool knows(Fact fact) const { return flags & static_cast<std::uint16_t>(fact); }
  void remember(Fact fact) const { flags |= static_cast<std::uint16_t>(fact); }
  bool is_ascii() const { return knows(Fact::Ascii) || (!knows(Fact::NotAscii) && check_ascii()); }

  // The rest is for a string that nobody shares.
  bool is_shared() const { return refs > 1; }
  std::size_t capacity() const { return capacity_; }
  char* writable_data() {
    forget();
    return data_;
  }
  void set_size(std::size_t size) {  // At most capacity().
    forget();
    size_ = static_cast<std::uint32_t>(size);
    data_[size] = '\0';
  }
  // For C code, which may have written beyond that size, and still want what is there. `set_size` must follow.
  void set_size_unterminated(std::size_t size) {
    forget();
    size_ = static_cast<std::uint32_t>(size);
  }
  // The size as a word of 64 bits, which C code can assign to: the hash is its upper half.
  void* size_word() {
    hash_ = 0;
    return &size_;
  }
  void set_encoding(Encoding encoding) {  // Relabels the bytes.
    hash_ = 0;
    flags = encoding == Encoding::Utf8 ? utf8_flag : 0;
  }
  void drop_front(std::size_t bytes);  // O(1).
  // Whether so few bytes are better copied than left here, where whoever shares them would keep the whole block.
  bool is_too_large_for(std::size_t size) const { return allocated_size() > 4 * size + 256; }

 private:
  friend struct FieldOffsets;
  friend class StringBuilder;
  friend void destroy(Counted*) noexcept;
  static constexpr std::uint16_t utf8_flag = 1;
  static constexpr std::uint32_t hashed = 0x80000000;
  static constexpr std::size_t header_size = 28;  // The bytes follow hash_.

  String() : Counted(Kind::String) {}
  void forget() {
    hash_ = 0;
    flags &= utf8_flag;
  }
  std::size_t allocated_size() const { return data_ + capacity_ + 1 - reinterpret_cast<const char*>(this); }
  static String* allocate(std::size_t capacity, Encoding encoding);
  bool check_ascii() const;
  std::size_t utf8_length() const;
  std::uint32_t compute_hash() const;

  char* data_ = nullptr;        // Into this same block; past its start once the front has been dropped.
  std::uint32_t capacity_ = 0;  // Room from data_ on, less the NUL.
  std::uint32_t size_ = 0;
  mutable std::uint32_t hash_ = 0;  // Or the integer, plus one.
};

// Whether two strings' bytes order as their characters do.
inline bool compare_as_bytes(const String& left, const String& right) {
  return left.is_utf8() == right.is_utf8() || (left.is_utf8() ? right : left).is_ascii();
}

// By characters, whatever the encodings.
bool equal(TextView left, TextView right);
int compare(TextView left, TextView right);

// Makes a string piece by piece, upgrading to UTF-8 when a piece is UTF-8.
class StringBuilder {
 public:
  explicit StringBuilder(std::size_t capacity = 0, Encoding encoding = Encoding::Bytes)
      : string_(String::with_capacity(capacity, encoding)) {}
  // Goes on from `start`, in place if it is not shared.
  explicit StringBuilder(Ref<String> start) : string_(std::move(start)) {
    if (string_->is_shared()) unshare();
  }

  // `text` must not point into the string being built.
  void append(TextView text) {
    if (text.encoding != string_->encoding()) [[unlikely]]
      return append_recoded(text);
    append_raw(text.bytes);
  }
  void append(std::string_view bytes) { append(TextView{bytes}); }  // A character to a byte.
  void append(std::size_t count, char ascii) { __builtin_memset(extend(count), ascii, count); }
  void append_character(std::uint64_t code_point);
  // Bytes that are already in this string's encoding.
  void append_raw(std::string_view bytes) { copy_bytes(extend(bytes.size()), bytes.data(), bytes.size()); }
  // Grows by `count` bytes, which the caller fills in.
  char* extend(std::size_t count) {
    const std::size_t size = string_->size_;
    if (count > string_->capacity_ - size) [[unlikely]]
      grow(count);
    string_->set_size(size + count);
    return string_->data_ + size;
  }
  char* extend_front(std::size_t count);  // The same before the start.
  void upgrade();

  String& string() const { return *string_; }
  Ref<String> finish() { return std::move(string_); }

 private:
  void append_recoded(TextView text);
  void unshare();
  void grow(std::size_t extra);

  Ref<String> string_;
};

Ref<String> upgraded(String& string);    // The same characters as UTF-8.
Ref<String> downgraded(String& string);  // The same characters as bytes; null if one is above 255.

}  // namespace skein
