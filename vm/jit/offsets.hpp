// Where native code finds the fields of the VM's objects. Each class that has private ones names this as a friend.
#pragma once

#include <cstddef>

#include "vm/characters/common_strings.hpp"
#include "vm/ops/calls.hpp"

namespace skein {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
struct FieldOffsets {
  static constexpr int value_size = sizeof(Value);
  static constexpr int tag = sizeof(std::uint64_t);

  // A Ref points to the Counted header, which in an Object comes after the pointer to its virtual table.
  static constexpr int header_in_object = offsetof(Frame, refs);
  static constexpr int refs = offsetof(Counted, refs);
  static constexpr int flags = refs + sizeof(Counted::refs), flag_shift = 8;  // They share a word with the Kind.
  static constexpr int blessed_into = offsetof(Referent, blessed_into);

  static constexpr int string_data = offsetof(String, data_), string_size = offsetof(String, size_);
  static constexpr int string_utf8_flag = String::utf8_flag, common_bytes = offsetof(CommonStrings, bytes_);
  static constexpr int scalar_value = offsetof(Scalar, value);
  static constexpr int array_data = offsetof(Array, data_), array_size = offsetof(Array, size_);
  static constexpr int array_capacity = offsetof(Array, capacity_);
  static constexpr int hash_entries = offsetof(Hash, entries_), hash_used = offsetof(Hash, used_);
  static constexpr int entry_key = offsetof(Hash::Entry, key), entry_slot = offsetof(Hash::Entry, slot);
  static constexpr int object_type = offsetof(ClassObject, type), object_fields = offsetof(ClassObject, fields_);
  static constexpr int class_parent = offsetof(Class, parent);
  static constexpr int glob_body = offsetof(Glob, body);
  static constexpr int glob_scalar = offsetof(GlobBody, scalar), glob_code = offsetof(GlobBody, code);
  static constexpr int code_routine = offsetof(Code, routine), code_captures = offsetof(Code, captures_);
  static constexpr int stash_stamp = offsetof(Stash, stamp_), stash_overloads = offsetof(Stash, overloads_);
  static constexpr int stash_knows_overloads = offsetof(Stash, knows_overloads_);

  static constexpr int form = offsetof(Body, form), toll = offsetof(Body, toll);
  static constexpr int spare_frames = offsetof(Body, spare_frames), spare_count = offsetof(Body, spare_count);
  static constexpr int native_start = offsetof(Body, native_start), native_ways = offsetof(Body, native_ways);

  static constexpr int slots = sizeof(Frame), bases = offsetof(Frame, bases_), pc = offsetof(Frame, pc);
  static constexpr int base_of(Space space) {
    return bases + static_cast<int>(sizeof(void*)) * static_cast<int>(space);
  }
  static constexpr int body = pc + sizeof(void*);  // A reference, which offsetof does not take.
  static constexpr int back = offsetof(Frame, back_), is_frame = offsetof(Frame, is_frame_);
  static constexpr int want = offsetof(Frame, want), has_saves = offsetof(Frame, has_saves);
  static constexpr int gives_boxes = offsetof(Frame, gives_boxes), shifted = offsetof(Frame, shifted);
  static constexpr int arguments = offsetof(Frame, arguments), argument_count = arguments + sizeof(void*);
  static constexpr int scratch_data = offsetof(Frame, scratch.data_), scratch_size = offsetof(Frame, scratch.size_);
  static constexpr int scratch_capacity = offsetof(Frame, scratch.capacity_);
  static constexpr int code = offsetof(Frame, code_), own_arguments = offsetof(Frame, own_arguments_);
  static constexpr int next_spare = offsetof(Frame, next_spare_), most_spares = Frame::most_spares;
  static_assert(arguments == body + sizeof(void*));

  static constexpr int cache_stamp = offsetof(op::MethodCache, stamp);
  static constexpr std::array<int, 3> cache_entries{
      offsetof(op::MethodCache, latest), offsetof(op::MethodCache, earlier), offsetof(op::MethodCache, earliest)};
  static constexpr int found_code = offsetof(op::MethodCache::Found, code);

  static constexpr int budget = offsetof(Machine, budget), diversion = offsetof(Machine, diversion);
  static constexpr int generation = offsetof(Machine, dependencies.generation_), thread = offsetof(Machine, thread);
  static constexpr int interpreter = offsetof(ThreadState, interpreter);
};
#pragma GCC diagnostic pop

namespace jit {
using At = FieldOffsets;
}

}  // namespace skein
