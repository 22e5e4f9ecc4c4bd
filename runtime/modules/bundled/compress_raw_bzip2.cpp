// The compiled half of Compress::Raw::Bzip2.
#include <bzlib.h>

#include <array>

#include "runtime/modules/bundled/compression_buffer.hpp"
#include "runtime/modules/constants.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct Bzip2 : Object {
  SharedLibrary library{"libbz2.so.1.0", "libbz2.so.1"};
  SKEIN_IMPORT(library, BZ2_bzCompress);
  SKEIN_IMPORT(library, BZ2_bzCompressEnd);
  SKEIN_IMPORT(library, BZ2_bzCompressInit);
  SKEIN_IMPORT(library, BZ2_bzDecompress);
  SKEIN_IMPORT(library, BZ2_bzDecompressEnd);
  SKEIN_IMPORT(library, BZ2_bzDecompressInit);
  SKEIN_IMPORT(library, BZ2_bzlibVersion);
};

const Bzip2& bzip2() { return machine().state<Bzip2>(); }

Value status_value(int status) {
  constexpr std::array texts{"Stream End",     "Finish Ok",      "Flush Ok",           "Run Ok",      "",
                             "Sequence Error", "Param Error",    "Memory Error",       "Data Error",  "Magic Error",
                             "IO Error",       "Unexpected EOF", "Output Buffer Full", "Config Error"};
  return dualvar(status, String::make(texts[BZ_STREAM_END - status]));
}

struct Stream : Object {
  ~Stream() override {
    if (end) end(&state);
  }

  // The library only reads it.
  void set_input(std::string_view bytes) {
    state.next_in = const_cast<char*>(bytes.data());
    state.avail_in = static_cast<unsigned>(bytes.size());
  }

  // Calls `step` once with more of `out` to write to.
  template <class Step>
  void run(StringBuilder& out, Step step) {
    constexpr unsigned room = 16384;
    state.next_out = out.extend(room);
    state.avail_out = room;
    last_status = step();
    out.string().set_size(out.string().size() - state.avail_out);
  }

  bz_stream state{};
  int (*end)(bz_stream*) = nullptr;  // Null until `state` has been set up.
  bool appends = true, consumes = true, limits_output = false;
  int last_status = BZ_OK;
  std::uint64_t compressed_bytes = 0, plain_bytes = 0, last_inflated = 0;
};

Ref<Stream> stream_of(const Value& object) {
  Stream* stream = object.is(Tag::ScalarRef) ? object.as<Scalar>().value.object_if<Stream>() : nullptr;
  if (!stream) fail("Not a Compress::Raw::Bzip2 stream");
  return stream;
}

// The library would take one kind of state for the other.
Ref<Stream> stream_of(const Value& object, int (*end)(bz_stream*)) {
  Ref<Stream> stream = stream_of(object);
  if (stream->end != end) fail("A Compress::Raw::Bzip2 stream works in one direction only");
  return stream;
}

int setting(const Call& call, std::size_t index, int otherwise) {
  return call[index].is_defined() ? static_cast<int>(to_int(call[index])) : otherwise;
}

// Gives the object, or undef if it could not be set up; in list context also the status.
void give_object(Call& call, Ref<Stream> stream, int status) {
  const Ref<Scalar> holder = Scalar::make(Value::object(std::move(stream)));
  bless(*holder, machine().stash(to_utf8(call[0])));
  call.results.push(status == BZ_OK ? Value::reference(*holder) : Value());
  if (call.wants_list()) call.results.push(status_value(status));
}

Value compress(const Value& self, std::string_view plain, CompressionBuffer output, int action) {
  const Ref<Stream> stream = stream_of(self, bzip2().BZ2_bzCompressEnd);
  StringBuilder out = output.start_output(stream->appends);
  const std::size_t start = out.string().size();
  stream->set_input(plain);
  stream->last_status = action == BZ_RUN ? BZ_RUN_OK : BZ_FLUSH_OK;
  while (stream->last_status == BZ_FLUSH_OK || stream->last_status == BZ_FINISH_OK ||
         (stream->last_status == BZ_RUN_OK && stream->state.avail_in > 0))
    stream->run(out, [&] { return bzip2().BZ2_bzCompress(&stream->state, action); });
  stream->plain_bytes += plain.size();
  stream->compressed_bytes += out.string().size() - start;
  output.variable().set(out.finish());
  return status_value(stream->last_status);
}

Value decompress(Stream& stream, CompressionBuffer input, CompressionBuffer output) {
  if (stream.consumes && input.variable().has(Referent::ReadOnly))
    fail("input parameter cannot be read-only when ConsumeInput is true");
  Ref<String> compressed = input.take_bytes();
  StringBuilder out = output.start_output(stream.appends);
  const std::size_t start = out.string().size();
  stream.set_input(compressed->view());
  output.fill(out, [&] {
    for (;; pause_stream(stream.state)) {
      stream.run(out, [&] { return bzip2().BZ2_bzDecompress(&stream.state); });
      if (stream.limits_output || stream.last_status != BZ_OK || stream.state.avail_out > 0) return;
    }
  });
  const std::size_t used = compressed->size() - stream.state.avail_in;
  stream.compressed_bytes += used;
  stream.plain_bytes += stream.last_inflated = out.string().size() - start;
  output.variable().set(out.finish());
  if (stream.consumes) replace_bytes(input.variable(), std::move(compressed), {0, used}, "");
  return status_value(stream.last_status);
}

void define_counts(Package& package) {
  package.define("total_in_lo32", [](const Value& self) { return stream_of(self)->state.total_in_lo32; });
  package.define("total_out_lo32", [](const Value& self) { return stream_of(self)->state.total_out_lo32; });
  package.define("compressedBytes", [](const Value& self) { return stream_of(self)->compressed_bytes; });
  package.define("uncompressedBytes", [](const Value& self) { return stream_of(self)->plain_bytes; });
  package.define("DESTROY", [](Call&) {});  // Or the Perl half's AUTOLOAD would take it for a constant.
}

void define_compressing(Package& package) {
  define_counts(package);
  package.define("new", [](Call& call) {
    const Ref<Stream> stream = make<Stream>();
    stream->appends = call.size() < 2 || truth(call[1]);
    const int status = bzip2().BZ2_bzCompressInit(&stream->state, setting(call, 2, 1), 0, setting(call, 3, 0));
    if (status == BZ_OK) stream->end = bzip2().BZ2_bzCompressEnd;
    give_object(call, stream, status);
  });
  package.define("bzdeflate", [](const Value& self, Scalar& input, Scalar& output) {
    const Ref<String> plain = CompressionBuffer(input, "Bzip2::bzdeflate", "input").take_bytes();
    return compress(self, plain->view(), {output, "Bzip2::bzdeflate", "output"}, BZ_RUN);
  });
  package.define("bzflush", [](const Value& self, Scalar& output) {
    return compress(self, "", {output, "Bzip2::bzflush", "input"}, BZ_FLUSH);
  });
  package.define("bzclose", [](const Value& self, Scalar& output) {
    return compress(self, "", {output, "Bzip2::bzclose", "input"}, BZ_FINISH);
  });
}

void define_decompressing() {
  Package package("Compress::Raw::Bunzip2");
  define_counts(package);
  package.define("new", [](Call& call) {
    const Ref<Stream> stream = make<Stream>();
    stream->appends = call.size() < 2 || truth(call[1]);
    stream->limits_output = truth(call[5]);
    stream->consumes = call.size() < 3 || truth(call[2]) || stream->limits_output;
    const int status = bzip2().BZ2_bzDecompressInit(&stream->state, 0, truth(call[3]));
    if (status == BZ_OK) stream->end = bzip2().BZ2_bzDecompressEnd;
    give_object(call, stream, status);
  });
  package.define("bzinflate", [](const Value& self, Scalar& input, Scalar& output) {
    return decompress(*stream_of(self, bzip2().BZ2_bzDecompressEnd), {input, "Bzip2::bzinflate", "input"},
                      {output, "Bzip2::bzinflate", "output"});
  });
  package.define("inflateCount", [](const Value& self) { return stream_of(self)->last_inflated; });
  package.define("status", [](const Value& self) { return stream_of(self)->last_status; });
}

constexpr SystemConstant constants[] = {
    SYSTEM_CONSTANT(BZ_CONFIG_ERROR), SYSTEM_CONSTANT(BZ_DATA_ERROR),     SYSTEM_CONSTANT(BZ_DATA_ERROR_MAGIC),
    SYSTEM_CONSTANT(BZ_FINISH),       SYSTEM_CONSTANT(BZ_FINISH_OK),      SYSTEM_CONSTANT(BZ_FLUSH),
    SYSTEM_CONSTANT(BZ_FLUSH_OK),     SYSTEM_CONSTANT(BZ_IO_ERROR),       SYSTEM_CONSTANT(BZ_MEM_ERROR),
    SYSTEM_CONSTANT(BZ_OK),           SYSTEM_CONSTANT(BZ_OUTBUFF_FULL),   SYSTEM_CONSTANT(BZ_PARAM_ERROR),
    SYSTEM_CONSTANT(BZ_RUN),          SYSTEM_CONSTANT(BZ_RUN_OK),         SYSTEM_CONSTANT(BZ_SEQUENCE_ERROR),
    SYSTEM_CONSTANT(BZ_STREAM_END),   SYSTEM_CONSTANT(BZ_UNEXPECTED_EOF),
};

}  // namespace

void boot_compress_raw_bzip2() {
  Package module("Compress::Raw::Bzip2");
  define_system_constants(module, constants, "");
  module.define("bzlibversion", [](Call&) { return bzip2().BZ2_bzlibVersion(); });
  define_compressing(module);
  define_decompressing();
}

}  // namespace skein
