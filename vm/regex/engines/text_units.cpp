// PCRE2 has these rules, so each question is a search with a small pattern.
#include "vm/regex/engines/text_units.hpp"

#include "vm/base/utf8.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/engines/engine.hpp"

namespace skein::regex {

namespace {

using Kind = Node::Kind;

std::unique_ptr<Engine> engine_for_front(Node node) {
  Tree tree;
  tree.encoding = Encoding::Utf8;
  tree.root.children.emplace_back(Kind::SubjectStart);
  tree.root.children.push_back(std::move(node));
  return make_pcre_engine(tree, MachineCode::WhenHot);
}

Node whole_script_run() {
  Node anything(Kind::Repeat, Node::of_set(CodeSet::everything()));
  anything.most = Node::unbounded;
  return {Kind::ScriptRun, Node(Kind::Atomic, std::move(anything))};
}

struct UnitEngines : Object {
  std::unique_ptr<Engine> grapheme = engine_for_front(Node(Kind::Grapheme));
  std::unique_ptr<Engine> script_run = engine_for_front(whole_script_run());
};

std::size_t first_character_size(std::string_view bytes) {
  std::size_t end = 0;
  utf8::decode(bytes, end);
  return end;
}

}  // namespace

std::size_t grapheme_size(TextView text) {
  if (!text.is_utf8()) return text.bytes.starts_with("\r\n") ? 2 : 1;
  // Only a window of the text is validated. It is widened if the cluster fills it.
  for (std::size_t window = 32;; window *= 2) {
    const std::size_t valid = utf8::valid_unicode_size(text.bytes.substr(0, window));
    Groups found;
    if (realm().state<UnitEngines>().grapheme->search({text.bytes.substr(0, valid)}, found) != Engine::Result::Found)
      return first_character_size(text.bytes);
    if (found.end() + utf8::max_sequence < window) return found.end();
  }
}

bool is_script_run(TextView text) {
  if (!text.is_utf8() || text.bytes.empty() || first_character_size(text.bytes) == text.bytes.size()) return true;
  Groups found;
  return utf8::valid_unicode_size(text.bytes) == text.bytes.size() &&
         realm().state<UnitEngines>().script_run->search({text.bytes}, found) == Engine::Result::Found;
}

}  // namespace skein::regex
