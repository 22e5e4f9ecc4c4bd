#include "vm/text/string.hpp"

#include <algorithm>
#include <cstring>

#include "vm/base/failure.hpp"
#include "vm/base/heap.hpp"
#include "vm/base/utf8.hpp"
#include "vm/text/position_keeper.hpp"

namespace skein {
namespace {

[[noreturn]] void fail_too_long() { fail("Out of memory: a string is limited to 4 GiB"); }

std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

template <class Word>
std::uint64_t read(const char* bytes) {
  return read_word<Word>(bytes);
}

std::uint32_t hash_bytes(std::string_view bytes) {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  const char* at = bytes.data();
  std::size_t left = bytes.size();
  std::uint64_t state = heap().hash_seed + left;
  for (; left > 8; left -= 8, at += 8) state = mix(state ^ read<std::uint64_t>(at), odd);
  std::uint64_t tail = 0;
  if (left >= 4) tail = read<std::uint32_t>(at) << 32 | read<std::uint32_t>(at + left - 4);
  else if (left > 0)
    tail = read<std::uint8_t>(at) << 16 | read<std::uint8_t>(at + left / 2) << 8 | read<std::uint8_t>(at + left - 1);
  return static_cast<std::uint32_t>(mix(mix(state, odd) ^ tail, odd)) | 0x80000000U;
}

// Where the last look-ups in a few wide strings ended. An entry is good while its string has PositionCached.
struct Positions : Object {
  using Entry = KnownPosition;

  Entry* find(const String* string) {
    for (Entry& entry : entries)
      if (entry.string == string) return &entry;
    return nullptr;
  }

  std::array<Entry, 8> entries;
  std::size_t oldest = 0;
};
constexpr std::size_t shortest_cached = 64;

// The one that the string had last, or else one that names no string.
Positions::Entry& entry_for(const String& string) {
  auto& positions = heap().state<Positions>();
  if (Positions::Entry* own = positions.find(&string)) return *own;
  if (Positions::Entry* unused = positions.find(nullptr)) return *unused;
  return positions.entries[positions.oldest++ % positions.entries.size()] = {};
}

Positions::Entry& position_in(const String& string, Positions::Entry& scratch) {
  if (string.size() < shortest_cached) return scratch = {&string, utf8::length(string.view()), 0, 0};
  Positions::Entry& entry = entry_for(string);
  if (entry.string && string.knows(String::Fact::PositionCached)) return entry;
  string.remember(String::Fact::PositionCached);
  return entry = {&string, utf8::length(string.view()), 0, 0};
}

// Compares characters stored a byte each with characters stored as UTF-8.
int compare_mixed(std::string_view narrow, std::string_view wide) {
  std::size_t at = 0;
  for (const char byte : narrow) {
    if (at == wide.size()) return 1;
    const std::uint64_t left = static_cast<unsigned char>(byte), right = utf8::decode(wide, at);
    if (left != right) return left < right ? -1 : 1;
  }
  return at == wide.size() ? 0 : -1;
}

}  // namespace

[[gnu::always_inline]] inline String* String::allocate(std::size_t capacity, Encoding encoding) {
  if (capacity > max_size) fail_too_long();
  const std::size_t bytes = Heap::rounded(header_size + capacity + 1);
  auto* string = new (heap().allocate(bytes)) String;
  string->data_ = reinterpret_cast<char*>(string) + header_size;
  string->capacity_ = static_cast<std::uint32_t>(bytes - header_size - 1);
  string->flags = encoding == Encoding::Utf8 ? utf8_flag : 0;
  return string;
}

Ref<String> String::with_capacity(std::size_t capacity, Encoding encoding) {
  String* string = allocate(capacity, encoding);
  string->data_[0] = '\0';
  return Ref<String>::adopt(string);
}

Ref<String> String::make(std::string_view bytes, Encoding encoding) {
  String* string = allocate(bytes.size(), encoding);
  char* const data = string->data_;
  string->size_ = static_cast<std::uint32_t>(bytes.size());
  copy_bytes(data, bytes.data(), bytes.size());
  data[bytes.size()] = '\0';
  return Ref<String>::adopt(string);
}

Ref<String> String::from_utf8(std::string_view text) {
  return make(text, utf8::is_ascii(text) || !utf8::is_valid(text) ? Encoding::Bytes : Encoding::Utf8);
}

std::string String::to_utf8() const {
  return is_utf8() || is_ascii() ? std::string(view()) : utf8::from_latin1(view());
}

bool String::check_ascii() const {
  constexpr std::size_t block = 256;  // A long string is read only as far as its first wide character.
  std::size_t at = 0;
  while (at < size_ && utf8::is_ascii(view().substr(at, block))) at += block;
  remember(at >= size_ ? Fact::Ascii : Fact::NotAscii);
  return knows(Fact::Ascii);
}

std::size_t String::utf8_length() const {
  Positions::Entry scratch;
  return is_ascii() ? size_ : position_in(*this, scratch).length;
}

std::size_t String::byte_offset(std::size_t characters) const {
  if (!is_utf8() || is_ascii()) return std::min<std::size_t>(characters, size_);
  Positions::Entry scratch;
  Positions::Entry& at = position_in(*this, scratch);
  if (characters >= at.length) return size_;
  if (characters < at.characters / 2) at.characters = at.bytes = 0;
  else if (characters > (at.characters + at.length) / 2) at = {this, at.length, at.length, size_};
  for (; at.characters < characters; ++at.characters)
    while (utf8::is_continuation(data_[++at.bytes])) {}
  for (; at.characters > characters; --at.characters)
    while (at.bytes > 0 && utf8::is_continuation(data_[--at.bytes])) {}
  return at.bytes;
}

std::size_t String::character_offset(std::size_t bytes) const {
  bytes = std::min<std::size_t>(bytes, size_);
  if (!is_utf8() || is_ascii()) return bytes;
  Positions::Entry scratch;
  Positions::Entry& at = position_in(*this, scratch);
  while (bytes < size_ && utf8::is_continuation(data_[bytes])) ++bytes;
  if (bytes < at.bytes / 2) at.characters = at.bytes = 0;
  else if (bytes > (at.bytes + size_) / 2) at = {this, at.length, at.length, size_};
  if (bytes >= at.bytes) at.characters += utf8::length(view().substr(at.bytes, bytes - at.bytes));
  else at.characters -= utf8::length(view().substr(bytes, at.bytes - bytes));
  at.bytes = bytes;
  return at.characters;
}

void PositionKeeper::note(const String& string, std::size_t start, std::size_t size) {
  // An edit that splits a character, as one under `use bytes` may, leaves nothing known.
  if (utf8::is_continuation(string.data()[start]) || utf8::is_continuation(string.data()[start + size])) return;
  is_valid_ = string.knows(String::Fact::ValidUnicode);
  stays_wide_ = string.knows(String::Fact::NotAscii) && utf8::is_ascii(string.view().substr(start, size));
  auto* known = string.knows(String::Fact::PositionCached) ? heap().state<Positions>().find(&string) : nullptr;
  if (!known) return;
  position_ = string.is_shared() ? *known : std::exchange(*known, {});
  position_.length -= utf8::length(string.view().substr(start, size));
  is_after_edit_ = position_.bytes > start;
  if (!is_after_edit_) return;
  const std::size_t removed = std::min(size, position_.bytes - start);
  position_.characters -= utf8::length(string.view().substr(start, removed));
  position_.bytes -= removed;
}

void PositionKeeper::apply(const String& edited, std::string_view replacement) const {
  if (is_ascii_ && utf8::is_ascii(replacement)) edited.remember(String::Fact::Ascii);
  if (!edited.is_utf8()) return;
  if (stays_wide_) edited.remember(String::Fact::NotAscii);
  if (is_valid_ && utf8::valid_unicode_size(replacement) == replacement.size())
    edited.remember(String::Fact::ValidUnicode);
  if (!position_.string || !utf8::is_valid(replacement)) return;
  const std::size_t added = utf8::length(replacement), length = position_.length + added;
  entry_for(edited) = {&edited, length, position_.characters + (is_after_edit_ ? added : 0),
                       position_.bytes + (is_after_edit_ ? replacement.size() : 0)};
  edited.remember(String::Fact::PositionCached);
  if (length < edited.size()) edited.remember(String::Fact::NotAscii);
}

std::uint32_t String::compute_hash() const {
  if (is_utf8() && !is_ascii())
    if (const Ref<String> narrow = downgraded(const_cast<String&>(*this))) return hash_ = narrow->hash();
  return hash_ = hash_bytes(view());
}

void String::drop_front(std::size_t bytes) {
  forget();
  data_ += bytes;
  size_ -= bytes;
  capacity_ -= bytes;
}

bool equal(TextView left, TextView right) {
  return left.encoding == right.encoding ? same_bytes(left.bytes, right.bytes) : compare(left, right) == 0;
}

int compare(TextView left, TextView right) {
  if (left.encoding != right.encoding)
    return left.is_utf8() ? -compare_mixed(right.bytes, left.bytes) : compare_mixed(left.bytes, right.bytes);
  const int order = left.bytes.compare(right.bytes);
  return (order > 0) - (order < 0);
}

void StringBuilder::unshare() {
  const Ref<String> shared = std::exchange(string_, String::with_capacity(string_->size() + 16, string_->encoding()));
  append_raw(shared->view());
}

void StringBuilder::grow(std::size_t extra) {
  const std::size_t size = string_->size();
  if (extra > String::max_size - size) fail_too_long();
  const std::size_t capacity = std::min(std::max(size + extra, size + size / 2 + 16), String::max_size);
  if (string_->data_ != reinterpret_cast<char*>(string_.get()) + String::header_size) {
    const Ref<String> cut = std::exchange(string_, String::with_capacity(capacity, string_->encoding()));
    return append_raw(cut->view());
  }
  const std::size_t bytes = Heap::rounded(String::header_size + capacity + 1);
  auto* moved = static_cast<String*>(heap().reallocate(string_.get(), string_->allocated_size(), bytes));
  string_.leak_counted();
  moved->data_ = reinterpret_cast<char*>(moved) + String::header_size;
  moved->capacity_ = static_cast<std::uint32_t>(bytes - String::header_size - 1);
  string_ = Ref<String>::adopt(moved);
}

char* StringBuilder::extend_front(std::size_t count) {
  const std::size_t size = string_->size();
  if (count > string_->allocated_size() - string_->capacity_ - 1 - String::header_size) {
    if (count > String::max_size - size) fail_too_long();
    const std::size_t slack = std::min(size / 2, (String::max_size - size - count) / 2);
    const std::size_t capacity = std::min<std::size_t>(string_->capacity_, size + slack);
    const Ref<String> old =
        std::exchange(string_, String::with_capacity(slack + count + capacity, string_->encoding()));
    string_->set_size(slack + count);
    string_->drop_front(slack + count);
    append_raw(old->view());
  }
  string_->data_ -= count;
  string_->size_ += count;
  string_->capacity_ += count;
  return string_->writable_data();
}

void StringBuilder::upgrade() {
  if (string_->is_utf8()) return;
  if (string_->is_ascii()) return string_->set_encoding(Encoding::Utf8);
  string_ = upgraded(*string_);
}

void StringBuilder::append_recoded(TextView text) {
  upgrade();
  if (text.is_utf8() || utf8::is_ascii(text.bytes)) return append_raw(text.bytes);
  append_raw(utf8::from_latin1(text.bytes));
}

void StringBuilder::append_character(std::uint64_t code_point) {
  if (code_point > 0xFF) upgrade();
  if (!string_->is_utf8()) return append(1, static_cast<char>(code_point));
  std::array<char, utf8::max_sequence> bytes{};
  append_raw({bytes.data(), utf8::encode(code_point, bytes.data())});
}

Ref<String> upgraded(String& string) {
  return string.is_utf8() ? Ref<String>(string) : String::make(string.to_utf8(), Encoding::Utf8);
}

Ref<String> downgraded(String& string) {
  if (!string.is_utf8()) return string;
  if (string.is_ascii()) return String::make(string.view());
  StringBuilder narrow(string.size());
  for (std::size_t at = 0; at < string.size();) {
    const std::uint64_t code_point = utf8::decode(string.view(), at);
    if (code_point > 0xFF) return nullptr;
    narrow.append(1, static_cast<char>(code_point));
  }
  return narrow.finish();
}

}  // namespace skein
