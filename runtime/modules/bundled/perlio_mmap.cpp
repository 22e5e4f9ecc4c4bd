// PerlIO::mmap. The layer changes only how perl gets at the bytes, so here it passes on those of the layer below.
#include "runtime/io/layer.hpp"
#include "runtime/modules/registry.hpp"

namespace skein {
namespace {

class MmapLayer final : public FilterLayer {
 public:
  std::string_view name() const override { return "mmap"; }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<MmapLayer>(); }
  bool is_binary() override { return true; }
  bool closes_at_once() override { return output.empty(); }

 private:
  std::size_t decode(std::string_view raw, Extent /*extent*/, std::string& out) override {
    out += raw;
    return raw.size();
  }
  void encode(std::string_view text, std::string& out) override { out += text; }
};

}  // namespace

void boot_perlio_mmap() {
  define_layer("mmap", [](const LayerRequest& /*request*/) -> Ref<Layer> { return make<MmapLayer>(); });
}

}  // namespace skein
