// What layers do unless they say otherwise.
#include "runtime/io/layer.hpp"

#include <unistd.h>

#include "runtime/io/state.hpp"

namespace skein {

bool Layer::flush() { return drain() && (!below || below->flush()); }

// Once it is translated, a print cannot be told from earlier ones that go down with it.
void Layer::expect_print(std::optional<std::size_t> accepted) {
  if (below) below->expect_print(accepted == 0U ? std::optional(below->output.size()) : std::nullopt);
}

void Layer::unread() {
  if (!below) return;
  below->begin_read();
  below->input.prepend(input.view());
  input.clear();
}

bool Layer::seek(std::int64_t offset, int whence) {
  if (!below) return failed_with(ESPIPE);
  if (!drain()) return false;
  if (whence == SEEK_CUR) unread();
  if (!below->seek(offset, whence)) return false;
  input.clear();
  return true;
}

std::int64_t Layer::tell() {
  if (!below || !drain()) return -1;
  const std::int64_t position = below->tell();
  return position < 0 ? position : position - static_cast<std::int64_t>(input.size());
}

bool Layer::close() {
  const bool finished = finish();
  input.clear();
  return (!below || below->close()) && finished;
}

Fill FilterLayer::fill(std::size_t /*wanted*/) {
  below->begin_read();
  std::string text;
  for (std::size_t undecodable = 0;; undecodable = below->input.size()) {
    Extent extent = Extent::Partial;
    if (below->input.size() <= undecodable) {
      const Fill result = below->fill(1);
      if (result == Fill::End && !below->input.empty()) extent = Extent::Final;
      else if (result != Fill::More) return result;
    }
    // Taken out first, since decoding may run Perl, and that may use this handle.
    const std::string raw(below->input.view());
    below->input.clear();
    const std::size_t used = decode(raw, extent, text);
    if (extent == Extent::Partial && used < raw.size()) below->input.prepend(std::string_view(raw).substr(used));
    input.append(text);
    if (!text.empty()) return Fill::More;
    if (extent == Extent::Final) return Fill::End;
  }
}

bool FilterLayer::drain() {
  if (output.empty()) return true;
  const std::string text(output.view());
  output.clear();
  std::string raw;
  encode(text, raw);
  return below->write(raw);
}

void FilterLayer::unread() {
  if (input.empty()) return;
  const std::string text(input.view());
  input.clear();
  std::string raw;
  undo_decode(text, raw);
  below->begin_read();
  below->input.prepend(raw);
}

std::int64_t FilterLayer::tell() {
  if (!drain()) return -1;
  std::string raw;
  if (!input.empty()) undo_decode(std::string(input.view()), raw);
  const std::int64_t position = below->tell();
  return position < 0 ? position : position - static_cast<std::int64_t>(raw.size());
}

}  // namespace skein
