// What the parts of Compress::Raw::Zlib share: the library, and a stream as a Perl object.
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include "vm/base/shared_library.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein::raw_zlib {

struct Zlib : Object {
  SharedLibrary library{"libz.so.1"};
  SKEIN_IMPORT(library, adler32_z);
  SKEIN_IMPORT(library, adler32_combine);
  SKEIN_IMPORT(library, crc32_z);
  SKEIN_IMPORT(library, crc32_combine);
  SKEIN_IMPORT(library, deflate);
  SKEIN_IMPORT(library, deflateEnd);
  SKEIN_IMPORT(library, deflateInit2_);
  SKEIN_IMPORT(library, deflateParams);
  SKEIN_IMPORT(library, deflatePrime);
  SKEIN_IMPORT(library, deflateReset);
  SKEIN_IMPORT(library, deflateSetDictionary);
  SKEIN_IMPORT(library, deflateTune);
  SKEIN_IMPORT(library, inflate);
  SKEIN_IMPORT(library, inflateEnd);
  SKEIN_IMPORT(library, inflateGetDictionary);
  SKEIN_IMPORT(library, inflateInit2_);
  SKEIN_IMPORT(library, inflateReset);
  SKEIN_IMPORT(library, inflateSetDictionary);
  SKEIN_IMPORT(library, inflateSync);
  SKEIN_IMPORT(library, zError);
  SKEIN_IMPORT(library, zlibCompileFlags);
  SKEIN_IMPORT(library, zlibVersion);
};

inline const Zlib& zlib() { return machine().state<Zlib>(); }
inline const Bytef* bytes_of(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }
inline Value status_value(int status) { return dualvar(status, String::make(zlib().zError(status))); }

// As the Perl half passes them.
enum Option : unsigned { AppendOutput = 1, KeepCrc = 2, KeepAdler = 4, ConsumeInput = 8, LimitOutput = 16 };

struct Stream : Object {
  Stream(unsigned chosen_options, std::size_t chosen_size) : options(chosen_options), buffer_size(chosen_size) {}
  ~Stream() override {
    if (end) end(&state);
  }

  void set_input(std::string_view bytes) {
    state.next_in = bytes_of(bytes);
    state.avail_in = static_cast<uInt>(bytes.size());
  }

  // Calls `step` once with `room` more bytes of `out` to write to.
  template <class Step>
  int run(StringBuilder& out, std::size_t room, Step step) {
    state.next_out = reinterpret_cast<Bytef*>(out.extend(room));
    state.avail_out = static_cast<uInt>(room);
    last_status = step();
    out.string().set_size(out.string().size() - state.avail_out);
    return last_status;
  }

  void add_to_checksums(std::string_view plain) {
    if (options & KeepCrc) crc = zlib().crc32_z(crc, bytes_of(plain), plain.size());
    if (options & KeepAdler) adler = zlib().adler32_z(adler, bytes_of(plain), plain.size());
  }

  void restart_counts() {
    crc = 0;
    adler = 1;
    compressed_bytes = plain_bytes = 0;
  }

  z_stream state{};
  int (*end)(z_streamp) = nullptr;  // Null until `state` has been set up.
  unsigned options;
  std::size_t buffer_size;
  int last_status = Z_OK;
  int level = 0, strategy = 0;
  uLong crc = 0, adler = 1, dictionary_adler = 0;
  std::uint64_t compressed_bytes = 0, plain_bytes = 0, last_inflated = 0;
  std::string dictionary;  // For inflating, until the data asks for it.
  std::string held_back;   // What a change of parameters wrote, which the next call hands over.
};

constexpr std::size_t chunk_size = 16384;

inline Ref<Stream> stream_of(const Value& object) {
  Stream* stream = object.is(Tag::ScalarRef) ? object.as<Scalar>().value.object_if<Stream>() : nullptr;
  if (!stream) fail("Not a Compress::Raw::Zlib stream");
  return stream;
}

// The object, or undef if it could not be set up; in list context also the status.
inline List new_object(const Call& call, Ref<Stream> stream, int status, std::string_view class_name) {
  List result{Value()};
  if (status == Z_OK) {
    const Ref<Scalar> holder = Scalar::make(Value::object(std::move(stream)));
    bless(*holder, machine().stash(class_name));
    result[0] = Value::reference(*holder);
  }
  if (call.wants_list()) result.push(status_value(status));
  return result;
}

constexpr std::string_view deflate_class = "Compress::Raw::Zlib::deflateStream";

// Gives zlib's status.
int start_deflating(Stream& stream, int level, int method, int window_bits, int memory_level, int strategy);
// The methods that every kind of stream has.
void define_accessors(Package& package);
void define_scanning(Package& module);

}  // namespace skein::raw_zlib
