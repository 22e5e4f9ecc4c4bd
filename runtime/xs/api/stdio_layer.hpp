// The layer that a handle gets when C asks for it as a FILE. The two share a descriptor, and each hands back what it
// has buffered before the other goes on.
#pragma once

#include <cstdio>

#include "runtime/io/handle.hpp"

namespace skein::xs {

class StdioLayer final : public FilterLayer {
 public:
  explicit StdioLayer(FILE* stream) : stream_(stream) {}
  static StdioLayer* of(const FileHandle& file) { return dynamic_cast<StdioLayer*>(file.top.get()); }
  static void push(FileHandle& file, FILE* stream) {
    const Ref<Layer> layer = make<StdioLayer>(stream);
    layer->is_utf8 = file.top->is_utf8;
    layer->below = std::exchange(file.top, layer);
  }

  FILE* stream() const { return stream_; }
  void release_stream() { stream_ = nullptr; }

  std::string_view name() const override { return "stdio"; }
  bool is_binary() override { return true; }
  bool closes_at_once() override { return output.empty() && below->closes_at_once(); }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<StdioLayer>(nullptr); }
  Fill fill(std::size_t wanted) override { return flush_stream(), FilterLayer::fill(wanted); }
  bool drain() override { return flush_stream(), FilterLayer::drain(); }

  // The descriptor is for the layers below to close.
  bool finish() override {
    const bool is_drained = drain();
    if (FILE* stream = std::exchange(stream_, nullptr);
        stream && stream != stdin && stream != stdout && stream != stderr) {
      stream->_fileno = -1;
      std::fclose(stream);
    }
    return is_drained;
  }

 private:
  std::size_t decode(std::string_view raw, Extent /*extent*/, std::string& out) override {
    return out.append(raw), raw.size();
  }
  void encode(std::string_view text, std::string& out) override { out.append(text); }
  void flush_stream() {
    if (stream_) std::fflush(stream_);
  }

  FILE* stream_;  // Null once it has been released.
};

}  // namespace skein::xs
