#include "vm/ops/sort_keys.hpp"

#include <cmath>
#include <deque>
#include <unordered_map>

#include "vm/base/merge_sort.hpp"
#include "vm/ops/handler.hpp"

namespace skein::op {
namespace {

// How to get from an item to a key.
struct Path {
  enum class Step : std::uint8_t { Item, Fixed, ArrayElement, HashElement, Length };
  enum Uses : std::uint8_t { OfA = 1, OfB = 2 };

  bool mirrors(const Path& other) const {
    if (step != other.step || fixed.tag() != other.fixed.tag()) return false;
    if (step == Step::Fixed) return fixed.as_uint() == other.fixed.as_uint();
    return (!from || from->mirrors(*other.from)) && (!subscript || subscript->mirrors(*other.subscript));
  }

  // Undef wherever the ops would have to do more than read.
  Value follow(const Value& item, bool as_number = false) const {
    const auto plain = [as_number](const Value& slot) {
      const Value& value = peek(slot);
      if (as_number && value.is(Tag::Str) && looks_like_number(value)) value.mark_used_as_number();
      return value.is(Tag::Magic) ? Value() : load(slot);
    };
    if (step == Step::Item || step == Step::Fixed) return plain(step == Step::Item ? item : fixed);
    const Value source = from->follow(item);
    if (step == Step::Length)
      return source.is_string() && !source.as_string().is_utf8() ? Value(source.as_string().size()) : Value();
    const Value key = subscript->follow(item);
    if (step == Step::ArrayElement) {
      const Array* array = plain_array(source, unreadable);
      if (!array || !key.is_int()) return {};
      const std::size_t index = key.as_int() < 0 ? key.as_int() + array->size() : key.as_int();
      return index < array->size() ? plain((*array)[index]) : Value();
    }
    const Hash* hash = plain_hash(source, unreadable);
    const Value* slot = hash && (key.is_string() || key.is_int()) ? hash->find(*to_string(key)) : nullptr;
    return slot ? plain(*slot) : Value();
  }

  Step step;
  unsigned uses = 0;
  const Path *from = nullptr, *subscript = nullptr;
  Value fixed{};
};

struct Criterion {
  const Path* path;
  Overload comparison;
  Order order;
};

// Reads a comparator's ops, keeping a Path for each temporary in place of its value.
class ComparatorReader {
 public:
  ComparatorReader(Code& code, const Glob& a, const Glob& b)
      : code_(code), body_(static_cast<Body&>(*code.routine)), a_(a), b_(b) {}

  // Empty if it is of another shape.
  std::vector<Criterion> read() {
    constexpr std::size_t longest = 64;
    std::vector<Criterion> criteria;
    const Op* op = body_.ops.data();
    for (std::size_t count = 0; count < longest; ++count) {
      if (op->code == OpCode::clear) {
        ++op;
      } else if (op->code != OpCode::order) {
        if (!is_temporary(op->a) || !(paths_[op->a] = path_from(*op))) return {};
        ++op;
      } else {
        const Path *left = path_of(op->b), *right = path_of(op->c);
        if (!left || !right || left->uses * right->uses != Path::OfA * Path::OfB || !left->mirrors(*right) ||
            op->variant != Variant::Standard || !is_temporary(op->a) || !returns(after(op, true), op->a))
          return {};
        criteria.push_back({left, op->operation, left->uses == Path::OfA ? Order::Ascending : Order::Descending});
        if (returns(after(op, false), op->a)) return criteria;
        op = after(op, false);
      }
    }
    return {};
  }

 private:
  bool is_temporary(Operand operand) const {
    return space_of(operand) == Space::Slot && index_of(operand) > body_.arguments_slot();
  }
  static bool returns(const Op* op, Operand result) { return op->code == OpCode::return_value && op->b == result; }

  // Where the jumps after a comparison lead, given whether it has decided the matter.
  static const Op* after(const Op* comparison, bool decides) {
    const Op* op = comparison + 1;
    while (op->code == OpCode::jump_if && op->b == comparison->a && op->d > 0)
      op += decides != op->has(Op::Negated) ? op->d : 1;
    return op;
  }

  const Path* fixed(Value value) {
    return &made_.emplace_back(Path{.step = Path::Step::Fixed, .fixed = std::move(value)});
  }

  const Path* path_of(Operand operand) {
    if (space_of(operand) == Space::Constant) return fixed(body_.constants[index_of(operand)]);
    if (space_of(operand) == Space::Capture) return fixed(code_.captures()[index_of(operand)]);
    return is_temporary(operand) ? paths_[operand] : nullptr;
  }

  const Path* package_variable(const Op& op) {
    if (space_of(op.b) != Space::Constant) return nullptr;
    const Ref<GlobBody>& variables = body_.constants[index_of(op.b)].as<Glob>().body;
    if (op.sigil == '@') return variables->array ? fixed(Value::reference(*variables->array)) : nullptr;
    if (op.sigil == '%') return variables->hash ? fixed(Value::reference(*variables->hash)) : nullptr;
    if (op.code != OpCode::global && op.sigil != '$') return nullptr;
    if (variables != a_.body && variables != b_.body) return fixed(variables->scalar);
    return &made_.emplace_back(Path{Path::Step::Item, variables == a_.body ? Path::OfA : Path::OfB});
  }

  const Path* path_from(const Op& op) {
    using enum OpCode;
    if (op.code == OpCode::global || op.code == global_variable) return package_variable(op);
    const bool is_element = op.code == array_element || op.code == hash_element || op.code == hash_field ||
                            (op.code == element_vivify && op.sigil);
    const Path* from = is_element || op.code == length ? path_of(op.b) : nullptr;
    if (from && op.code == length) return &made_.emplace_back(Path{Path::Step::Length, from->uses, from});
    const Path* subscript = from ? path_of(op.c) : nullptr;
    if (!subscript) return nullptr;
    return &made_.emplace_back(Path{op.has(Op::OfHash) ? Path::Step::HashElement : Path::Step::ArrayElement,
                                    from->uses | subscript->uses, from, subscript});
  }

  Code& code_;
  const Body& body_;
  const Glob &a_, &b_;
  std::deque<Path> made_;
  std::unordered_map<Operand, const Path*> paths_;
};

// One criterion's key for every item. A rank orders as its key does; only equal ranks of strings need a closer look.
class Column {
 public:
  bool fill(const Criterion& criterion, const List& values) {
    is_descending_ = criterion.order == Order::Descending;
    ranks_.reserve(values.size());
    if (criterion.comparison != Overload::Compare) strings_.reserve_more(values.size());
    for (const Value& item : paced(values)) {
      Value key = criterion.path->follow(item, criterion.comparison == Overload::Compare);
      if (!(criterion.comparison == Overload::Compare ? add_number(std::move(key)) : add_string(key))) return false;
    }
    return !(has_utf8_ && has_high_bytes_);
  }

  std::uint64_t rank(std::size_t item) const { return is_descending_ ? ~ranks_[item] : ranks_[item]; }
  int compare(std::size_t left, std::size_t right) const {
    if (ranks_[left] != ranks_[right]) return rank(left) < rank(right) ? -1 : 1;
    if (is_descending_) std::swap(left, right);
    return strings_.empty() ? 0 : strings_[left].as_string().view().compare(strings_[right].as_string().view());
  }

 private:
  bool add_number(Value key) {
    if (key.is_string() && looks_like_number(key)) key = to_number(key);
    constexpr std::int64_t exact = std::int64_t{1} << 53;
    if (key.is_int() ? key.as_int() > exact || key.as_int() < -exact : !key.is_num() || std::isnan(key.as_num()))
      return false;
    const auto bits = std::bit_cast<std::uint64_t>(number_to_double(key) + 0.0);  // The sum is never -0.
    ranks_.push_back(bits >> 63 ? ~bits : bits | std::uint64_t{1} << 63);
    return true;
  }

  bool add_string(const Value& key) {
    if (!key.is_string() && !key.is_number()) return false;
    Ref<String> text = to_string(key);
    if (!text->is_ascii()) (text->is_utf8() ? has_utf8_ : has_high_bytes_) = true;
    std::array<char, sizeof(std::uint64_t)> start{};
    copy_bytes(start.data(), text->data(), std::min(text->size(), start.size()));
    std::uint64_t rank = 0;
    for (const char byte : start) rank = rank << 8 | static_cast<unsigned char>(byte);
    ranks_.push_back(rank);
    strings_.push(std::move(text));
    return true;
  }

  std::vector<std::uint64_t> ranks_;
  List strings_;
  bool is_descending_ = false;
  bool has_utf8_ = false, has_high_bytes_ = false;  // With both, bytes do not order as characters do.
};

bool sort_by_criteria(std::span<const Criterion> criteria, List& values, List& out) {
  Tally working_space;
  working_space.add(values.size() * sizeof(Value) * (2 + criteria.size()));
  std::vector<Column> columns(criteria.size());
  for (std::size_t index = 0; index < criteria.size(); ++index)
    if (!columns[index].fill(criteria[index], values)) return false;
  struct Item {
    std::uint64_t rank;
    std::size_t index;
  };
  std::vector<Item> items;
  items.reserve(values.size());
  for (Pace pace; items.size() < values.size(); pace.step())
    items.push_back({columns[0].rank(items.size()), items.size()});
  merge_sort(items, [&](const Item& left, const Item& right) {
    if (left.rank != right.rank) return left.rank > right.rank;
    for (const Column& column : columns)
      if (const int order = column.compare(left.index, right.index)) return order > 0;
    return false;
  });
  out.reserve_more(items.size());
  for (const Item& item : paced(items)) out.push(std::move(values[item.index]));
  return true;
}

constexpr std::size_t fewest_worth_it = 12;

}  // namespace

bool sort_by_keys(Code& comparator, const Glob& a, const Glob& b, List& values, List& out) {
  if (values.size() < fewest_worth_it || !machine().optimize || a.body == b.body) return false;
  ComparatorReader reader(comparator, a, b);
  const std::vector<Criterion> criteria = reader.read();
  return !criteria.empty() && sort_by_criteria(criteria, values, out);
}

bool sort_by_values(Overload comparison, Order order, List& values, List& out) {
  const Path itself{Path::Step::Item};
  const Criterion criterion{&itself, comparison, order};
  return values.size() >= fewest_worth_it && sort_by_criteria({&criterion, 1}, values, out);
}

}  // namespace skein::op
