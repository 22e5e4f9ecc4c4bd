// The layers that need no module.
#pragma once

#include "runtime/io/descriptor.hpp"
#include "runtime/io/handle.hpp"

namespace skein {

// The usual stack, :unix:perlio. It takes over one use of the descriptor.
Ref<Layer> make_descriptor_layers(Ref<Descriptor> descriptor);
// :unix or :perlio, to go on top of `below`.
Ref<Layer> make_unix_layer(const LayerRequest& request);
Ref<Layer> make_perlio_layer(const LayerRequest& request);

// An in-memory file. Null, with $! set, if the scalar is read-only or has wide characters.
Ref<Layer> make_scalar_layer(Scalar& contents, FileAccess access);

Ref<Layer> make_crlf_layer(const LayerRequest& request);
// Null unless `encoding` is one of the names of UTF-8.
Ref<Layer> make_utf8_layer(std::string_view encoding);

}  // namespace skein
