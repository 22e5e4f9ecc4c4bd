// Lists of layers such as ":raw:encoding(UTF-8)", and how they change a handle's stack.
#pragma once

#include "runtime/io/handle.hpp"

namespace skein {

struct LayerName {
  std::string name;
  std::optional<std::string> argument;
  Ref<Layer> prepared = nullptr;  // The layer, if it has been made already.
};
using LayerNames = std::vector<LayerName>;

// Loads the modules of the layers if need be. Gives nothing, after a warning and with $! set, if the list is
// malformed or names an unknown layer.
std::optional<LayerNames> parse_layers(std::string_view text);
// What `use open` asks for at the running statement.
std::string default_layers(FileAccess access);

// Makes the layers that want to be there before the file is opened. False, with $! set, if one refuses.
bool prepare_layers(LayerNames& names, FileAccess access);
// For a file that has just been opened, where :unix takes the place of the stack rather than covering it.
bool push_opening_layers(FileHandle& file, const LayerNames& names);
// Builds the layers of `original` on a new descriptor, or on none if it is in memory. Null if one cannot be copied.
Ref<Layer> duplicate_layers(Layer& original, Ref<Descriptor> descriptor);

}  // namespace skein
