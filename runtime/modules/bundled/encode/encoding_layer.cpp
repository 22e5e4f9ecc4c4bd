// PerlIO::encoding: the :encoding(NAME) layer, which calls the methods of an Encode object.
#include <cerrno>

#include "runtime/io/layer.hpp"
#include "runtime/io/repeatable_layer.hpp"
#include "runtime/modules/bundled/encode/conversion.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

class EncodingLayer final : public FilterLayer, public RepeatableLayer {
 public:
  EncodingLayer(const Value& encoding, Value check)
      : encoding_(call_method("renew", {encoding})),
        encoding_name_(to_utf8(call_method("name", {encoding_}))),
        needs_lines_(truth(call_method("needs_lines", {encoding_}))),
        check_(std::move(check)) {
    is_utf8 = true;
  }

  std::string_view name() const override { return "encoding"; }
  std::optional<std::string> argument() const override { return encoding_name_; }
  bool is_idempotent() const override { return false; }
  Ref<Layer> duplicate(Ref<Layer> new_below) override {
    const Ref<Layer> copy = make<EncodingLayer>(encoding_, check_);
    copy->below = std::move(new_below);
    return copy;
  }

 private:
  // The encoding must say how much it used, by leaving the rest in its argument.
  Value check_for(Extent extent) const {
    if (check_.is_reference()) return check_;
    const std::uint64_t flags =
        truth(check_) ? to_uint(check_) & ~std::uint64_t{encode::LeaveSource | encode::StopAtPartial} : 0;
    return flags | (extent == Extent::Partial ? std::uint64_t{encode::StopAtPartial} : 0);
  }

  std::size_t decode(std::string_view raw, Extent extent, std::string& out) override {
    if (needs_lines_ && extent == Extent::Partial) raw = raw.substr(0, raw.rfind('\n') + 1);
    if (raw.empty()) return 0;
    const Ref<Scalar> source = Scalar::make(raw);
    const Value text = call_method("decode", {encoding_, alias(*source), check_for(Extent::Partial)});
    if (text.is_defined()) out += to_utf8(text);
    const Value rest = source->get();
    // Part of a character at the end of the file is dropped. Only UTF-16 and its kind complain of it.
    if (extent == Extent::Final && !check_.is_reference() && encoding_.blessed() &&
        encoding_.blessed()->name->view() == "Encode::Unicode")
      call_method("decode", {encoding_, rest, check_for(Extent::Final)});
    if (extent == Extent::Final || check_.is_reference() || !rest.is_string()) return raw.size();
    return raw.size() - std::min(raw.size(), rest.as_string().size());
  }

  void encode(std::string_view text, std::string& out) override {
    const Ref<Scalar> source = Scalar::make(TextView{text, Encoding::Utf8});
    for (std::size_t left = text.size(); left > 0;) {
      const Value bytes = call_method("encode", {encoding_, alias(*source), check_for(Extent::Partial)});
      if (bytes.is_defined()) out += Text(bytes).bytes();
      if (check_.is_reference()) return;
      const Value rest = source->get();
      const std::size_t before = std::exchange(left, rest.is_defined() ? Text(rest).bytes().size() : 0);
      if (left >= before) fail("Close with partial character");
    }
  }

  Value encoding_;
  std::string encoding_name_;
  bool needs_lines_;
  Value check_;  // What $PerlIO::encoding::fallback was when the layer was pushed.
};

Ref<Layer> make_encoding_layer(const LayerRequest& request) {
  const std::string name = request.argument.value_or("");
  const Value encoding = call_scalar(*to_code("Encode::find_encoding"), {name});
  if (!encoding.blessed()) {
    warn_by_default(Warning::Layer, "Cannot find encoding \"" + name + '"');
    thread_state().os_error = EINVAL;
    return nullptr;
  }
  return make<EncodingLayer>(encoding, load(machine().glob("PerlIO::encoding::fallback").body->scalar));
}

}  // namespace

void boot_perlio_encoding() {
  require_module("Encode");
  define_layer("encoding", make_encoding_layer);
}

}  // namespace skein
