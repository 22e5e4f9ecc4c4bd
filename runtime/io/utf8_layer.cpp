// :encoding(UTF-8) and :encoding(utf8), without loading Encode. Valid text passes unchanged; the rest is replaced by
// an escape such as \xE9, with a warning.
#include <strings.h>

#include <algorithm>
#include <cstdio>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/partial_character.hpp"
#include "runtime/io/repeatable_layer.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

enum class Strictness : std::uint8_t { Lax, Strict };

bool is_for_interchange(std::uint64_t character) {
  const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
  const bool is_noncharacter = (character >= 0xFDD0 && character <= 0xFDEF) || (character & 0xFFFE) == 0xFFFE;
  return character <= 0x10FFFF && !is_surrogate && !is_noncharacter;
}

// Everything that strict UTF-8 refuses starts with such a byte.
bool is_high_lead(char byte) { return static_cast<unsigned char>(byte) >= 0xED; }

std::string hex_escape(const char* format, std::uint64_t number) {
  char text[64];
  return {text, static_cast<std::size_t>(std::snprintf(text, sizeof text, format, number))};
}

class Utf8Layer final : public FilterLayer, public RepeatableLayer {
 public:
  explicit Utf8Layer(Strictness strictness) : strictness_(strictness) { is_utf8 = true; }

  std::string_view name() const override { return "encoding"; }
  std::optional<std::string> argument() const override {
    return strictness_ == Strictness::Strict ? "utf-8-strict" : "utf8";
  }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<Utf8Layer>(strictness_); }
  bool closes_at_once() override { return output.empty(); }

  bool drain() override {
    const std::string_view text = output.view();
    if (text.empty()) return true;
    if (strictness_ == Strictness::Strict && std::any_of(text.begin(), text.end(), is_high_lead))
      return FilterLayer::drain();
    below->begin_write();
    below->output.append(output.view());
    output.clear();
    return below->commit();
  }

 private:
  bool accepts(std::string_view sequence) const {
    if (!utf8::is_valid(sequence)) return false;
    std::size_t at = 0;
    return strictness_ == Strictness::Lax || !is_high_lead(sequence[0]) ||
           is_for_interchange(utf8::decode(sequence, at));
  }

  std::size_t decode(std::string_view raw, Extent /*extent*/, std::string& out) override {
    std::size_t at = 0, copied = 0;
    while (at < raw.size()) {
      if (static_cast<unsigned char>(raw[at]) < 0x80) {
        ++at;
        continue;
      }
      const std::size_t expected = utf8::is_continuation(raw[at]) ? 1 : utf8::sequence_size(raw[at]);
      std::size_t size = 1;
      while (size < expected && at + size < raw.size() && utf8::is_continuation(raw[at + size])) ++size;
      if (size < expected && at + size == raw.size() &&
          could_be_completed(raw.substr(at), [this](std::string_view whole) { return accepts(whole); }))
        break;  // At the end of the file it is dropped.
      if (size < expected || !accepts(raw.substr(at, size))) {
        out += raw.substr(copied, at - copied);
        std::string escapes;
        for (const char byte : raw.substr(at, size))
          escapes += hex_escape("\\x%02lX", static_cast<unsigned char>(byte));
        warn(Warning::Utf8, std::string(strictness_ == Strictness::Strict ? "UTF-8" : "utf8") + " \"" + escapes +
                                "\" does not map to Unicode");
        out += escapes;
        copied = at + size;
      }
      at += size;
    }
    out += raw.substr(copied, at - copied);
    return at;
  }

  void encode(std::string_view text, std::string& out) override {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t start = at;
      const std::uint64_t character = utf8::decode(text, at);
      if (is_for_interchange(character)) {
        out += text.substr(start, at - start);
        continue;
      }
      warn(Warning::Utf8, hex_escape("\"\\x{%04lx}\" does not map to UTF-8", character));
      out += hex_escape("\\x{%04lX}", character);
    }
  }

  void undo_decode(std::string_view text, std::string& out) override { out += text; }

  Strictness strictness_;
};

// What this layer does about bad text is what Encode does with the first value of $PerlIO::encoding::fallback.
bool has_usual_fallback() {
  constexpr std::int64_t usual = 0x112, stop_at_partial = 0x800;
  const Glob* glob = machine().find_glob("PerlIO::encoding::fallback");
  const Value fallback = glob ? load(glob->body->scalar) : Value();
  return !fallback.is_defined() || (fallback.is_int() && (fallback.as_int() & ~stop_at_partial) == usual);
}

}  // namespace

Ref<Layer> make_utf8_layer(std::string_view encoding) {
  if (!has_usual_fallback()) return nullptr;
  const auto is = [&](std::string_view name) {
    return encoding.size() == name.size() && ::strncasecmp(encoding.data(), name.data(), name.size()) == 0;
  };
  if (is("utf-8") || is("utf-8-strict")) return make<Utf8Layer>(Strictness::Strict);
  if (is("utf8")) return make<Utf8Layer>(Strictness::Lax);
  return nullptr;
}

}  // namespace skein
