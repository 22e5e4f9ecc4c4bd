#include "runtime/modules/skein/worker/parcel.hpp"

#include <unordered_map>
#include <unordered_set>

#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::worker {

class Packer {
 public:
  explicit Packer(Code* describer) : describer_(describer) {}

  Parcel run(const Value& value) {
    parcel_.root_ = slot_for(value);
    for (std::size_t next = 0; next < originals_.size(); ++next) {
      std::vector<Parcel::Slot> slots;
      for (const Value& slot : contents_of(Value(originals_[next]))) slots.push_back(slot_for(slot));
      parcel_.cells_[next].slots = std::move(slots);
    }
    return std::move(parcel_);
  }

 private:
  [[noreturn]] static void refuse(std::string_view what) {
    fail("Can't copy " + std::string(what) + " to another runtime");
  }
  static Parcel::Chars chars(const String& string) { return {std::string(string.view()), string.encoding()}; }

  static Parcel::Both both(const Dual& dual) {
    Parcel::Both copy{chars(*dual.string), dual.literal ? std::string(dual.literal->view()) : "", {}};
    if (dual.number.is_int()) copy.number = dual.number.as_int();
    else if (dual.number.is_num()) copy.number = dual.number.as_num();
    else if (dual.number.is_number()) copy.number = dual.number.as_uint();
    return copy;
  }

  Parcel::Slot slot_for(const Value& slot) {
    switch (slot.tag()) {
      case Tag::Undef: return {};
      case Tag::Absent: return Parcel::Missing();
      case Tag::Bool: return slot.as_int() != 0;
      case Tag::Int: return slot.as_int();
      case Tag::UInt: return slot.as_uint();
      case Tag::Num: return slot.as_num();
      case Tag::Str:
      case Tag::NumericStr: return chars(slot.as_string());
      case Tag::Dual: return both(slot.as<Dual>());
      case Tag::Regex: return Parcel::Pattern{chars(*slot.as<Regex>().source()), slot.as<Regex>().flags()};
      case Tag::Object: refuse("a thread, a channel or another object that belongs to C++");
      case Tag::Glob:
      case Tag::GlobRef:
      case Tag::IoRef: refuse("a glob or a handle");
      case Tag::ObjectRef: refuse("an object of a `class`");
      default: return Parcel::Pointer{cell_for(slot.referent()), slot.is_box()};
    }
  }

  std::size_t cell_for(Referent& original) {
    const auto [known, is_new] = numbers_.try_emplace(&original, originals_.size());
    if (!is_new) return known->second;
    if (original.kind == Kind::Code && !describer_) refuse("a sub, other than at a worker's start,");
    originals_.push(Value::reference(original));
    parcel_.cells_.push_back({original.kind, original.has(Referent::Weak),
                              original.blessed_into ? original.blessed_into->name->to_utf8() : ""});
    const std::size_t number = known->second;
    if (describer_ && original.blessed_into) add_class(*original.blessed_into);
    return number;
  }

  // A class is described as though it were a sub, in a cell that nothing points to.
  void add_class(Stash& package) {
    if (!classes_.insert(&package).second) return;
    originals_.push(package.name);
    parcel_.cells_.push_back({Kind::Code});
  }

  // A tied variable gives what it holds now.
  List contents_of(const Value& listed) const {
    if (listed.is_string() || listed.is(Tag::CodeRef)) return {call_scalar(*describer_, {listed})};
    Referent& original = listed.referent();
    List slots;
    const bool is_magical = original.has(Referent::Magical);
    if (original.kind == Kind::Scalar) return {static_cast<Scalar&>(original).get()};
    if (original.kind == Kind::Array && is_magical) {
      copy_elements(static_cast<Array&>(original), slots);
    } else if (original.kind == Kind::Array) {
      for (const Value& slot : static_cast<Array&>(original)) slots.push(slot);
    } else if (is_magical) {
      copy_elements(static_cast<Hash&>(original), HashPart::Pairs, slots);
    } else {
      for (const Hash::Entry& entry : static_cast<Hash&>(original).entries())
        if (entry.exists()) slots.take(List{entry.key, entry.slot});
    }
    return slots;
  }

  Code* const describer_;
  Parcel parcel_;
  List originals_;  // By cell.
  std::unordered_map<const Referent*, std::size_t> numbers_;
  std::unordered_set<const Stash*> classes_;
};

class Unpacker {
 public:
  Value run(const Parcel& parcel, List& subs) {
    for (const Parcel::Cell& cell : parcel.cells_) copies_.push(empty_like(cell));
    for (std::size_t at = 0; at < copies_.size(); ++at) fill(copies_[at], parcel.cells_[at].slots, subs);
    for (std::size_t at = 0; at < copies_.size(); ++at)
      if (parcel.cells_[at].is_weak) copies_[at].as<Scalar>().weaken();
    return std::visit(*this, parcel.root_);
  }

  Value operator()(std::monostate /*undef*/) const { return {}; }
  Value operator()(Parcel::Missing /*missing*/) const { return Value::absent(); }
  Value operator()(auto number) const { return number; }
  Value operator()(const Parcel::Chars& chars) const { return string(chars); }
  Value operator()(const Parcel::Both& both) const {
    if (!both.literal.empty()) return vstring(string(both.string), both.literal);
    return dualvar(std::visit(*this, both.number), string(both.string));
  }
  Value operator()(const Parcel::Pattern& pattern) const {
    return Value::owning(Tag::Regex, quoted(*compile_pattern(*string(pattern.source), pattern.flags)));
  }
  Value operator()(Parcel::Pointer pointer) const {
    return pointer.is_box ? alias(copies_[pointer.cell].as<Scalar>()) : copies_[pointer.cell];
  }

 private:
  static Ref<String> string(const Parcel::Chars& chars) { return String::make(chars.bytes, chars.encoding); }

  static Value empty_like(const Parcel::Cell& cell) {
    Value copy = cell.kind == Kind::Scalar  ? Value::reference(*Scalar::make())
                 : cell.kind == Kind::Array ? Value::reference(*Array::make())
                 : cell.kind == Kind::Hash  ? Value::reference(*Hash::make())
                                            : Value::reference(*Code::make());
    if (!cell.class_name.empty()) bless(copy.referent(), machine().stash(cell.class_name));
    return copy;
  }

  void fill(const Value& copy, const std::vector<Parcel::Slot>& slots, List& subs) const {
    List values;
    for (const Parcel::Slot& slot : slots) values.push(std::visit(*this, slot));
    if (copy.is(Tag::ScalarRef)) return copy.as<Scalar>().set(values.pop());
    if (copy.is(Tag::ArrayRef)) return copy.as<Array>().append(values);
    if (copy.is(Tag::CodeRef)) return subs.take(List{copy, values.pop()});
    for (std::size_t at = 0; at < values.size(); at += 2)
      copy.as<Hash>().slot(*to_string(values[at])) = std::move(values[at + 1]);
  }

  List copies_;  // By cell.
};

Parcel Parcel::pack(const Value& value, Code* describer) { return Packer(describer).run(value); }

Value Parcel::unpack(List& subs) const { return Unpacker().run(*this, subs); }

}  // namespace skein::worker
