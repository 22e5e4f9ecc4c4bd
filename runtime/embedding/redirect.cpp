// STDOUT or STDERR as a handle whose bottom layer is a function of the host.
#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "runtime/io/state.hpp"

namespace skein::api {
namespace {

class SinkLayer final : public Layer {
 public:
  using Sink = std::shared_ptr<const std::function<void(std::string_view)>>;
  explicit SinkLayer(Sink sink) : sink_(std::move(sink)) {}

  std::string_view name() const override { return "host"; }
  bool is_binary() override { return true; }
  Fill fill(std::size_t /*wanted*/) override { return Fill::End; }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<SinkLayer>(sink_); }

  bool drain() override {
    if (output.empty()) return true;
    const std::string bytes(output.view());
    output.clear();
    detail::call_host([&] { (*sink_)(bytes); });
    return true;
  }

 private:
  const Sink sink_;
};

}  // namespace

void Runtime::redirect(Stream stream, std::function<void(std::string_view)> sink) {
  if (!sink) throw Error("A stream needs a function to be redirected to");
  core_->perform([&] {
    Glob& glob = *(stream == Stream::Output ? io_state().standard_output : io_state().standard_error);
    const Ref<FileHandle> file = ensure_file(glob.io());
    if (file->is_open()) file->close(Closing::Freed);  // The descriptor is the host's, and stays open.
    file->open(make<SinkLayer>(std::make_shared<const decltype(sink)>(std::move(sink))), FileAccess::Write);
  });
}

}  // namespace skein::api
