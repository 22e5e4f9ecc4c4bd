// MD5 and the SHA family. OpenSSL does the work on whole blocks; the last part of a block and the padding are kept
// here, because the Perl modules take messages that end within a byte, and save and restore their state.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "vm/object/value.hpp"

namespace skein::digest {

// Those of SHA have the numbers that Digest::SHA knows them by.
enum class Algorithm : std::uint32_t {
  Md5 = 0,
  Sha1 = 1,
  Sha224 = 224,
  Sha256 = 256,
  Sha384 = 384,
  Sha512 = 512,
  Sha512To224 = 512224,
  Sha512To256 = 512256,
};

class Digest {
 public:
  explicit Digest(Algorithm chosen);

  std::size_t size() const;  // Of the result, in bytes.
  std::size_t word_size() const { return algorithm >= Algorithm::Sha384 ? 8 : 4; }
  std::size_t block_size() const { return 16 * word_size(); }
  std::size_t pending_bits() const { return static_cast<std::size_t>(total_bits % (8 * block_size())); }

  void add(std::string_view bytes);
  void add_bits(std::string_view bytes, std::uint64_t count);  // The first so many, high bit first.
  std::string finish();                                        // Also starts afresh.

  // The chaining words as bytes, in the algorithm's byte order.
  std::string state_bytes() const;
  void set_state_bytes(std::string_view bytes);

  Algorithm algorithm;
  __uint128_t total_bits = 0;
  std::array<char, 128> block{};  // Its first pending_bits() are waiting for the rest.

 private:
  void add_bit(bool bit);
  void add_piece(std::string_view bytes);
  void process(std::string_view whole_blocks);
  unsigned shift_of(std::size_t index, std::size_t size) const;

  std::array<std::uint64_t, 8> words_{};
};

enum class Notation : std::uint8_t { Binary, Hexadecimal, Base64 };
std::string written(const std::string& digest, Notation notation);

// A Perl object that holds a digest, and the digest that such an object holds (null for any other value).
Value make_object(const Digest& digest, Stash& package);
Digest* digest_of(const Value& object);

// Reads an open handle to its end. False if a read fails.
bool read_chunks(const Value& handle, const std::function<void(std::string_view)>& take);

}  // namespace skein::digest
