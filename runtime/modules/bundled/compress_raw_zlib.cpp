// The compiled half of Compress::Raw::Zlib.
#include <algorithm>

#include "runtime/modules/bundled/compression_buffer.hpp"
#include "runtime/modules/bundled/zlib_stream.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/builtins/string_edit.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace raw_zlib {
namespace {

constexpr int gzip_code_for_unix = 3;

Value deflate_into(Stream& stream, std::string_view plain, CompressionBuffer output, int flush) {
  StringBuilder out = output.start_output(stream.options & AppendOutput);
  const std::size_t start = out.string().size();
  out.append(std::exchange(stream.held_back, {}));
  const auto deflate_piece = [&](std::string_view piece) {
    stream.add_to_checksums(piece);
    stream.set_input(piece);
    do stream.run(out, chunk_size, [&] { return zlib().deflate(&stream.state, flush); });
    while (stream.last_status == Z_OK && stream.state.avail_out == 0);
  };
  // How the input is divided shows in the output only if that is stored or flushed.
  if (stream.level == Z_NO_COMPRESSION || flush != Z_NO_FLUSH) deflate_piece(plain);
  else output.fill(out, [&] { in_pieces<1>(plain, deflate_piece); });
  // Neither having finished nor having nothing to do is an error.
  if (stream.last_status == Z_STREAM_END || (stream.last_status == Z_BUF_ERROR && !stream.state.avail_in))
    stream.last_status = Z_OK;
  stream.plain_bytes += plain.size();
  stream.compressed_bytes += out.string().size() - start;
  output.variable().set(out.finish());
  return status_value(stream.last_status);
}

int inflate_step(Stream& stream) {
  const int status = zlib().inflate(&stream.state, Z_SYNC_FLUSH);
  if (status != Z_NEED_DICT || stream.dictionary.empty()) return status;
  stream.dictionary_adler = stream.state.adler;
  const int accepted = zlib().inflateSetDictionary(&stream.state, bytes_of(stream.dictionary),
                                                   static_cast<uInt>(stream.dictionary.size()));
  return accepted == Z_OK ? zlib().inflate(&stream.state, Z_SYNC_FLUSH) : accepted;
}

Value inflate_into(Stream& stream, CompressionBuffer input, CompressionBuffer output) {
  const bool consumes = stream.options & (ConsumeInput | LimitOutput), is_limited = stream.options & LimitOutput;
  if (consumes && input.variable().has(Referent::ReadOnly))
    fail("Compress::Raw::Zlib::Inflate::inflate input parameter cannot be read-only when ConsumeInput is specified");
  Ref<String> compressed = input.take_bytes();
  StringBuilder out = output.start_output(stream.options & AppendOutput);
  const std::size_t start = out.string().size();

  stream.set_input(compressed->view());
  const std::size_t room = is_limited ? std::min(stream.buffer_size, String::max_size) : chunk_size;
  output.fill(out, [&] {
    while (stream.run(out, room, [&] { return inflate_step(stream); }) == Z_OK && !is_limited &&
           stream.state.avail_out == 0)
      pause_stream(stream.state);
  });
  // Z_BUF_ERROR is to mean only that there is more output to come.
  if (stream.last_status == Z_OK || stream.last_status == Z_BUF_ERROR)
    stream.last_status = stream.state.avail_out == 0 ? Z_BUF_ERROR : Z_OK;

  const std::size_t used = compressed->size() - stream.state.avail_in;
  const int status = stream.last_status;
  stream.compressed_bytes += used;
  stream.plain_bytes += stream.last_inflated = out.string().size() - start;
  stream.add_to_checksums(out.string().view().substr(start));
  output.variable().set(out.finish());
  if (consumes) replace_bytes(input.variable(), std::move(compressed), {0, used}, "");
  return status_value(status);
}

Value change_parameters(Stream& stream, unsigned given, const Value& level, const Value& strategy, const Value& size) {
  if (given & 1) stream.level = static_cast<int>(to_int(level));
  if (given & 2) stream.strategy = static_cast<int>(to_int(strategy));
  if (given & 4) stream.buffer_size = to_uint(size);
  StringBuilder out;
  stream.set_input("");
  do stream.run(out, chunk_size, [&] { return zlib().deflateParams(&stream.state, stream.level, stream.strategy); });
  while (stream.last_status == Z_BUF_ERROR && stream.state.avail_out == 0);
  stream.held_back += out.string().view();
  return status_value(stream.last_status);
}

constexpr std::string_view inflate_class = "Compress::Raw::Zlib::inflateStream";

void define_deflating(Package& module) {
  module.define("_deflateInit", [](Call& call, unsigned options, int level, int method, int window_bits,
                                   int memory_level, int strategy, std::size_t size, const Value& dictionary) {
    const Ref<Stream> stream = make<Stream>(options, size);
    const Ref<String> words = to_bytes(dictionary);
    int status = start_deflating(*stream, level, method, window_bits, memory_level, strategy);
    if (status == Z_OK && words->size()) {
      status = zlib().deflateSetDictionary(&stream->state, bytes_of(words->view()), static_cast<uInt>(words->size()));
      stream->dictionary_adler = stream->state.adler;
    }
    return new_object(call, stream, status, deflate_class);
  });

  Package package(deflate_class);
  define_accessors(package);
  package.define("get_Level", [](const Value& self) { return stream_of(self)->level; });
  package.define("get_Strategy", [](const Value& self) { return stream_of(self)->strategy; });
  package.define("deflate", [](const Value& self, Scalar& input, Scalar& output) {
    const Ref<String> plain = CompressionBuffer(input, "Zlib::Deflate::deflate", "input").take_bytes();
    return deflate_into(*stream_of(self), plain->view(), {output, "Zlib::Deflate::deflate", "output"}, Z_NO_FLUSH);
  });
  package.define("flush", [](const Value& self, Scalar& output, std::optional<int> flush) {
    return deflate_into(*stream_of(self), "", {output, "Zlib::Deflate::flush", "input"}, flush.value_or(Z_FINISH));
  });
  package.define("_deflateParams",
                 [](const Value& self, unsigned given, const Value& level, const Value& strategy, const Value& size) {
                   return change_parameters(*stream_of(self), given, level, strategy, size);
                 });
  package.define("deflateTune", [](const Value& self, int good_length, int max_lazy, int nice_length, int max_chain) {
    return zlib().deflateTune(&stream_of(self)->state, good_length, max_lazy, nice_length, max_chain);
  });
  package.define("deflateReset", [](const Value& self) {
    stream_of(self)->restart_counts();
    return status_value(zlib().deflateReset(&stream_of(self)->state));
  });
}

void define_inflating(Package& module) {
  module.define("_inflateInit",
                [](Call& call, unsigned options, int window_bits, std::size_t size, const Value& dictionary) {
                  const Ref<Stream> stream = make<Stream>(options, size);
                  stream->dictionary = to_bytes(dictionary)->view();
                  int status = zlib().inflateInit2_(&stream->state, window_bits, ZLIB_VERSION, sizeof(z_stream));
                  if (status == Z_OK) stream->end = zlib().inflateEnd;
                  // Raw data has no header with which to ask for its dictionary.
                  if (status == Z_OK && window_bits < 0 && !stream->dictionary.empty())
                    status = zlib().inflateSetDictionary(&stream->state, bytes_of(stream->dictionary),
                                                         static_cast<uInt>(stream->dictionary.size()));
                  return new_object(call, stream, status, inflate_class);
                });

  Package package(inflate_class);
  define_accessors(package);
  package.define("inflate", [](const Value& self, Scalar& input, Scalar& output, std::optional<bool> /*at_end*/) {
    return inflate_into(*stream_of(self), {input, "Zlib::Inflate::inflate", "input"},
                        {output, "Zlib::Inflate::inflate", "output"});
  });
  package.define("inflateCount", [](const Value& self) { return stream_of(self)->last_inflated; });
  package.define("inflateReset", [](const Value& self) {
    stream_of(self)->restart_counts();
    return status_value(zlib().inflateReset(&stream_of(self)->state));
  });
  package.define("inflateSync", [](const Value& self, Scalar& input) {
    const Ref<Stream> stream = stream_of(self);
    CompressionBuffer buffer(input, "Zlib::Inflate::inflateSync", "input");
    const Ref<String> bytes = buffer.take_bytes();
    stream->set_input(bytes->view());
    stream->last_status = zlib().inflateSync(&stream->state);
    buffer.variable().set(bytes->view().substr(bytes->size() - stream->state.avail_in));
    return status_value(stream->last_status);
  });
  package.define("set_Append", [](const Value& self, bool appends) {
    unsigned& options = stream_of(self)->options;
    return (std::exchange(options, appends ? options | AppendOutput : options & ~AppendOutput) & AppendOutput) != 0;
  });
}

uLong checksum(uLong (*update)(uLong, const Bytef*, z_size_t), uLong sum, std::string_view bytes) {
  in_pieces(bytes, [&](std::string_view piece) { sum = update(sum, bytes_of(piece), piece.size()); });
  return sum;
}

void define_checksums(Package& module) {
  module.define("crc32", [](Scalar& input, const std::optional<Value>& start, std::optional<std::size_t> offset) {
    const Ref<String> string = CompressionBuffer(input, "Zlib::crc32", "input").take_bytes();
    if (offset > string->size()) fail("Offset out of range in Compress::Raw::Zlib::crc32");
    const std::string_view bytes = string->view().substr(offset.value_or(0));
    return checksum(zlib().crc32_z, start && start->is_defined() ? to_uint(*start) : 0, bytes);
  });
  module.define("adler32", [](Scalar& input, const std::optional<Value>& start) {
    const Ref<String> bytes = CompressionBuffer(input, "Zlib::adler32", "input").take_bytes();
    return checksum(zlib().adler32_z, start && start->is_defined() ? to_uint(*start) : 1, bytes->view());
  });
  module.define("crc32_combine", [](uLong first, uLong second, z_off_t size) {
    return zlib().crc32_combine(first, second, std::max<z_off_t>(size, 0));
  });
  module.define("adler32_combine",
                [](uLong first, uLong second, z_off_t size) { return zlib().adler32_combine(first, second, size); });
}

// The Perl half's AUTOLOAD asks for each constant: the answer is an error, or undef and the value.
List constant_named(const std::string& name) {
#define CONSTANT(macro) {#macro, macro}
  constexpr std::pair<std::string_view, int> constants[] = {
      CONSTANT(MAX_MEM_LEVEL),
      CONSTANT(MAX_WBITS),
      {"OS_CODE", gzip_code_for_unix},
      CONSTANT(Z_ASCII),
      CONSTANT(Z_BEST_COMPRESSION),
      CONSTANT(Z_BEST_SPEED),
      CONSTANT(Z_BINARY),
      CONSTANT(Z_BLOCK),
      CONSTANT(Z_BUF_ERROR),
      CONSTANT(Z_DATA_ERROR),
      CONSTANT(Z_DEFAULT_COMPRESSION),
      CONSTANT(Z_DEFAULT_STRATEGY),
      CONSTANT(Z_DEFLATED),
      CONSTANT(Z_ERRNO),
      CONSTANT(Z_FILTERED),
      CONSTANT(Z_FINISH),
      CONSTANT(Z_FIXED),
      CONSTANT(Z_FULL_FLUSH),
      CONSTANT(Z_HUFFMAN_ONLY),
      CONSTANT(Z_MEM_ERROR),
      CONSTANT(Z_NEED_DICT),
      CONSTANT(Z_NO_COMPRESSION),
      CONSTANT(Z_NO_FLUSH),
      CONSTANT(Z_NULL),
      CONSTANT(Z_OK),
      CONSTANT(Z_PARTIAL_FLUSH),
      CONSTANT(Z_RLE),
      CONSTANT(Z_STREAM_END),
      CONSTANT(Z_STREAM_ERROR),
      CONSTANT(Z_SYNC_FLUSH),
      CONSTANT(Z_TREES),
      CONSTANT(Z_UNKNOWN),
      CONSTANT(Z_VERSION_ERROR),
  };
#undef CONSTANT
  if (name == "ZLIB_VERSION") return {Value(), ZLIB_VERSION};
  for (const auto& [known, value] : constants)
    if (known == name) return {Value(), value};
  return {name + " is not a valid Zlib macro\n"};
}

}  // namespace

void define_accessors(Package& package) {
  package.define("crc32", [](const Value& self) { return stream_of(self)->crc; });
  package.define("adler32", [](const Value& self) { return stream_of(self)->adler; });
  package.define("dict_adler", [](const Value& self) { return stream_of(self)->dictionary_adler; });
  package.define("total_in", [](const Value& self) { return stream_of(self)->state.total_in; });
  package.define("total_out", [](const Value& self) { return stream_of(self)->state.total_out; });
  package.define("compressedBytes", [](const Value& self) { return stream_of(self)->compressed_bytes; });
  package.define("uncompressedBytes", [](const Value& self) { return stream_of(self)->plain_bytes; });
  package.define("get_Bufsize", [](const Value& self) { return stream_of(self)->buffer_size; });
  package.define("status", [](const Value& self) { return stream_of(self)->last_status; });
  package.define("msg", [](const Value& self) {
    const char* message = stream_of(self)->state.msg;
    return message ? Value(message) : Value();
  });
}

int start_deflating(Stream& stream, int level, int method, int window_bits, int memory_level, int strategy) {
  stream.level = level;
  stream.strategy = strategy;
  const int status = zlib().deflateInit2_(&stream.state, level, method, window_bits, memory_level, strategy,
                                          ZLIB_VERSION, sizeof(z_stream));
  if (status == Z_OK) stream.end = zlib().deflateEnd;
  return status;
}

}  // namespace raw_zlib

void boot_compress_raw_zlib() {
  using namespace raw_zlib;
  Package module("Compress::Raw::Zlib");
  module.define("constant", [](const Value& name) { return constant_named(to_utf8(name)); });
  module.define("ZLIB_VERNUM", [](Call&) { return ZLIB_VERNUM; });
  // It is zlib itself that is used, and not zlib-ng.
  module.constant("is_zlib_native", 1);
  for (const char* name : {"is_zlibng", "is_zlibng_compat", "is_zlibng_native", "zlibng_version", "ZLIBNG_VERSION"})
    module.constant(name, "");
  for (const char* part : {"VERNUM", "VER_MAJOR", "VER_MINOR", "VER_MODIFIED", "VER_REVISION", "VER_STATUS"})
    module.constant(std::string("ZLIBNG_") + part, 0);
  module.define("zlib_version", [](Call&) { return zlib().zlibVersion(); });
  module.define("zlibCompileFlags", [](Call&) { return zlib().zlibCompileFlags(); });
  define_checksums(module);
  define_deflating(module);
  define_inflating(module);
  define_scanning(module);
  assign(machine().glob("Compress::Raw::Zlib::gzip_os_code").body->scalar, gzip_code_for_unix);
}

}  // namespace skein
