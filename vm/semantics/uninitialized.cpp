// Naming the variable in "Use of uninitialized value $x". The address of the undefined operand says which slot it is;
// for a temporary or an item of a list, the op that put it there says where it came from.
//
// Perl names an element that does not exist only if nothing else in the expression could have been the undefined one,
// and never names what is reached through a reference. The same is done here, so that the messages are perl's.
#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/frame.hpp"
#include "vm/object/array.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob.hpp"
#include "vm/object/hash.hpp"
#include "vm/object/stash.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

constexpr std::ptrdiff_t most_ops_searched = 64;

std::string global_name(char sigil, const Glob& glob) {
  const std::string name = glob.name->to_utf8();
  if (name[0] > 0 && name[0] < ' ') return std::string{sigil, '^', static_cast<char>(name[0] ^ 64)} + name.substr(1);
  return sigil + (glob.home == machine().main_stash ? name : glob.full_name());
}

std::string escaped(std::uint64_t character, bool is_before_digit) {
  constexpr std::string_view special = "\"\\\n\r\t\f\v", letters = "\"\\nrtfv";
  if (const std::size_t index = character < 0x80 ? special.find(static_cast<char>(character)) : special.npos;
      index != special.npos)
    return {'\\', letters[index]};
  if (character >= ' ' && character < 0x7F) return {static_cast<char>(character)};
  std::array<char, 24> text{};
  std::snprintf(text.data(), text.size(),
                character > 0xFF  ? "\\x{%llx}"
                : is_before_digit ? "\\%03llo"
                                  : "\\%llo",
                static_cast<unsigned long long>(character));
  return text.data();
}

std::string quoted_key(const String& key) {
  constexpr std::size_t longest = 32;
  std::string shown;
  for (std::size_t at = 0; at < key.size();) {
    const std::uint64_t character = next_character(key.text(), at);
    const std::string piece = escaped(character, is_digit(key.data()[at]));
    if (shown.size() + piece.size() > longest) return "\"" + shown + "\"...";
    shown += piece;
  }
  return "\"" + shown + "\"";
}

std::string element_name(const std::string& array, std::int64_t index) {
  return "$" + array.substr(1) + "[" + std::to_string(index) + "]";
}

std::string element_name(const std::string& hash, const String& key) {
  return "$" + hash.substr(1) + "{" + quoted_key(key) + "}";
}

bool may_be_undefined(const Value& slot) { return !peek(slot).is_defined() || peek(slot).is(Tag::Magic); }

bool is_one_of(const Op& op, std::initializer_list<OpCode> codes) { return std::ranges::count(codes, op.code) > 0; }

bool modifies_element(const Op& op) { return is_one_of(op, {OpCode::element_modify, OpCode::element_post_step}); }

bool reads_element(const Op& op) {
  using enum OpCode;
  return modifies_element(op) || is_one_of(op, {array_element, hash_element, hash_field, element_box, element_reference,
                                                deferred_element, existing_element, late_element});
}

bool pushes_container(const Op& op) {
  return is_one_of(op, {OpCode::push_container, OpCode::push_keys, OpCode::push_values});
}

// Whether an op adds to the scratch list or takes from it, or may not be the one that ran before the next.
bool hides_earlier_items(const Op& op) {
  const OpInfo& info = info_of(op.code);
  return op.has(Op::InScratch) || (op.flags & Op::WantMask) >= static_cast<unsigned>(Want::List) || info.jumps() ||
         (info.has(Effect::Scratch) && op.code != OpCode::push && !pushes_container(op));
}

// Every item of a long list may be undefined, so the search for each one's name has to be short.
constexpr std::size_t most_items_searched = 1000;

// All names come with their sigils, and are empty if there is none to give.
class Blame {
 public:
  explicit Blame(Frame& frame) : frame_(frame), body_(frame.body), op_(*frame.pc) {
    const std::array<Role, 4>& roles = info_of(op_.code).roles;
    const bool has_run = op_.code == OpCode::concat || (is_run(roles[1]) && !op_.has(Op::InScratch));
    if (has_run && static_cast<std::size_t>(op_.c) > most_items_searched) return;
    if (op_.code == OpCode::concat) {
      inputs_.assign(body_.operand_lists.begin() + op_.b, body_.operand_lists.begin() + op_.b + op_.c);
    } else if (!is_run(roles[1])) {
      const std::array operands{op_.a, op_.b, op_.c, op_.d};
      for (std::size_t position = reads_element(op_) ? 2 : 1; position < operands.size(); ++position)
        if (is_read(roles[position]) && !(position == 3 && roles[3] == Role::Temporary))
          inputs_.push_back(operands[position]);
    } else if (!op_.has(Op::InScratch)) {
      for (Operand index = 0; index < op_.c; ++index) inputs_.push_back(op_.b + operand_at(Space::Slot, index));
    }
    std::erase_if(inputs_, [this](Operand input) { return is_constant(input); });
    is_only_suspect_ = inputs_.size() == 1 && !is_printing() && op_.code != OpCode::begin_range;
  }

  std::string name(const Value& slot) const {
    if (is_run(info_of(op_.code).roles[1]) && info_of(op_.code).has(Effect::Calls)) return "";
    const auto is_it = [&](const Value& candidate) { return &candidate == &slot || &peek(candidate) == &slot; };
    for (const Operand input : inputs_)
      if (is_it(frame_[input])) return operand_name(input, op_);
    const Values items = frame_.scratch.from(0);
    if (std::less_equal<>()(items.data(), &slot) && std::less<>()(&slot, items.data() + items.size()))
      return item_name(&items.back() - &slot);
    for (std::size_t index = 0; index < std::min(items.size(), most_items_searched); ++index)
      if (is_it(items[index])) return item_name(items.size() - 1 - index);
    if (modifies_element(op_)) return subscripted_name(op_, true).value_or("");
    // The handler had made a copy.
    std::string found;
    for (const Operand input : inputs_) {
      const Value& value = frame_[input];
      if (!may_be_undefined(value.is(Tag::ScalarRef) ? value.as<Scalar>().value : value)) continue;
      const std::string candidate = operand_name(input, op_);
      if (!found.empty() && candidate != found) return "";
      found = candidate;
    }
    return found;
  }

 private:
  bool is_printing() const {
    const std::string_view name = op_.code == OpCode::call_builtin ? frame_[op_.d].as<Code>().name->view() : "";
    return name == "print" || name == "printf" || name == "say";
  }

  bool is_temporary(Operand operand) const {
    return space_of(operand) == Space::Slot && index_of(operand) > body_.arguments_slot();
  }

  // The op before this one, if it belongs to the same statement.
  const Op* previous(const Op& op) const {
    return &op != body_.ops.data() && &op_ - &op < most_ops_searched && (&op)[-1].site == op.site ? &op - 1 : nullptr;
  }

  const Op* writer_of(Operand temporary, const Op& before) const {
    const Op* op = previous(before);
    while (op && (op->a != temporary || info_of(op->code).roles[0] == Role::_)) op = previous(*op);
    return op;
  }

  bool is_constant(Operand operand) const {
    const Op* writer = is_temporary(operand) ? writer_of(operand, op_) : nullptr;
    return space_of(writer && writer->code == OpCode::move ? writer->b : operand) == Space::Constant;
  }

  std::string variable_name(Operand operand, const Op& before) const {
    const std::uint32_t index = index_of(operand);
    if (space_of(operand) == Space::Topic) return "$_";
    if (space_of(operand) == Space::Capture) return body_.captures[index]->name;
    if (space_of(operand) == Space::Field) return body_.fields[index]->name;
    if (space_of(operand) == Space::Constant) return "";
    if (!is_temporary(operand)) return index == body_.arguments_slot() ? "@_" : body_.slots[index]->name;
    const Op* writer = writer_of(operand, before);
    return writer && writer->code == OpCode::global_variable ? global_name(writer->sigil, frame_[writer->b].as<Glob>())
                                                             : "";
  }

  // Each branch of a conditional has a writer of its own, and the one that ran is told by what it would give now.
  std::string operand_name(Operand operand, const Op& before) const {
    if (!is_temporary(operand)) return variable_name(operand, before);
    for (const Op* op = writer_of(operand, before); op; op = writer_of(operand, *op))
      if (std::optional<std::string> found = source_name(*op)) return *found;
    return "";
  }

  // Nothing if the op would give a defined value.
  std::optional<std::string> source_name(const Op& op) const {
    if (reads_element(op) || op.code == OpCode::element_delete) return subscripted_name(op, is_only_suspect_);
    switch (op.code) {
      case OpCode::length: return operand_name(op.b, op);  // These pass on undef.
      case OpCode::substitute:
      case OpCode::finish_substitution: return op.has(Op::ReturnsCopy) ? operand_name(op.b, op) : "";
      case OpCode::shift:
      case OpCode::pop: {
        const std::string array = is_only_suspect_ && op.has(Op::Direct) ? variable_name(op.b, op) : "";
        return array.size() < 2 || array == "@_" ? "" : "within " + array;
      }
      case OpCode::call_builtin: return handle_name(op);
      case OpCode::move:
      case OpCode::box:
      case OpCode::place:
      case OpCode::reference:
        if (!may_be_undefined(frame_[op.b])) return std::nullopt;
        return operand_name(op.b, op);
      case OpCode::global:
      case OpCode::global_variable:
        if (!may_be_undefined(frame_[op.b].as<Glob>().body->scalar)) return std::nullopt;
        return global_name('$', frame_[op.b].as<Glob>());
      case OpCode::capture: return "$" + std::to_string(op.c);
      case OpCode::argument: return element_name("@_", op.b);
      default: return "";
    }
  }

  // Perl blames the variable that holds the handle for the end of a file.
  std::string handle_name(const Op& call) const {
    if (!is_only_suspect_ || frame_[call.d].as<Code>().name->view() != "readline") return "";
    const Op* writer = writer_of(call.b, call);
    return writer && writer->code == OpCode::move && !is_temporary(writer->b) ? variable_name(writer->b, *writer) : "";
  }

  // A constant, or a variable that can be read without running Perl.
  bool is_simple_key(const Op& element) const {
    const Op* writer = is_temporary(element.c) ? writer_of(element.c, element) : nullptr;
    if (!writer) return !peek(frame_[element.c]).is(Tag::Magic);
    return writer->code == OpCode::global && !peek(frame_[writer->b].as<Glob>().body->scalar).is(Tag::Magic);
  }

  std::optional<std::string> subscripted_name(const Op& op, bool is_certain) const {
    const std::string container = op.has(Op::Direct) ? variable_name(op.b, op) : "";
    if (container.size() < 2) return "";
    const Value &variable = frame_[op.b], &key = peek(frame_[op.c]);
    const bool of_hash = op.has(Op::OfHash);
    const bool is_plain =
        variable.is(of_hash ? Tag::HashRef : Tag::ArrayRef) && !variable.referent().has(Referent::Magical);
    const std::string vague = is_certain ? "within " + container : "";
    if (key.is_defined() && !key.is_number() && !key.is_string()) return vague;
    const Ref<String> text = key.is_defined() ? to_string(key) : String::make("");
    const std::int64_t index = number_to_int(parse_number(text->view()).value);
    const Value* element = nullptr;
    if (is_plain && of_hash) {
      element = variable.as<Hash>().find(*text);
    } else if (is_plain) {
      const Array& array = variable.as<Array>();
      const std::size_t position = index < 0 ? index + array.size() : index;
      if (position < array.size() && !array[position].is(Tag::Absent)) element = &array[position];
    }
    if (element && !may_be_undefined(*element)) return std::nullopt;
    const bool is_spelled_out =
        space_of(op.c) == Space::Constant || ((is_plain || !variable.is_defined()) && is_simple_key(op));
    if (!element && !(is_certain && is_spelled_out)) return vague;
    return of_hash ? element_name(container, *text) : element_name(container, index);
  }

  // Goes back over the ops that built the scratch list, to the one that pushed the item with `later` others after it.
  std::string item_name(std::size_t later) const {
    for (const Op* op = previous(op_); op; op = previous(*op)) {
      if (op->code == OpCode::resolve) continue;
      if (hides_earlier_items(*op)) return "";
      if (op->code == OpCode::push && later-- == 0) return operand_name(op->b, *op);
      if (!pushes_container(*op)) continue;
      const Value& variable = peek(frame_[op->b]);
      if (!variable.is(op->has(Op::OfHash) ? Tag::HashRef : Tag::ArrayRef) ||
          variable.referent().has(Referent::Magical))
        return "";
      const std::size_t width = op->has(Op::OfHash) && op->code == OpCode::push_container ? 2 : 1;
      const std::size_t count =
          width * (op->has(Op::OfHash) ? variable.as<Hash>().size() : variable.as<Array>().size());
      if (later < count) return member_name(*op, (count - 1 - later) / width);
      later -= count;
    }
    return "";
  }

  std::string member_name(const Op& op, std::size_t position) const {
    const std::string container = op.has(Op::Direct) ? variable_name(op.b, op) : "";
    if (container.size() < 2) return "";
    if (!op.has(Op::OfHash)) return element_name(container, static_cast<std::int64_t>(position));
    const Hash& hash = peek(frame_[op.b]).as<Hash>();
    const auto entries = hash.entries();
    if (entries.size() == hash.size()) return element_name(container, *entries[position].key);
    for (const Hash::Entry& entry : entries.first(std::min(entries.size(), most_items_searched)))
      if (entry.exists() && position-- == 0) return element_name(container, *entry.key);
    return "";
  }

  Frame& frame_;
  const Body& body_;
  const Op& op_;
  std::vector<Operand> inputs_;  // Those of the running op that are not constants.
  bool is_only_suspect_ = false;
};

}  // namespace

void warn_uninitialized(const Value& slot) {
  if (!warning_enabled(Warning::Uninitialized)) return;
  Frame* frame = current_frame();
  const std::string name = frame ? Blame(*frame).name(slot) : "";
  warn(Warning::Uninitialized,
       "Use of uninitialized value " + name + (name.empty() ? "in " : " in ") + current_operation());
}

}  // namespace skein
