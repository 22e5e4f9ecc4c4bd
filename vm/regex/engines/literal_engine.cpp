// A pattern that is only text needs no compiling: the C library searches for it.
#include <array>
#include <cstring>

#include "vm/base/safepoint.hpp"
#include "vm/base/utf8.hpp"
#include "vm/regex/engines/engine.hpp"

namespace skein::regex {

namespace {

class LiteralEngine : public Engine {
 public:
  explicit LiteralEngine(std::string text) : text_(std::move(text)) {}

  // A match is never empty, so it cannot end too early.
  Result search(const Search& search, Groups& found) override {
    const std::size_t window = undivided_work * bytes_per_unit + text_.size();
    std::string_view rest = search.subject.substr(search.start);
    const void* at = nullptr;
    for (;; rest.remove_prefix(window), safepoint(undivided_work)) {
      const std::size_t size = std::min(rest.size(), window + text_.size());
      at = text_.size() == 1 ? std::memchr(rest.data(), text_[0], size)
                             : memmem(rest.data(), size, text_.data(), text_.size());
      if (at) break;
      charge(size / bytes_per_unit);
      if (size == rest.size()) return Result::NotFound;
    }
    offsets_[0] = static_cast<const char*>(at) - search.subject.data();
    offsets_[1] = offsets_[0] + text_.size();
    found = {offsets_.data(), 1, 0};
    return Result::Found;
  }

 private:
  std::string text_;
  std::array<std::size_t, 2> offsets_{};
};

bool append_literal(const Node& node, Encoding encoding, std::string& text) {
  if (node.kind == Node::Kind::Sequence) {
    for (const Node& child : node.children)
      if (!append_literal(child, encoding, text)) return false;
    return true;
  }
  if (node.kind == Node::Kind::Text) text += node.name;
  if (node.kind != Node::Kind::Character) return node.kind == Node::Kind::Text;
  if (encoding == Encoding::Utf8) utf8::append(text, node.character);
  else text += static_cast<char>(node.character);
  return encoding == Encoding::Utf8 || node.character <= last_latin1;
}

}  // namespace

std::optional<std::string> literal_text(const Tree& tree) {
  std::string text;
  return append_literal(tree.root, tree.encoding, text) ? std::optional(std::move(text)) : std::nullopt;
}

std::unique_ptr<Engine> make_literal_engine(const Tree& tree) {
  std::optional<std::string> text = literal_text(tree);
  if (!text || text->empty()) return nullptr;
  return std::make_unique<LiteralEngine>(std::move(*text));
}

}  // namespace skein::regex
