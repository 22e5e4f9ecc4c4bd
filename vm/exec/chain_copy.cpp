// Each holder of a variable is first duplicated, as it is. So a variable is the chain's own if its count has doubled.
#include "vm/exec/chain_copy.hpp"

#include <algorithm>
#include <functional>

#include "vm/exec/enclosure.hpp"
#include "vm/exec/frame.hpp"

namespace skein {
namespace {

// With any other flag, or a class, its identity matters to something that does not count.
bool is_ordinary(const Referent& variable) {
  constexpr unsigned harmless =
      Referent::Weak | Referent::HasPos | Referent::MatchedEmpty | Referent::Pinned | Referent::GrewInEach;
  return !variable.blessed_into && !variable.has(~harmless);
}

Ref<Scalar> copy_of_box(Scalar& box) {
  Ref<Scalar> twin = Scalar::make(box.value);
  twin->pos = box.pos;
  for (const Referent::Flag flag : {Referent::HasPos, Referent::MatchedEmpty})
    if (box.has(flag)) twin->set(flag);
  if (box.has(Referent::Weak)) twin->weaken();
  return twin;
}

std::string place_of(const Site& site) { return "at " + site.file->to_utf8() + " line " + std::to_string(site.line); }

std::string describe_link(Continuation& link) {
  if (const Frame* frame = as_frame(&link)) return "an operation that is half done " + place_of(frame->site());
  std::string place = backtrace(&link, 1);
  if (place.ends_with('\n')) place.pop_back();
  return "C++ or C frames " + (place.empty() ? "where it begins" : place);
}

bool is_place(const Value& value) { return value.is(Tag::Place) || value.is(Tag::ElementPlace); }

// The same position in the copy of a run, or null if `pointer` is not in the run.
Value* moved(const Value* pointer, Values run, Value* its_copy) {
  const bool is_inside = !std::less()(pointer, run.data()) && std::less()(pointer, run.data() + run.size());
  return is_inside ? its_copy + (pointer - run.data()) : nullptr;
}

}  // namespace

ChainCopy::ChainCopy(Continuation& original, const SuspendedSaves& its_saves, const Continuation* end) {
  if (copy_links(original, its_saves.oldest(), end)) {
    settle(containers_);
    settle(boxes_);
    return;
  }
  while (top) std::exchange(top, top->known_back())->set_back(nullptr);
  last = nullptr;
  saves.discard();
}

bool ChainCopy::copy_links(Continuation& original, Saved* record, const Continuation* end) {
  boost::container::small_vector<Continuation*, 8> links;
  for (Continuation* link = &original; link != end; link = link->known_back()) links.push_back(link);
  for (Saved* newest = nullptr; !links.empty(); links.pop_back()) {
    Continuation& link = *links.back();
    Ref<Continuation> twin = link.copy(*this);
    if (!twin) return obstacle = describe_link(link), false;
    if (!last) last = twin.get();
    twin->set_back(std::move(top));
    top = std::move(twin);
    for (; record && (record->owner == &link || record->enclosure() == &link); record = record->older) {
      Ref<Saved> saved = record->copy(*this);
      if (!saved)
        return obstacle =
                   "a `local` of a tied or special variable " + place_of(record->owner->body.sites[record->op->site]),
               false;
      saved->owner = as_frame(top.get());
      newest = saves.add_after(newest, std::move(saved));
    }
  }
  if (record) obstacle = describe_link(*top->known_back());
  return !record;
}

void ChainCopy::own(Value& holder) {
  if (holder.is_box() || holder.is(Tag::ArrayRef) || holder.is(Tag::HashRef) || holder.is(Tag::Spread))
    note({&holder.referent(), &holder});
}
void ChainCopy::own(Ref<Array>& holder) { note({holder.get(), &holder}); }
void ChainCopy::own(Ref<Hash>& holder) { note({holder.get(), &holder}); }

void ChainCopy::note(Holder holder) {
  if (!holder.variable || !is_ordinary(*holder.variable)) return;
  if (holder.variable->refs == 2) separate({&holder, 1});
  else (holder.variable->kind == Kind::Scalar ? boxes_ : containers_).push_back(holder);
}

void ChainCopy::settle(Holders& undecided) {
  std::ranges::sort(undecided, std::less(), &Holder::variable);
  for (auto first = undecided.begin(), end = first; first != undecided.end(); first = end) {
    end = std::find_if(first, undecided.end(), [&](const Holder& any) { return any.variable != first->variable; });
    if (first->variable->refs == 2 * static_cast<std::size_t>(end - first)) separate({first, end});
  }
}

void ChainCopy::separate(std::span<const Holder> holders) {
  const Ref<Referent> twin = copy_of(*holders.front().variable);
  for (const Holder& holder : holders) {
    if (Value* const* value = std::get_if<Value*>(&holder.place)) **value = Value::sharing((*value)->tag(), *twin);
    else if (Ref<Array>* const* array = std::get_if<Ref<Array>*>(&holder.place)) **array = static_cast<Array&>(*twin);
    else *std::get<Ref<Hash>*>(holder.place) = static_cast<Hash&>(*twin);
  }
}

Ref<Referent> ChainCopy::copy_of(Referent& variable) {
  if (variable.kind == Kind::Scalar) return copy_of_box(static_cast<Scalar&>(variable));
  if (variable.kind == Kind::Hash) {
    Ref<Hash> twin = static_cast<Hash&>(variable).copy();
    for (Hash::Entry& entry : twin->entries()) own_scalar(entry.slot);
    return twin;
  }
  const auto& array = static_cast<Array&>(variable);
  Ref<Array> twin = Array::with_capacity(array.size() + 1);
  for (const Value& element : array) twin->push(element);
  for (Value& element : *twin) own_scalar(element);
  twin->each_position = array.each_position;
  return twin;
}

// Its run is its own, or else in its caller's slots or scratch list.
void Frame::copy_arguments(Frame& twin, ChainCopy& chain) const {
  twin.shifted = shifted;
  Value* run = nullptr;
  if (own_arguments_) {
    twin.own_arguments_ = Array::with_capacity(own_arguments_->size());
    for (const Value& argument : *own_arguments_) twin.own_arguments_->push(argument);
    for (Value& argument : *twin.own_arguments_) chain.own_scalar(argument);
    run = twin.own_arguments_->begin();
  } else if (Frame* from = as_frame(back_.get())) {
    Frame& to = *as_frame(chain.top.get());
    run = moved(arguments.data(), {from->slots(), from->body.slot_count}, to.slots());
    if (!run) run = moved(arguments.data(), from->scratch, to.scratch.begin());
  }
  twin.arguments = run ? Values(run, arguments.size()) : Values();
}

// A place is in this frame, or was passed to it, or is in no frame at all.
void Frame::move_place(Value& place, Frame& twin) {
  if (Value* slot = moved(place.as_place(), {slots(), body.slot_count}, twin.slots())) {
    place = Value::place(place.tag(), slot);
    return;
  }
  for (std::size_t index = 0; index < twin.arguments.size(); ++index)
    if (is_place(arguments[index]) && arguments[index].as_place() == place.as_place())
      return void(place = twin.arguments[index]);
}

Ref<Continuation> Frame::copy(ChainCopy& chain) {
  if (code_->routine.get() != &body) return nullptr;
  Ref<Frame> twin = make(*code_, want);
  constexpr auto fields = static_cast<std::size_t>(Space::Field);
  twin->bases_[fields] = bases_[fields];
  twin->pc = pc;
  twin->has_saves = has_saves;
  twin->gives_boxes = gives_boxes;
  copy_arguments(*twin, chain);

  const auto copy_temporary = [&](Value& duplicate) {
    if (is_place(duplicate)) move_place(duplicate, *twin);
    else if (duplicate.is_counted()) chain.own(duplicate);
  };
  for (std::uint32_t index = 0; index < body.slot_count; ++index) {
    if (slots()[index].is(Tag::Undef)) continue;
    Value& duplicate = twin->slots()[index] = slots()[index];
    if (index < body.slots.size() && body.slots[index]->sigil() != '@' && body.slots[index]->sigil() != '%') {
      chain.own_scalar(duplicate);
    } else if (!duplicate.is(Tag::Object)) {
      copy_temporary(duplicate);
    } else if (index >= body.regions[0].first_temporary) {  // A match, before those, is copied when it is written to.
      const Progress* progress = duplicate.object_if<Progress>();
      if (!progress) return twin->has_saves = false, nullptr;
      duplicate = Value::object(progress->copy(chain));
    }
  }
  twin->scratch.reserve_more(scratch.size());
  for (const Value& item : scratch) twin->scratch.push(item);
  for (Value& item : twin->scratch) copy_temporary(item);
  return twin;
}

}  // namespace skein
