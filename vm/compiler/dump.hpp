// Trees and ops as text, for --dump and --runops=trace.
#pragma once

#include "vm/exec/body.hpp"

namespace skein {

struct SubTree;

// One node a line, indented under its parent, with the context that it is used in.
std::string dump_tree(const SubTree& tree);
// One op a line, with its number and its source line.
std::string dump_ops(const Body& body);
// `add $sum, $sum, 1`. With a frame, what the op reads is followed by its value. It runs no Perl.
std::string dump_op(const Body& body, const Op& op, const Frame* frame = nullptr);
// A short form of a value, as Perl source might have it. It runs no Perl.
std::string dump_value(const Value& slot);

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
