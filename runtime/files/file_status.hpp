// `stat`, and the status that it and the file tests leave behind for the handle `_`.
#pragma once

#include <sys/stat.h>

#include "runtime/io/handle.hpp"
#include "vm/exec/native.hpp"

namespace skein {

enum class Links : std::uint8_t { Follow, Examine };  // stat or lstat.

struct FileStatus : Object {
  Ref<Scalar> overloaded;  // Holds a weak reference to the object that answered the last file test, if one did.
  struct stat fields{};
  bool is_valid = false;
  Links links = Links::Follow;
  // What was examined, since `-T _` has to read it. One of the two is set.
  Ref<String> path;
  Ref<Scalar> glob;  // Holds a weak reference, so that the handle still closes when the program drops it.
};

FileStatus& last_file_status();  // The running thread's.

bool is_last_status_handle(const HandleArgument& handle);  // `_`
// A handle's descriptor, be it a file's or a directory's. -1 if it has none.
int descriptor_of(const HandleArgument& handle);

// Both give null on failure, with $! set. `operation` is for warnings.
const struct stat* examine_path(const Value& name, Links links, std::string_view operation);
const struct stat* examine_handle(const HandleArgument& handle, std::string_view operation);

// "Unsuccessful stat on filename containing newline", if the name ends in one.
void warn_if_unchomped(const String& path, std::string_view action);

// The whole of `stat` or `lstat`.
void give_file_status(Call& call, Links links);

}  // namespace skein
