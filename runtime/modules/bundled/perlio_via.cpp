// The compiled half of PerlIO::via: a layer whose work is done by the methods of a Perl class.
#include <algorithm>

#include "runtime/io/scripted_layer.hpp"
#include "runtime/io/state.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

constexpr std::size_t most_asked_for = 65536;

Ref<Layer> make_via_layer(const LayerRequest& request);

class ViaLayer final : public ScriptedLayer {
 public:
  // Null if the class refuses.
  static Ref<Layer> push(Stash& package, const LayerRequest& request) {
    const Ref<ViaLayer> layer = make<ViaLayer>(package, request);
    const std::optional<Value> pushed = layer->invoke("PUSHED", {request.mode});
    if (!pushed) return refuse("No package specified", ENOSYS);
    if (pushed->blessed()) layer->object_ = *pushed;
    else if (!pushed->is_reference() && looks_like_number(*pushed) && to_int(*pushed) != 0) return nullptr;
    const std::optional<Value> wants_utf8 = layer->invoke("UTF8", {request.below && request.below->is_utf8});
    layer->is_utf8 = wants_utf8 && truth(*wants_utf8);
    return layer;
  }

  static Ref<Layer> refuse(const std::string& warning, int error) {
    warn(Warning::Layer, warning);
    failed_with(error);
    return nullptr;
  }

  ViaLayer(Stash& package, const LayerRequest& request)
      : package_(&package),
        object_(package.name),
        mode_(request.mode),
        lower_(Glob::make(&package, String::make("_GEN_0"))) {
    below = request.below;
  }

  std::optional<bool> open(const Value& path) override { return open_by("OPEN", {path, mode_}); }
  std::optional<bool> open_by(std::string_view method, std::initializer_list<Value> arguments) override {
    const std::optional<Value> result = invoke(method, arguments);
    if (!result) return std::nullopt;
    if (result->blessed()) object_ = *result;
    return truth(*result);
  }

  std::string_view name() const override { return "via"; }
  std::optional<std::string> argument() const override { return package_->name->to_utf8(); }

  Fill fill(std::size_t wanted) override {
    std::optional<Value> text = invoke("FILL");
    if (!text) {
      const Ref<Scalar> buffer = Scalar::make("");
      const std::optional<Value> count = invoke("READ", {alias(*buffer), std::min(wanted, most_asked_for)});
      if (count && (!count->is_defined() || to_int(*count) < 0)) return Fill::Failed;
      if (!count || to_int(*count) == 0) return Fill::End;
      text = to_string(buffer->get())->view().substr(0, to_uint(*count));
    }
    if (!text->is_defined()) return Fill::End;
    const Ref<String> bytes = to_string(*text);
    input.append(bytes->view());
    return bytes->size() ? Fill::More : Fill::End;
  }

  bool drain() override {
    if (output.empty()) return true;
    const Value text = output.view();
    output.clear();
    const std::optional<Value> count = invoke("WRITE", {text});
    return count && count->is_defined() && to_int(*count) >= 0;
  }

  bool flush() override { return drain() && reports_success(invoke("FLUSH")) && (!below || below->flush()); }

  // What a method has produced cannot be turned back into its source.
  void unread() override {}

  bool seek(std::int64_t offset, int whence) override {
    const std::optional<Value> result = invoke("SEEK", {offset, whence});
    if (!result || !reports_success(result)) return false;
    input.clear();
    return true;
  }

  std::int64_t tell() override {
    const std::optional<Value> position = invoke("TELL");
    return position ? to_int(*position) : -1;
  }

  bool finish() override {
    const bool flushed = flush();
    detach();
    return flushed;
  }

  bool close() override {
    const bool had_error = truth(invoke("ERROR").value_or(Value()));
    const bool flushed = flush();
    const bool closed = reports_success(invoke("CLOSE"));
    detach();
    return (!below || below->close()) && flushed && closed && !had_error;
  }

  bool is_binary() override {
    const std::optional<Value> result = invoke("BINMODE");
    return result && result->is_defined();
  }

  Ref<Layer> duplicate(Ref<Layer> new_below) override {
    const std::optional<Value> other_class = invoke("GETARG");
    return make_via_layer({std::move(new_below), other_class ? to_utf8(*other_class) : argument(), mode_});
  }

 private:
  static bool reports_success(const std::optional<Value>& result) {
    return !result || !looks_like_number(*result) || to_int(*result) >= 0;
  }

  // Nothing if the class has no such method. The handle of any layer below is the last argument.
  std::optional<Value> invoke(std::string_view name, std::initializer_list<Value> arguments = {}) override {
    const Ref<Code> method = (object_.blessed() ? object_.blessed() : package_)->find_method(name);
    if (!method) return std::nullopt;
    const Ref<Layer> kept(this);
    List all{object_};
    for (const Value& argument : arguments) all.push(argument);
    if (below) all.push(lower_handle());
    return call_scalar(*method, all);
  }

  // It is on no list of open handles, since this layer's own handle flushes and closes what is below.
  Value lower_handle() {
    FileHandle& file = ensure_file(lower_->io());
    if (!std::exchange(file.was_opened, true)) {
      file.top = below;
      file.access = FileAccess::ReadWrite;
      file.is_borrowed = true;
    }
    return Value::reference(*lower_);
  }

  void detach() {
    invoke("POPPED");
    if (FileHandle* file = HandleArgument(*lower_).file(); file && file->is_borrowed) file->close();
  }

  Stash* package_;
  Value object_;  // What PUSHED gave, or else the name of the class.
  std::string mode_;
  Ref<Glob> lower_;
};

Stash* find_layer_class(const std::string& name) {
  for (const std::string& candidate : {"PerlIO::via::" + name, name})
    if (Stash* package = machine().find_stash(candidate)) return package;
  return nullptr;
}

Ref<Layer> make_via_layer(const LayerRequest& request) {
  if (!request.argument) return ViaLayer::refuse("No package specified", EINVAL);
  Stash* package = find_layer_class(*request.argument);
  if (!package) return ViaLayer::refuse("Cannot find package '" + *request.argument + "'", ENOSYS);

  return ViaLayer::push(*package, request);
}

}  // namespace

void boot_perlio_via() { define_layer("via", make_via_layer, LayerTiming::BeforeOpen); }

// In-memory files are part of runtime/io, so loading PerlIO::scalar has nothing to add.
void boot_perlio_scalar() {}

}  // namespace skein
