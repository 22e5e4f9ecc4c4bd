#include "vm/text/long_text.hpp"

namespace skein {

void append_in_pieces(StringBuilder& out, TextView text) {
  in_pieces(text.bytes, [&](std::string_view piece) { out.append(TextView{piece, text.encoding}); });
}

}  // namespace skein
