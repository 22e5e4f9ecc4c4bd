// Expanding the entities of HTML, for HTML::Entities and HTML::Parser.
#pragma once

#include "vm/object/hash.hpp"

namespace skein::html {

enum class Names : std::uint8_t { Whole, Prefixes };  // Whether "&nbspx" starts with an entity.

// %HTML::Entities::entity2char
Hash& standard_entities();
// A key of `entities` that ends in a semicolon needs one in the text. It may run Perl.
Ref<String> decode_entities(String& text, Hash& entities, Names names);

void define_entity_functions();

}  // namespace skein::html
