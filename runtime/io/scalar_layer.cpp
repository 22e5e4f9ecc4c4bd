// In-memory files. The program may look at the scalar or change it at any time, so output is never held back, and
// input that was copied ahead is dropped before each read.
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/state.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr std::size_t least_copied = 128;

// Null if the scalar has wide characters.
Ref<String> bytes_of(Scalar& scalar) {
  const Value value = scalar.get();
  if (!value.is_defined()) return String::make("");
  Ref<String> text = to_string(value);
  if (!text->is_utf8() || text->is_ascii()) return text;
  if (Ref<String> bytes = downgraded(*text)) {
    if (!scalar.has(Scalar::guarded) && value.is_string()) scalar.value = bytes;  // Once, not for every line.
    return bytes;
  }
  warn(Warning::Utf8, "Strings with code points over 0xFF may not be mapped into in-memory file handles\n");
  failed_with(EINVAL);
  return nullptr;
}

class ScalarLayer final : public Layer {
 public:
  ScalarLayer(Scalar& contents, std::size_t position, bool appends)
      : contents_(contents), position_(position), appends_(appends) {
    source_may_change = true;
  }

  std::string_view name() const override { return "scalar"; }
  bool is_binary() override { return true; }
  bool closes_at_once() override { return true; }

  Fill fill(std::size_t wanted) override {
    const Ref<String> bytes = bytes_of(*contents_);
    if (!bytes) return Fill::Failed;
    if (position_ >= bytes->size()) return Fill::End;
    const std::string_view piece = bytes->view().substr(position_, std::max({wanted, input.size(), least_copied}));
    copied_ = std::min(copied_, input.size()) + piece.size();
    input.append(piece);
    position_ += piece.size();
    return Fill::More;
  }

  // What ungetc put in front of the copied bytes stays.
  void unread() override {
    const std::size_t count = std::min(std::exchange(copied_, 0), input.size());
    input.drop_back(count);
    position_ -= count;
  }

  bool drain() override {
    if (output.empty()) return true;
    // Dropped even if storing dies, so that closing has nothing left to do.
    struct Dropper {
      ByteQueue& queue;
      ~Dropper() { queue.clear(); }
    } dropper{output};
    Ref<String> bytes = bytes_of(*contents_);
    if (!bytes) return false;
    if (appends_) position_ = bytes->size();
    if (position_ + output.size() > String::max_size) return failed_with(error = EFBIG);
    if (!contents_->has(Scalar::guarded)) contents_->value.clear();  // So that the string can change in place.

    StringBuilder builder(std::move(bytes));
    String& before = builder.string();
    before.set_encoding(Encoding::Bytes);
    if (position_ > before.size()) builder.append(position_ - before.size(), '\0');
    const std::size_t end = position_ + output.size();
    if (end > builder.string().size()) builder.extend(end - builder.string().size());
    std::memcpy(builder.string().writable_data() + position_, output.view().data(), output.size());
    position_ = end;
    output.clear();
    contents_->set(builder.finish());
    return true;
  }

  bool seek(std::int64_t offset, int whence) override {
    std::int64_t origin = 0;
    if (whence == SEEK_CUR) {
      origin = tell();
    } else if (whence == SEEK_END) {
      const Ref<String> bytes = bytes_of(*contents_);
      if (!bytes) return false;
      origin = static_cast<std::int64_t>(bytes->size());
    } else if (whence != SEEK_SET) {
      return failed_with(EINVAL);
    }
    if (__builtin_add_overflow(origin, offset, &offset) || offset < 0) {
      warn(Warning::Layer, "Offset outside string");
      return failed_with(EINVAL);
    }
    input.clear();
    copied_ = 0;
    position_ = static_cast<std::size_t>(offset);
    return true;
  }

  std::int64_t tell() override { return static_cast<std::int64_t>(position_ - input.size()); }

  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override {
    unread();
    return make<ScalarLayer>(*contents_, position_, appends_);
  }

 private:
  Ref<Scalar> contents_;
  std::size_t position_;    // Of the byte after `input`.
  std::size_t copied_ = 0;  // At most this much of the end of `input` came from the scalar.
  bool appends_;
};

}  // namespace

Ref<Layer> make_scalar_layer(Scalar& contents, FileAccess access) {
  if (access != FileAccess::Read && contents.has(Referent::ReadOnly)) {
    warn(Warning::Layer, "Modification of a read-only value attempted");
    failed_with(EACCES);
    return nullptr;
  }
  if (access == FileAccess::Write) {
    if (contents.get().is_defined() || contents.magic()) contents.set("");
    return make<ScalarLayer>(contents, 0, false);
  }
  const Ref<String> bytes = bytes_of(contents);
  if (!bytes) return nullptr;
  const bool appends = access == FileAccess::Append || access == FileAccess::ReadAppend;
  return make<ScalarLayer>(contents, appends ? bytes->size() : 0, appends);
}

}  // namespace skein
