// The parser and the compiler's passes, one at a time, by the trees and ops that they leave.
#include <algorithm>

#include "tests/unit/in_runtime.hpp"
#include "vm/bytecode/dump.hpp"
#include "vm/bytecode/verifier.hpp"
#include "vm/compiler/compiler.hpp"
#include "vm/ops/specialize.hpp"
#include "vm/syntax/grammar/parser.hpp"

namespace skein {
namespace {

std::function<void(SubTree&)> inspector;

// Parses a sub with that body, and shows its tree to `inspect` before any pass has run.
void with_tree(const std::string& body, std::function<void(SubTree&)> inspect) {
  inspector = std::move(inspect);
  in_runtime([&] {
    SourceUnit unit;
    unit.name = String::make("test");
    unit.text = "sub example {" + body + "}";
    Parser(std::move(unit), [](SubTree& tree) -> Ref<Routine> {
      if (tree.role == SubTree::Role::Named) std::exchange(inspector, nullptr)(tree);
      propagate_context(tree);
      return emit(tree, classify_argument_use(tree));
    }).parse_unit();
  });
  CHECK_FALSE(inspector);
}

const Node* find(const Node& node, NodeKind kind) {
  if (node.is(kind)) return &node;
  for (const Node* child : node.children)
    if (const Node* found = find(*child, kind)) return found;
  return nullptr;
}

Ref<Body> emitted(SubTree& tree) {
  propagate_context(tree);
  return emit(tree, classify_argument_use(tree));
}

bool has_op(const Body& body, OpCode code) {
  return std::ranges::any_of(body.ops, [&](const Op& op) { return op.code == code; });
}

}  // namespace

TEST_CASE("the parser binds * tighter than +") {
  with_tree("$x + $y * 2", [](SubTree& tree) {
    const Node& sum = *find(*tree.root, NodeKind::Binary);
    CHECK(sum.operation == Overload::Add);
    CHECK(sum[1].operation == Overload::Multiply);
  });
}

TEST_CASE("folding computes constants and drops dead branches") {
  with_tree("0 ? never() : 60 * 60", [](SubTree& tree) {
    fold_constants(tree);
    CHECK_FALSE(find(*tree.root, NodeKind::Call));
    CHECK(to_int(find(*tree.root, NodeKind::Constant)->value) == 3600);
  });
}

TEST_CASE("folding leaves what would fail for its own line to report") {
  with_tree("1 / 0", [](SubTree& tree) {
    fold_constants(tree);
    CHECK(find(*tree.root, NodeKind::Binary));
  });
}

TEST_CASE("context flows down from the use of a value") {
  const auto check = [](const char* body, Context wanted) {
    with_tree(body, [&](SubTree& tree) {
      propagate_context(tree);
      CHECK(find(*tree.root, NodeKind::Call)->context == wanted);
    });
  };
  check("f(); 1", Context::Void);
  check("my $x = f(); 1", Context::Scalar);
  check("my ($x) = f(); 1", Context::List);
  check("f()", Context::Caller);
}

TEST_CASE("@_ is built only for a sub that needs the array") {
  const auto check = [](const char* body, Body::Arguments wanted) {
    with_tree(body, [&](SubTree& tree) {
      propagate_context(tree);
      CHECK(classify_argument_use(tree) == wanted);
    });
  };
  check("42", Body::Arguments::Unused);
  check("my ($x, $y) = @_; f($x)", Body::Arguments::Viewed);
  check("\\@_", Body::Arguments::Array);
}

TEST_CASE("emitted ops name variables as registers") {
  with_tree("my ($x, $y); $x * $y", [](SubTree& tree) {
    const std::string ops = dump_ops(*emitted(tree));
    const std::size_t product = ops.find("multiply");
    REQUIRE(product != std::string::npos);
    CHECK(ops.substr(product, ops.find('\n', product) - product).find("$x, $y") != std::string::npos);
  });
}

TEST_CASE("the peephole pass has a result made in the variable that it is for") {
  with_tree("my $x = shift; my $y = $x + 1; 1", [](SubTree& tree) {
    const Ref<Body> body = emitted(tree);
    CHECK(has_op(*body, OpCode::take));
    peephole(*body);
    CHECK_FALSE(has_op(*body, OpCode::take));
  });
}

TEST_CASE("specializing gives a comparison that decides a jump an entry of its own, and changes no op") {
  with_tree("my $x = shift; f() if $x < 10; my $y = $x < 20; 1", [](SubTree& tree) {
    const Ref<Body> body = emitted(tree);
    const std::string before = dump_ops(*body);
    specialize(*body);
    CHECK(dump_ops(*body) == before);
    std::vector<std::uint16_t> entries;
    for (const Op& op : body->ops)
      if (op.code == OpCode::compare) entries.push_back(op.entry);
    REQUIRE(entries.size() == 2);
    CHECK(entries[0] != entries[1]);
  });
}

TEST_CASE("the verifier holds each op to its row") {
  with_tree("my %h; $h{key} ? f() : 0", [](SubTree& tree) {
    const Ref<Body> body = emitted(tree);
    CHECK(find_fault(outline_of(*body)).empty());
    const auto fault_after = [&](OpCode code, const auto& spoil) {
      Op& op = *std::ranges::find(body->ops, code, &Op::code);
      const Op sound = op;
      spoil(op);
      const std::string fault(find_fault(outline_of(*body)));
      op = sound;
      return fault;
    };
    CHECK(fault_after(OpCode::jump_if, [](Op& op) { op.d = 1000; }) == "a jump is out of range");
    CHECK(fault_after(OpCode::jump_if, [](Op& op) { op.flags |= Op::Global; }) ==
          "an op has a flag that it does not take");
    CHECK(fault_after(OpCode::hash_field, [](Op& op) { op.c = operand_after(op.c); }) ==
          "a constant is of the wrong kind");
    CHECK(fault_after(OpCode::hash_field, [](Op& op) { op.a = op.c; }) == "a constant is written to");
  });
}

}  // namespace skein
