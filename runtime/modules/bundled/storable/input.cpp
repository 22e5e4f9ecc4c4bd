#include "runtime/modules/bundled/storable/input.hpp"

#include <bit>

#include "runtime/io/reader.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::storable {
namespace {

std::string own_version() { return "v" + std::to_string(major_version) + "." + std::to_string(minor_version()); }

}  // namespace

std::string_view Input::bytes_from_layer(std::size_t count) {
  if (!layer_) throw Truncated();
  StringBuilder gathered(last_read_ ? std::move(last_read_) : String::make(""));
  gathered.string().set_size(0);
  while (gathered.string().size() < count) {
    if (!Reader(*layer_, nullptr).has_input()) throw Truncated();
    const std::string_view piece = layer_->input.view().substr(0, count - gathered.string().size());
    gathered.append_raw(piece);
    layer_->input.consume(piece.size());
  }
  last_read_ = gathered.finish();
  return last_read_->view();
}

std::uint64_t Input::number(std::size_t size, Order byte_order) {
  const std::string_view digits = bytes(size);
  const bool is_big_endian = byte_order == Order::Network || std::endian::native == std::endian::big;
  std::uint64_t result = 0;
  for (std::size_t index = 0; index < size; ++index)
    result = result << 8 | static_cast<std::uint8_t>(digits[is_big_endian ? index : size - 1 - index]);
  return result;
}

void Input::read_header() {
  bool is_whole = true;
  try {
    if (medium == Medium::File && bytes(file_magic.size()) != file_magic) fail("File is not a perl storable");
    read_version();
    if (order == Order::Native) check_machine();
  } catch (const Truncated&) {
    is_whole = false;
  }
  if (!is_whole) fail("Magic number checking on storable " + medium_name() + " failed");
}

void Input::read_version() {
  const std::uint8_t first = byte();
  order = first & 1 ? Order::Network : Order::Native;
  major = first >> 1;
  minor = major > 1 ? byte() : 0;
  if (major == 0) fail("Storable binary image " + version() + " is too old for Skein to read");
  const bool is_newer = major == major_version && minor > minor_version() && !truth(setting("accept_future_minor"));
  if (major > major_version || is_newer)
    fail("Storable binary image " + version() + " more recent than I am (" + own_version() + ")");
}

void Input::check_machine() {
  constexpr const char* type_names[] = {"Integer", "Long integer", "Pointer", "Double"};
  const bool has_double_size = major > 1 && minor > 1;
  const std::size_t order_size = byte();
  const std::string description(bytes(order_size + std::size(native_sizes) - !has_double_size));
  if (description.substr(0, order_size) != native_byte_order()) fail("Byte order is not compatible");
  for (std::size_t index = 0; order_size + index < description.size(); ++index)
    if (description[order_size + index] != static_cast<char>(native_sizes[index]))
      fail(std::string(type_names[index]) + " size is not compatible");
}

void Input::fail_corrupted() const { fail("Corrupted storable " + medium_name() + " (binary " + version() + ")"); }

void Input::fail_unknown(Item type) const {
  if (minor <= minor_version()) fail_corrupted();
  fail("Storable binary image " + version() + " contains data of type " + std::to_string(static_cast<int>(type)) +
       ". This Storable is " + own_version() + " and can only handle data types up to " +
       std::to_string(static_cast<int>(Item::Huge)));
}

}  // namespace skein::storable
