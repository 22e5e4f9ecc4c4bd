// Reading and writing a handle. Each may wait, while other threads run.
#include <cstring>

#include "runtime/io/descriptor.hpp"
#include "runtime/io/io.hpp"
#include "runtime/io/reader.hpp"
#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/buffers.hpp"
#include "runtime/xs/api/formats.hpp"
#include "runtime/xs/api/stdio_layer.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// Gives -1 for a handle that is not open.
template <class Job>
std::int64_t with_layer(PerlIO* handle, const Job& job) {
  if (!handle || !handle->is_open()) return errno = EBADF, -1;
  const Ref<Layer> layer = handle->top;
  return in_perl([&]() -> std::int64_t { return job(*layer); });
}

// The handle whose last read has met the end. Unlike Perl's `eof`, PerlIO_eof does not read ahead.
struct LastEnd : Object {
  Ref<Layer> layer;
};

void note_end(Layer& layer, bool is_at_end) {
  Ref<Layer>& last = thread_state().own<LastEnd>().layer;
  if (is_at_end || last.get() == &layer) last = is_at_end ? &layer : nullptr;
}

}  // namespace

XS_API ssize_t PerlIO_read(PerlIO* handle, void* into, size_t size) {
  if (handle && !handle->can_read()) return errno = EBADF, -1;
  return with_layer(handle, [&](Layer& layer) -> std::int64_t {
    Reader reader(layer, nullptr);
    std::size_t done = 0;
    while (done < size && reader.has_input()) {
      const std::size_t count = layer.input.view().copy(static_cast<char*>(into) + done, size - done);
      layer.input.consume(count);
      done += count;
    }
    note_end(layer, done < size && !reader.has_failed());
    return done == 0 && reader.has_failed() ? -1 : static_cast<std::int64_t>(done);
  });
}

XS_API int PerlIO_getc(PerlIO* handle) {
  U8 byte = 0;
  return PerlIO_read(handle, &byte, 1) == 1 ? byte : EOF;
}

XS_API ssize_t PerlIO_unread(PerlIO* handle, const void* bytes, size_t size) {
  return with_layer(handle, [&](Layer& layer) {
    layer.begin_read();
    layer.input.prepend({static_cast<const char*>(bytes), size});
    return size;
  });
}

XS_API int PerlIO_ungetc(PerlIO* handle, int byte) {
  const auto narrow = static_cast<char>(byte);
  return byte != EOF && PerlIO_unread(handle, &narrow, 1) == 1 ? byte : EOF;
}

XS_API char* sv_gets(SV* sv, PerlIO* handle, I32 kept) {
  Ref<String> record;
  with_layer(handle, [&](Layer& layer) {
    record = Reader(layer, nullptr).record(Value(thread_variables().input_separator));
    note_end(layer, !record || !record->view().ends_with('\n'));
    return 0;
  });
  if (kept > 0) skein_set_size(sv, kept);
  else set_text(scalar_for(sv, "a string"), "", Encoding::Bytes);
  if (!record) return nullptr;
  sv_catpvn_flags(sv, record->data(), record->size(), record->is_utf8() ? SV_CATUTF8 : SV_CATBYTES);
  return skein_buffer(sv);
}

XS_API ssize_t PerlIO_write(PerlIO* handle, const void* bytes, size_t size) {
  if (handle && !handle->can_write()) return errno = EBADF, -1;
  return with_layer(handle, [&](Layer& layer) {
    const bool is_written =
        layer.write({static_cast<const char*>(bytes), size}) && (!handle->autoflush || layer.flush());
    return is_written ? static_cast<std::int64_t>(size) : -1;
  });
}

XS_API int PerlIO_puts(PerlIO* handle, const char* text) {
  return static_cast<int>(PerlIO_write(handle, text, std::strlen(text)));
}

XS_API int PerlIO_putc(PerlIO* handle, int byte) {
  const auto narrow = static_cast<char>(byte);
  return static_cast<int>(PerlIO_write(handle, &narrow, 1));
}

XS_API int skein_print_formatted(PerlIO* handle, const char* format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  const Ref<String> text = formatted(format, &copy);
  va_end(copy);
  return static_cast<int>(PerlIO_write(handle, text->data(), text->size()));
}

XS_API int PerlIO_flush(PerlIO* handle) {
  if (!handle) return in_perl(flush_all_handles), 0;
  return static_cast<int>(with_layer(handle, [](Layer& layer) { return layer.flush() ? 0 : -1; }));
}

XS_API int PerlIO_seek(PerlIO* handle, off_t offset, int whence) {
  return static_cast<int>(with_layer(handle, [&](Layer& layer) {
    note_end(layer, false);
    return layer.seek(offset, whence) ? 0 : -1;
  }));
}

XS_API off_t PerlIO_tell(PerlIO* handle) {
  return with_layer(handle, [](Layer& layer) { return layer.tell(); });
}

XS_API int PerlIO_eof(PerlIO* handle) {
  return !handle || !handle->is_open() ||
         (handle->top->input.empty() && thread_state().own<LastEnd>().layer == handle->top);
}

XS_API int PerlIO_error(PerlIO* handle) noexcept { return !handle || !handle->is_open() || handle->error() != 0; }

XS_API void PerlIO_clearerr(PerlIO* handle) {
  if (!handle || !handle->is_open()) return;
  handle->clear_error();
  note_end(*handle->top, false);
}

XS_API int PerlIO_fileno(PerlIO* handle) noexcept { return handle ? handle->descriptor_number() : -1; }
XS_API int PerlIO_isutf8(PerlIO* handle) noexcept { return handle && handle->is_open() ? handle->top->is_utf8 : -1; }

// To flush each write is to flush each line.
XS_API void PerlIO_setlinebuf(PerlIO* handle) noexcept {
  if (handle) handle->autoflush = true;
}

XS_API int PerlIO_apply_layers(PerlIO* handle, const char* /*mode*/, const char* layers) {
  return static_cast<int>(
      with_layer(handle, [&](Layer& /*top*/) { return apply_layers(*handle, layers ? layers : "") ? 0 : -1; }));
}

XS_API ssize_t PerlIO_get_cnt(PerlIO* handle) noexcept {
  return handle && handle->is_open() ? static_cast<ssize_t>(handle->top->input.size()) : -1;
}

XS_API char* PerlIO_get_ptr(PerlIO* handle) noexcept {
  return handle && handle->is_open() ? const_cast<char*>(handle->top->input.view().data()) : nullptr;
}

XS_API void PerlIO_set_cnt(PerlIO* handle, ssize_t left) noexcept {
  if (const ssize_t count = PerlIO_get_cnt(handle); left >= 0 && count > left) handle->top->input.consume(count - left);
}

XS_API int PerlIO_fill(PerlIO* handle) {
  return static_cast<int>(with_layer(handle, [](Layer& layer) { return Reader(layer, nullptr).has_input() ? 0 : -1; }));
}

XS_API FILE* PerlIO_findFILE(PerlIO* handle) {
  if (PerlIO_fileno(handle) < 0) return nullptr;
  PerlIO_flush(handle);
  if (const StdioLayer* layer = StdioLayer::of(*handle); layer && layer->stream()) return layer->stream();
  FILE* stream = ::fdopen(handle->descriptor_number(), std::string(stdio_mode(handle->access)).c_str());
  if (stream) StdioLayer::push(*handle, stream);
  return stream;
}

XS_API void PerlIO_releaseFILE(PerlIO* handle, FILE* stream) noexcept {
  if (StdioLayer* layer = handle ? StdioLayer::of(*handle) : nullptr; layer && layer->stream() == stream)
    layer->release_stream();
}

}  // namespace skein::xs
