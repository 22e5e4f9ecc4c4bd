// Message digests, on the low-level interface of OpenSSL: the only one that shows the chaining words.
#include "runtime/modules/bundled/digest/digest.hpp"

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/opensslv.h>
#include <openssl/sha.h>

#include <algorithm>

#include "runtime/modules/bundled/mime_base64.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"

namespace skein::digest {
namespace {

struct Libcrypto : Object {
  SharedLibrary library{"libcrypto.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)};
  SKEIN_IMPORT(library, MD5_Init);
  SKEIN_IMPORT(library, MD5_Update);
  SKEIN_IMPORT(library, SHA1_Init);
  SKEIN_IMPORT(library, SHA1_Update);
  SKEIN_IMPORT(library, SHA224_Init);
  SKEIN_IMPORT(library, SHA256_Init);
  SKEIN_IMPORT(library, SHA256_Update);
  SKEIN_IMPORT(library, SHA384_Init);
  SKEIN_IMPORT(library, SHA512_Init);
  SKEIN_IMPORT(library, SHA512_Update);
};

using Words = std::array<std::uint64_t, 8>;

std::array<MD5_LONG*, 4> words_in(MD5_CTX& context) { return {&context.A, &context.B, &context.C, &context.D}; }
std::array<SHA_LONG*, 5> words_in(SHA_CTX& context) {
  return {&context.h0, &context.h1, &context.h2, &context.h3, &context.h4};
}
template <class Context>
auto words_in(Context& context) {
  auto* words = context.h;
  return std::array{words, words + 1, words + 2, words + 3, words + 4, words + 5, words + 6, words + 7};
}

template <class Context>
Words words_from(Context& context) {
  Words words{};
  std::size_t index = 0;
  for (const auto* word : words_in(context)) words[index++] = *word;
  return words;
}

template <class Context>
Words initial_words(int (*initialize)(Context*)) {
  Context context;
  initialize(&context);
  return words_from(context);
}

template <class Context>
Words updated_words(int (*update)(Context*, const void*, std::size_t), const Words& words, std::string_view blocks) {
  Context context{};
  std::size_t index = 0;
  for (auto* word : words_in(context)) *word = static_cast<std::remove_pointer_t<decltype(word)>>(words[index++]);
  update(&context, blocks.data(), blocks.size());
  return words_from(context);
}

struct HeldDigest : Object {
  explicit HeldDigest(const Digest& held) : digest(held) {}
  Digest digest;
};

}  // namespace

Digest::Digest(Algorithm chosen) : algorithm(chosen) {
  const auto& crypto = machine().state<Libcrypto>();
  switch (algorithm) {
    case Algorithm::Md5: words_ = initial_words(crypto.MD5_Init); break;
    case Algorithm::Sha1: words_ = initial_words(crypto.SHA1_Init); break;
    case Algorithm::Sha224: words_ = initial_words(crypto.SHA224_Init); break;
    case Algorithm::Sha256: words_ = initial_words(crypto.SHA256_Init); break;
    case Algorithm::Sha384: words_ = initial_words(crypto.SHA384_Init); break;
    case Algorithm::Sha512: words_ = initial_words(crypto.SHA512_Init); break;
    case Algorithm::Sha512To224:
    case Algorithm::Sha512To256:
      // FIPS 180-4 derives these starting values from the algorithm's name.
      Digest generator(Algorithm::Sha512);
      for (std::uint64_t& word : generator.words_) word ^= 0xA5A5A5A5A5A5A5A5;
      generator.add("SHA-512/" + std::to_string(8 * size()));
      set_state_bytes(generator.finish());
  }
}

std::size_t Digest::size() const {
  if (algorithm == Algorithm::Md5) return MD5_DIGEST_LENGTH;
  return algorithm == Algorithm::Sha1 ? SHA_DIGEST_LENGTH : static_cast<std::size_t>(algorithm) % 1000 / 8;
}

void Digest::process(std::string_view whole_blocks) {
  if (whole_blocks.empty()) return;
  const auto& crypto = machine().state<Libcrypto>();
  if (algorithm == Algorithm::Md5) words_ = updated_words(crypto.MD5_Update, words_, whole_blocks);
  else if (algorithm == Algorithm::Sha1) words_ = updated_words(crypto.SHA1_Update, words_, whole_blocks);
  else if (word_size() == 4) words_ = updated_words(crypto.SHA256_Update, words_, whole_blocks);
  else words_ = updated_words(crypto.SHA512_Update, words_, whole_blocks);
}

void Digest::add_bit(bool bit) {
  const std::size_t at = pending_bits();
  const unsigned mask = 0x80U >> at % 8;
  block[at / 8] = static_cast<char>(bit ? block[at / 8] | mask : block[at / 8] & ~mask);
  ++total_bits;
  if (!pending_bits()) process({block.data(), block_size()});
}

void Digest::add_bits(std::string_view bytes, std::uint64_t count) {
  count = std::min<std::uint64_t>(count, 8 * bytes.size());
  const std::size_t whole_bytes = total_bits % 8 ? 0 : count / 8;
  if (whole_bytes) add(bytes.substr(0, whole_bytes));
  for (std::size_t bit = 8 * whole_bytes; bit < count; ++bit) add_bit(bytes[bit / 8] & 0x80 >> bit % 8);
}

void Digest::add(std::string_view bytes) {
  in_pieces<8>(bytes, [this](std::string_view piece) { add_piece(piece); });
}

void Digest::add_piece(std::string_view bytes) {
  if (total_bits % 8) return add_bits(bytes, 8 * bytes.size());
  const std::size_t waiting = pending_bits() / 8;
  total_bits += __uint128_t{8} * bytes.size();
  if (waiting) {
    const std::size_t taken = bytes.copy(block.data() + waiting, block_size() - waiting);
    if (waiting + taken < block_size()) return;
    process({block.data(), block_size()});
    bytes.remove_prefix(taken);
  }
  const std::size_t whole = bytes.size() - bytes.size() % block_size();
  process(bytes.substr(0, whole));
  bytes.copy(block.data(), bytes.size() - whole, whole);
}

unsigned Digest::shift_of(std::size_t index, std::size_t size) const {
  return 8 * static_cast<unsigned>(algorithm == Algorithm::Md5 ? index : size - 1 - index);
}

std::string Digest::finish() {
  const __uint128_t message_bits = total_bits;
  if (total_bits % 8 == 0) add("\x80");
  else add_bit(true);
  while (total_bits % 8) add_bit(false);

  const std::size_t length_size = 2 * word_size();
  std::string padding((2 * block_size() - length_size - pending_bits() / 8) % block_size(), '\0');
  for (std::size_t index = 0; index < length_size; ++index)
    padding += static_cast<char>(message_bits >> shift_of(index, length_size));
  add(padding);

  std::string result = state_bytes().substr(0, size());
  *this = Digest(algorithm);
  return result;
}

std::string Digest::state_bytes() const {
  const std::size_t size = word_size();
  std::string bytes(words_.size() * size, '\0');
  for (std::size_t at = 0; at < bytes.size(); ++at)
    bytes[at] = static_cast<char>(words_[at / size] >> shift_of(at % size, size));
  return bytes;
}

void Digest::set_state_bytes(std::string_view bytes) {
  const std::size_t size = word_size();
  words_ = {};
  for (std::size_t at = 0; at < std::min(bytes.size(), words_.size() * size); ++at)
    words_[at / size] |= std::uint64_t{static_cast<unsigned char>(bytes[at])} << shift_of(at % size, size);
}

std::string written(const std::string& digest, Notation notation) {
  if (notation == Notation::Binary) return digest;
  if (notation == Notation::Base64) return to_base64(digest).substr(0, (digest.size() * 8 + 5) / 6);
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(2 * digest.size(), '\0');
  for (std::size_t at = 0; at < text.size(); ++at) text[at] = digits[digest[at / 2] >> (at % 2 ? 0 : 4) & 15];
  return text;
}

Value make_object(const Digest& digest, Stash& package) {
  const Ref<Scalar> holder = Scalar::make(Value::object(make<HeldDigest>(digest)));
  bless(*holder, package);
  return Value::reference(*holder);
}

Digest* digest_of(const Value& object) {
  auto* held = object.is(Tag::ScalarRef) ? object.as<Scalar>().value.object_if<HeldDigest>() : nullptr;
  return held ? &held->digest : nullptr;
}

bool read_chunks(const Value& handle, const std::function<void(std::string_view)>& take) {
  constexpr std::size_t chunk_size = 65536;
  Code& read = *machine().builtins->glob("read").code();
  const Ref<Scalar> chunk = Scalar::make("");
  for (;;) {
    const Value count = call_scalar(read, {handle, Value::reference(*chunk), chunk_size});
    if (!truth(count)) return count.is_defined();
    take(Text(chunk->value).bytes());
  }
}

}  // namespace skein::digest
