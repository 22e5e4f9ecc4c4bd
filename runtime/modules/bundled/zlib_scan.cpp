// Compress::Raw::Zlib::InflateScan, which reads compressed data so that more can be added to it. That takes the place
// of the bit that marks the last block, the bits of the last byte that are in use, and the window at the end.
#include "runtime/modules/bundled/compression_buffer.hpp"
#include "runtime/modules/bundled/zlib_stream.hpp"
#include "vm/builtins/string_edit.hpp"

namespace skein::raw_zlib {
namespace {

constexpr std::string_view scan_class = "Compress::Raw::Zlib::inflateScanStream";
constexpr std::size_t window_size = 32768;
// The parts of z_stream::data_type.
constexpr int unused_bits = 7, in_last_block = 64, between_blocks = 128;

struct Scan : Stream {
  using Stream::Stream;

  void note_boundary() {
    if (!(state.data_type & between_blocks)) return;
    const std::uint64_t bit = std::uint64_t{state.total_in} * 8 - (state.data_type & unused_bits);
    (state.data_type & in_last_block ? end_bit : last_block_bit) = bit;
  }

  std::uint64_t last_block_bit = 0, end_bit = 0;  // From the start of the data.
  std::size_t last_used = 0;                      // Of the latest input.
  unsigned char last_byte = 0;
};

Ref<Scan> scan_of(const Value& object) {
  const Ref<Scan> scan = dynamic_cast<Scan*>(stream_of(object).get());
  if (!scan) fail("s is not of type " + std::string(scan_class));
  return scan;
}

Value scan_input(Scan& scan, CompressionBuffer input) {
  Ref<String> compressed = input.take_bytes();
  scan.set_input(compressed->view());
  scan.last_inflated = 0;
  do {
    StringBuilder plain;
    scan.run(plain, chunk_size, [&] { return zlib().inflate(&scan.state, Z_BLOCK); });
    scan.add_to_checksums(plain.string().view());
    scan.last_inflated += plain.string().size();
    const std::uint64_t end_bit = scan.end_bit;
    scan.note_boundary();
    if (scan.last_status == Z_STREAM_END && end_bit) scan.end_bit = end_bit;  // The rest of its byte has been dropped.
    const std::size_t used = compressed->size() - scan.state.avail_in;
    if (used > 0 && !end_bit) scan.last_byte = compressed->data()[used - 1];
  } while (scan.last_status == Z_OK);
  if (scan.last_status == Z_BUF_ERROR) scan.last_status = Z_OK;  // It only needs more input.
  scan.last_used = compressed->size() - scan.state.avail_in;
  scan.compressed_bytes += scan.last_used;
  scan.plain_bytes += scan.last_inflated;
  if (!input.variable().has(Referent::ReadOnly))
    replace_bytes(input.variable(), std::move(compressed), {0, scan.last_used}, "");
  return status_value(scan.last_status);
}

// Gives zlib's status.
int carry_on_from(Scan& scan, Stream& stream) {
  stream.crc = scan.crc;
  stream.adler = scan.adler;
  std::string window(window_size, '\0');
  uInt size = 0;
  int status = zlib().inflateGetDictionary(&scan.state, reinterpret_cast<Bytef*>(window.data()), &size);
  if (status == Z_OK) status = zlib().deflateSetDictionary(&stream.state, bytes_of(window), size);
  stream.state.total_in = scan.state.total_out;
  return status == Z_OK ? zlib().deflatePrime(&stream.state, static_cast<int>(scan.end_bit % 8), scan.last_byte)
                        : status;
}

}  // namespace

void define_scanning(Package& module) {
  module.define("_inflateScanInit",
                [](Call& call, unsigned options, int window_bits, std::size_t size, const Value& /*dictionary*/) {
                  const Ref<Scan> scan = make<Scan>(options, size);
                  const int status = zlib().inflateInit2_(&scan->state, window_bits, ZLIB_VERSION, sizeof(z_stream));
                  if (status == Z_OK) scan->end = zlib().inflateEnd;
                  return new_object(call, scan, status, scan_class);
                });

  Package package(scan_class);
  define_accessors(package);
  package.define("scan", [](const Value& self, Scalar& input, const std::optional<Value>& /*output*/,
                            const std::optional<Value>& /*at_end*/) {
    return scan_input(*scan_of(self), {input, "Zlib::InflateScan::scan", "input"});
  });
  package.define("inflateCount", [](const Value& self) { return scan_of(self)->last_inflated; });
  package.define("inflateReset", [](const Value& self) {
    const Ref<Scan> scan = scan_of(self);
    scan->restart_counts();
    scan->last_block_bit = scan->end_bit = 0;
    return status_value(zlib().inflateReset(&scan->state));
  });
  package.define("getEndOffset", [](const Value& self) { return scan_of(self)->end_bit / 8; });
  package.define("getLastBlockOffset", [](const Value& self) { return scan_of(self)->last_block_bit / 8; });
  package.define("getLastBufferOffset", [](const Value& self) { return scan_of(self)->last_used; });
  package.define("resetLastBlockByte", [](const Value& self, Scalar& variable) {
    std::string bytes(to_bytes(variable.get())->view());
    if (!bytes.empty()) bytes[0] = static_cast<char>(bytes[0] ^ (1 << scan_of(self)->last_block_bit % 8));
    variable.set(bytes);
  });
  package.define("_createDeflateStream", [](Call& call, const Value& self, unsigned options, int level, int method,
                                            int window_bits, int memory_level, int strategy, std::size_t size) {
    const Ref<Stream> stream = make<Stream>(options, size);
    int status = start_deflating(*stream, level, method, window_bits, memory_level, strategy);
    if (status == Z_OK) status = carry_on_from(*scan_of(self), *stream);
    return new_object(call, stream, status, deflate_class);
  });
}

}  // namespace skein::raw_zlib
