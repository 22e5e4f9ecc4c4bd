// The compiled half of Digest::SHA. Its methods give undef for anything that is not one of its objects.
#include <algorithm>

#include "runtime/modules/bundled/digest/digest.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

using namespace digest;

constexpr std::array algorithms{Algorithm::Sha1,   Algorithm::Sha224,      Algorithm::Sha256,     Algorithm::Sha384,
                                Algorithm::Sha512, Algorithm::Sha512To224, Algorithm::Sha512To256};

std::optional<Algorithm> algorithm_numbered(std::int64_t number) {
  for (const Algorithm algorithm : algorithms)
    if (static_cast<std::int64_t>(algorithm) == number) return algorithm;
  return std::nullopt;
}

// What tells apart the many subs that share one function.
struct Variant : Object {
  Variant(Algorithm chosen, Notation wanted) : algorithm(chosen), notation(wanted) {}
  Algorithm algorithm;
  Notation notation;
};

void digest_arguments(Call& call) {
  const auto& variant = call.data().as<Variant>();
  Digest digest(variant.algorithm);
  for (const Value& part : call.arguments) digest.add(to_bytes(part)->view());
  call.give(written(digest.finish(), variant.notation));
}

// RFC 2104. The key is the last argument.
void authenticate_arguments(Call& call) {
  const auto& variant = call.data().as<Variant>();
  Digest digest(variant.algorithm);
  std::string key(call.size() ? to_bytes(call.arguments.back())->view() : "");
  if (key.size() > digest.block_size()) {
    digest.add(key);
    key = digest.finish();
  }
  key.resize(digest.block_size());
  const auto add_key = [&](char mask) {
    std::string masked = key;
    for (char& byte : masked) byte ^= mask;
    digest.add(masked);
  };
  add_key(0x36);
  for (std::size_t index = 0; index + 1 < call.size(); ++index) digest.add(to_bytes(call[index])->view());
  const std::string inner = digest.finish();
  add_key(0x5C);
  digest.add(inner);
  call.give(written(digest.finish(), variant.notation));
}

// Defines a method that is given the object's digest and the call.
template <class Body>
void define_method(Package& package, std::string_view name, std::string_view prototype, Body /*body*/) {
  package.define(name, prototype, [](Call& call) {
    Digest* digest = digest_of(call[0]);
    call.give(digest ? Value(Body{}(*digest, call)) : Value());
  });
}

// The chaining words, the block, and then the big-endian counts of pending bits (32 bits wide) and of all bits (128).
constexpr std::size_t counts_size = 4 + 16;

std::string saved_state(const Digest& digest) {
  std::string state = digest.state_bytes().append(digest.block.data(), digest.block_size());
  for (int shift = 24; shift >= 0; shift -= 8) state += static_cast<char>(digest.pending_bits() >> shift);
  for (int shift = 120; shift >= 0; shift -= 8) state += static_cast<char>(digest.total_bits >> shift);
  return state;
}

bool restore_state(Digest& digest, std::string_view state) {
  const std::size_t words_size = 8 * digest.word_size();
  if (state.size() != words_size + digest.block_size() + counts_size) return false;
  digest.set_state_bytes(state.substr(0, words_size));
  state.copy(digest.block.data(), digest.block_size(), words_size);
  for (const unsigned char byte : state.substr(state.size() - 16)) digest.total_bits = digest.total_bits << 8 | byte;
  return true;
}

// Both CR and CR LF count as LF.
bool add_with_universal_newlines(Digest& digest, const Value& handle) {
  bool follows_return = false;
  return read_chunks(handle, [&](std::string_view chunk) {
    std::string text;
    for (const char byte : chunk) {
      if (byte != '\n' || !follows_return) text += byte == '\r' ? '\n' : byte;
      follows_return = byte == '\r';
    }
    digest.add(text);
  });
}

void define_functions(Package& package) {
  const std::pair<Notation, const char*> notations[] = {
      {Notation::Binary, ""}, {Notation::Hexadecimal, "_hex"}, {Notation::Base64, "_base64"}};
  for (const Algorithm algorithm : algorithms) {
    for (const auto& [notation, suffix] : notations) {
      const std::string name = "sha" + std::to_string(static_cast<unsigned>(algorithm)) + suffix;
      const Value variant = Value::object(make<Variant>(algorithm, notation));
      package.define_native(name, digest_arguments, Native::Arguments::Copied, variant).prototype = String::make(";@");
      package.define_native("hmac_" + name, authenticate_arguments, Native::Arguments::Copied, variant).prototype =
          String::make(";@");
    }
  }
  package.define("newSHA", "$$", [](const Value& class_name, std::int64_t number) {
    const auto algorithm = algorithm_numbered(number);
    return algorithm ? make_object(Digest(*algorithm), machine().stash(to_utf8(class_name))) : Value();
  });
  package.define("shawrite", "$$$", [](const Value& bytes, std::uint64_t bits, const Value& self) {
    Digest* digest = digest_of(self);
    if (digest) digest->add_bits(to_bytes(bytes)->view(), bits);
    return digest ? bits : 0;
  });
}

void define_methods(Package& package) {
  define_method(package, "shainit", "$$", [](Digest& digest, Call& call) {
    const auto algorithm = algorithm_numbered(to_int(call[1]));
    if (algorithm) digest = Digest(*algorithm);
    return algorithm ? 1 : 0;
  });
  define_method(package, "sharewind", "$", [](Digest& digest, Call&) {
    digest = Digest(digest.algorithm);
    return Value();
  });
  define_method(package, "clone", "$",
                [](Digest& digest, Call& call) { return make_object(digest, *call[0].blessed()); });
  define_method(package, "algorithm", "$",
                [](Digest& digest, Call&) { return static_cast<unsigned>(digest.algorithm); });
  define_method(package, "hashsize", "$", [](Digest& digest, Call&) { return 8 * digest.size(); });
  define_method(package, "add", "$;@", [](Digest& digest, Call& call) {
    for (const Value& part : call.arguments.subspan(1)) digest.add(to_bytes(part)->view());
    return call[0];
  });
  define_method(package, "digest", "$", [](Digest& digest, Call&) { return digest.finish(); });
  define_method(package, "hexdigest", "$",
                [](Digest& digest, Call&) { return written(digest.finish(), Notation::Hexadecimal); });
  define_method(package, "b64digest", "$",
                [](Digest& digest, Call&) { return written(digest.finish(), Notation::Base64); });
  define_method(package, "_getstate", "$", [](Digest& digest, Call&) { return saved_state(digest); });
  define_method(package, "_putstate", "$$", [](Digest& digest, Call& call) {
    return restore_state(digest, to_bytes(call[1])->view()) ? call[0] : Value();
  });
  define_method(package, "_addfilebin", "$$", [](Digest& digest, Call& call) {
    return read_chunks(call[1], [&](std::string_view chunk) { digest.add(chunk); }) ? call[0] : Value();
  });
  define_method(package, "_addfileuniv", "$$", [](Digest& digest, Call& call) {
    return add_with_universal_newlines(digest, call[1]) ? call[0] : Value();
  });
}

}  // namespace

void boot_digest_sha() {
  Package package("Digest::SHA");
  define_functions(package);
  define_methods(package);
}

}  // namespace skein
