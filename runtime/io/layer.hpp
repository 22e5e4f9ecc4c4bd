// One stage of a handle: a descriptor, a scalar, or a translation such as :crlf.
//
// Readers look straight into `input`, and call `fill` until it holds all that they want; only then do they consume it.
// Writers append a whole `print` to `output`, and then call `commit`. So neither is ever half done while its thread
// waits, and threads that share a handle need no lock. Whatever fails sets $! and gives false or -1.
#pragma once

#include <optional>

#include "runtime/io/byte_queue.hpp"
#include "vm/object/value.hpp"

namespace skein {

class Descriptor;

enum class Fill : std::uint8_t {
  More,  // `input` has grown.
  End,
  Failed,
  WouldBlock,  // Wait until the descriptor is readable, and ask again.
};

class Layer : public Object {
 public:
  // As PerlIO::get_layers shows them: "encoding" and "utf-8-strict".
  virtual std::string_view name() const = 0;
  virtual std::optional<std::string> argument() const { return std::nullopt; }

  // Appends to `input`, without waiting. `wanted` is how many more bytes the reader knows that it needs.
  virtual Fill fill(std::size_t wanted) = 0;
  // Moves `output` to the layer below or to the system. It may wait.
  virtual bool drain() = 0;
  // Drains this layer and all below it.
  virtual bool flush();
  // Hands `input` back to where it came from, if that is possible.
  virtual void unread();
  virtual bool seek(std::int64_t offset, int whence);
  virtual std::int64_t tell();
  // The last call that a layer gets, when it is popped or its handle is closed. The layers below are still there.
  virtual bool finish() { return drain(); }
  virtual bool close();  // Finishes this layer and closes those below.

  // For a layer that is made before its file is opened: whether it could open the file itself, and so is the bottom
  // one. Nothing if it leaves that to the layers below.
  virtual std::optional<bool> open(const Value& /*path*/) { return std::nullopt; }

  virtual Descriptor* descriptor() { return below ? below->descriptor() : nullptr; }
  // A layer like this one, for a duplicate of its handle. Null if there can be none.
  virtual Ref<Layer> duplicate(Ref<Layer> new_below) = 0;
  // Whether binmode leaves it in place.
  virtual bool is_binary() { return false; }
  // Whether `close` can be called from a destructor: it would neither run Perl nor wait.
  virtual bool closes_at_once() { return false; }

  // Every read and every write starts with one of these.
  void begin_read() {
    if (source_may_change) unread();
  }
  void begin_write() {
    if (!input.empty()) [[unlikely]]
      unread();
    write_start = output.size();
  }
  // Says that what is drained next ends with a print which has not returned, after `accepted` bytes of those which
  // have. Nothing, once it has returned.
  virtual void expect_print(std::optional<std::size_t> accepted);
  bool commit() { return output.size() < drain_size || pass_on(); }
  bool write(std::string_view bytes) {
    begin_write();
    output.append(bytes);
    return commit();
  }

  ByteQueue input, output;
  Ref<Layer> below;             // Null in the bottom layer.
  std::size_t drain_size = 0;   // `commit` keeps output until there is this much.
  std::size_t write_start = 0;  // How much `output` held as the last write began.
  int error = 0;                // The errno of a failed read or write, which `close` reports again.
  bool is_utf8 = false;         // What passes through is characters, in perl's UTF-8.
  bool source_may_change = false;

 protected:
  virtual bool pass_on() { return drain(); }
};

// A layer that only translates what goes through it.
class FilterLayer : public Layer {
 public:
  Fill fill(std::size_t wanted) override;
  bool drain() override;
  void unread() override;
  std::int64_t tell() override;

 protected:
  enum class Extent : std::uint8_t { Partial, Final };

  // Both append to `out`, and may run Perl. `decode` gives how many bytes it used: it may leave an incomplete
  // character for the next call, unless the extent is Final. `encode` is given whole prints.
  virtual std::size_t decode(std::string_view raw, Extent extent, std::string& out) = 0;
  virtual void encode(std::string_view text, std::string& out) = 0;
  // The bytes that unread input was decoded from, for `tell` and for popping the layer.
  virtual void undo_decode(std::string_view text, std::string& out) { encode(text, out); }
};

struct LayerRequest {
  Ref<Layer> below;                     // Null if the file is not open yet.
  std::optional<std::string> argument;  // What was in parentheses.
  std::string_view mode;                // As for fopen: "r", "w", "a", "r+"...
};
// Gives the new layer, whose `below` the caller sets; or null, with $! set and any warning given.
using LayerFactory = Ref<Layer> (*)(const LayerRequest& request);

// Makes ":name" available. A name that is unknown is first looked for by loading PerlIO::name. :encoding(UTF-8) and
// :encoding(utf8) are built in; a layer defined as "encoding" gets all the other encodings.
enum class LayerTiming : std::uint8_t { AfterOpen, BeforeOpen };
void define_layer(std::string_view name, LayerFactory factory, LayerTiming timing = LayerTiming::AfterOpen);

}  // namespace skein
