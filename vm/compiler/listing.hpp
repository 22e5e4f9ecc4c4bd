// What --dump shows.
#pragma once

#include "vm/bytecode/dump.hpp"

namespace skein {

struct SubTree;

// One node a line, indented under its parent, with the context that it is used in.
std::string dump_tree(const SubTree& tree);

// The subs of one file, collected while it is compiled. Find it with Machine::state.
class Listing : public Object {
 public:
  enum class Form : std::uint8_t { Tree, Ops };

  void begin(std::string file, Form form);
  void add(const SubTree& tree, Body& body);  // The compiler calls it for every sub.
  std::string text() const;                   // Under their names; BEGIN blocks, which are gone, are left out.

 private:
  std::string file_;
  Form form_ = Form::Ops;
  std::vector<std::pair<Ref<Body>, std::string>> subs_;
};

}  // namespace skein
