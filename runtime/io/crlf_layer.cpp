// The :crlf layer. It takes one line at a time from the layer below, so that `tell` is exact whatever mix of line
// endings a file has.
#include "runtime/io/builtin_layers.hpp"

namespace skein {
namespace {

class CrlfLayer final : public Layer {
 public:
  std::string_view name() const override { return "crlf"; }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<CrlfLayer>(); }
  bool closes_at_once() override { return output.empty(); }

  Fill fill(std::size_t /*wanted*/) override {
    below->begin_read();
    ByteQueue& source = below->input;
    while (source.empty() || source.view() == "\r") {
      const Fill result = below->fill(1);
      if (result == Fill::End && !source.empty()) break;
      if (result != Fill::More) return result;
    }
    std::string_view line = source.view();
    if (const std::size_t end = line.find('\n'); end != std::string_view::npos) line = line.substr(0, end + 1);
    else if (line.size() > 1 && line.back() == '\r') line.remove_suffix(1);

    dropped_return_ = line.ends_with("\r\n");
    input.append(line.substr(0, line.size() - (dropped_return_ ? 2 : 0)));
    if (dropped_return_) input.append("\n");
    source.consume(line.size());
    return Fill::More;
  }

  bool drain() override {
    if (output.empty()) return true;
    below->begin_write();
    expand(output.view(), below->output);
    output.clear();
    return below->commit();
  }

  void unread() override {
    ByteQueue raw;
    restore_input(raw);
    input.clear();
    below->begin_read();
    below->input.prepend(raw.view());
  }

  std::int64_t tell() override {
    ByteQueue raw;
    restore_input(raw);
    const std::int64_t position = below->tell();
    return position < 0 ? position : position - static_cast<std::int64_t>(raw.size());
  }

 private:
  static void expand(std::string_view text, ByteQueue& out) {
    for (std::size_t end; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
      out.append(text.substr(0, end));
      out.append("\r\n");
    }
    out.append(text);
  }

  void restore_input(ByteQueue& raw) const {
    if (dropped_return_) expand(input.view(), raw);
    else raw.append(input.view());
  }

  bool dropped_return_ = false;  // From the last line that was taken.
};

}  // namespace

Ref<Layer> make_crlf_layer(const LayerRequest& request) {
  Ref<Layer> layer = make<CrlfLayer>();
  layer->is_utf8 = request.below->is_utf8;
  return layer;
}

}  // namespace skein
