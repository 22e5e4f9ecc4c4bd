// The bytes of an image, from a string or a handle, and what its header says about them.
// No length in an image is trusted: memory is taken only for bytes that have arrived.
#pragma once

#include <string>

#include "runtime/io/layer.hpp"
#include "runtime/modules/bundled/storable/image.hpp"

namespace skein::storable {

struct Truncated {};  // Thrown by any read past the end.

class Input {
 public:
  Input(Ref<String> image, Medium image_medium) : medium(image_medium), image_(image), unread_(image->view()) {}
  // Takes no more from the layer than the image, so that another can follow it. Null stands for a closed handle.
  explicit Input(Ref<Layer> layer) : medium(Medium::File), layer_(std::move(layer)) {}

  // Fails unless the image is one that can be read here.
  void read_header();
  [[noreturn]] void fail_corrupted() const;
  [[noreturn]] void fail_unknown(Item type) const;

  // Good until the next read.
  std::string_view bytes(std::size_t count) {
    if (count > unread_.size()) return bytes_from_layer(count);
    const std::string_view taken = unread_.substr(0, count);
    unread_.remove_prefix(count);
    return taken;
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(bytes(1)[0]); }
  std::uint64_t number(std::size_t size, Order byte_order);
  std::size_t length() { return number(4, order); }
  std::size_t length_or_byte(bool is_long) { return is_long ? length() : byte(); }
  std::size_t tag() { return number(4, Order::Network); }
  // At most this many items can be counted on to follow.
  std::size_t known_size() const { return unread_.size(); }

  const Medium medium;
  Order order = Order::Native;
  int major = major_version, minor = written_minor_version;

 private:
  std::string_view bytes_from_layer(std::size_t count);
  void read_version();
  void check_machine();
  std::string version() const { return "v" + std::to_string(major) + "." + std::to_string(minor); }
  std::string medium_name() const { return medium == Medium::File ? "file" : "string"; }

  Ref<String> image_;
  std::string_view unread_;
  Ref<Layer> layer_;
  Ref<String> last_read_;
};

}  // namespace skein::storable
