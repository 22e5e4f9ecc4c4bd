// Which code is the library's, and so was not written for preemption.
#include <algorithm>

#include "runtime/core/runtime.hpp"
#include "runtime/os/installation.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/loading/loading.hpp"

namespace skein {
namespace {

struct LibraryFolders : Object {
  LibraryFolders() {
    for (const std::string& folder : library_folders()) prefixes.push_back(folder + "/");
  }
  bool hold(const Ref<String>& file) {
    if (file != last_file) {
      last_file = file;
      last_answer = std::ranges::any_of(prefixes, [&](const auto& prefix) { return file->view().starts_with(prefix); });
    }
    return last_answer;
  }

  std::vector<std::string> prefixes{built_in_folder};
  Ref<String> last_file;
  bool last_answer = false;
};

Frame* nearest_frame(Continuation* link) { return frames_from(link, Links::Known).first(); }

// An `eval STRING` belongs to whoever runs it.
bool is_library_frame(Frame* frame) {
  while (frame && frame->body.role == Body::Role::Eval) frame = nearest_frame(frame->known_back());
  return frame && machine().state<LibraryFolders>().hold(frame->site().file);
}

}  // namespace

bool Runtime::is_in_library() { return is_library_frame(nearest_frame(thread_state().interpreter->continuation())); }

// The built-in modules count on not being preempted, and are never busy for long.
bool Runtime::is_in_unpreemptible_code() {
  if (scheduler.preemption().modules == Preemption::Modules::Unguarded) return false;
  if (scheduler.preemption().modules == Preemption::Modules::Trusted) return is_in_library();
  const Frame* frame = nearest_frame(thread_state().interpreter->continuation());
  return frame && frame->site().file->view().starts_with(built_in_folder);
}

bool Runtime::is_guarded_module(const Ref<String>& file) {
  if (file->view().starts_with(built_in_folder)) return false;
  return machine().state<LibraryFolders>().hold(file) ||
         (scheduler.preemption().modules == Preemption::Modules::Guarded && file->view().ends_with(".pm"));
}

}  // namespace skein
