// PerlIO::utf8_strict: a layer that dies on reading anything but well-formed UTF-8. It does not check what is written.
#include <cstdio>

#include "runtime/io/layer.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

struct Allowances {
  bool surrogates = false, noncharacters = false;
};

bool is_noncharacter(std::uint64_t code) { return (code >= 0xFDD0 && code <= 0xFDEF) || (code & 0xFFFE) == 0xFFFE; }

std::string hexadecimal(std::uint64_t number, int digits) {
  char text[24];
  return {text, static_cast<std::size_t>(std::snprintf(text, sizeof text, "%0*lX", digits, number))};
}

class StrictLayer final : public FilterLayer {
 public:
  explicit StrictLayer(Allowances allowed) : allowed_(allowed) { is_utf8 = true; }

  std::string_view name() const override { return "utf8_strict"; }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<StrictLayer>(allowed_); }
  bool closes_at_once() override { return output.empty(); }

 private:
  // How many of the bytes could begin a character, by table 3-7 of the Unicode standard. At least the first.
  std::size_t plausible_size(std::string_view bytes) const {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    if (lead < 0xC2 || lead > 0xF4 || bytes.size() < 2) return 1;
    const auto second = static_cast<unsigned char>(bytes[1]);
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED && !allowed_.surrogates ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (second < lowest || second > highest) return 1;
    std::size_t size = 2;
    while (size < std::min(bytes.size(), utf8::sequence_size(bytes[0])) && utf8::is_continuation(bytes[size])) ++size;
    return size;
  }

  [[noreturn]] static void refuse(std::string_view sequence, bool is_at_end) {
    std::string shown;
    for (const char byte : sequence)
      shown += (shown.empty() ? "" : " ") + hexadecimal(static_cast<unsigned char>(byte), 2);
    fail("Can't decode ill-formed UTF-8 octet sequence <" + shown + ">" + (is_at_end ? " at end of file" : ""));
  }

  std::size_t decode(std::string_view raw, Extent extent, std::string& out) override {
    std::size_t at = 0;
    while (at < raw.size()) {
      if (static_cast<unsigned char>(raw[at]) < 0x80) {
        ++at;
        continue;
      }
      const std::size_t size = plausible_size(raw.substr(at));
      if (size == 1 || size < utf8::sequence_size(raw[at])) {
        const bool is_cut_short = at + size == raw.size();
        if (is_cut_short && extent == Extent::Partial) break;
        refuse(raw.substr(at, size), is_cut_short);
      }
      if (const std::uint64_t code = utf8::decode(raw, at); is_noncharacter(code) && !allowed_.noncharacters)
        fail("Can't interchange noncharacter code point U+" + hexadecimal(code, 4));
    }
    out += raw.substr(0, at);
    return at;
  }

  void encode(std::string_view text, std::string& out) override { out += text; }

  const Allowances allowed_;
};

Ref<Layer> make_strict_layer(const LayerRequest& request) {
  Allowances allowed;
  const std::string options = request.argument.value_or("");
  for (std::size_t start = 0, end = 0; start < options.size(); start = end + 1) {
    end = std::min(options.find(',', start), options.size());
    const std::string option = options.substr(start, end - start);
    if (option == "allow_surrogates") allowed.surrogates = true;
    else if (option == "allow_noncharacters") allowed.noncharacters = true;
    else if (option == "loose") allowed = {true, true};
    // The module accepts the second of these, and still refuses overlong forms.
    else if (option != "strict" && option != "allow_nonshortest") fail("Unknown argument to :utf8_strict: " + option);
  }
  return make<StrictLayer>(allowed);
}

}  // namespace

void boot_perlio_utf8_strict() { define_layer("utf8_strict", make_strict_layer); }

}  // namespace skein
