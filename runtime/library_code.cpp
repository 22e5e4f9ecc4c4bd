// Modules are not written for preemption, so a thread is left alone while its running sub is one of the library's.
#include <algorithm>

#include "build_config.hpp"
#include "runtime/core/runtime.hpp"
#include "runtime/os/environment.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/loading/loading.hpp"

namespace skein {
namespace {

struct LibraryFolders : Object {
  LibraryFolders() {
    for (const std::string& folder : split_search_path(installed_library_path))
      if (!folder.empty()) prefixes.push_back(folder + "/");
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

// Put under the outermost of some library calls, to hear when that returns.
class LibraryExit final : public Continuation {
  bool eval(Interpreter& interpreter) override {
    Tenant::current().scheduler.reconsider_preemption();
    return return_to_back(interpreter, results_);
  }
  void setr(Values results) override { results_.take(results); }

  List results_;
};

}  // namespace

bool Runtime::is_in_library() { return is_library_frame(nearest_frame(thread_state().interpreter->continuation())); }

void Runtime::watch_for_leaving_library() {
  constexpr int farthest = 1000;  // Beyond that, a later check will find the thread nearer the surface.
  Frame* outermost = nearest_frame(thread_state().interpreter->continuation());
  for (int depth = 0; is_library_frame(nearest_frame(outermost->known_back())); ++depth) {
    if (depth == farthest) return;
    outermost = nearest_frame(outermost->known_back());
  }
  if (!as_frame(outermost->known_back())) return;
  const Ref<LibraryExit> exit = make<LibraryExit>();
  exit->set_back(outermost->known_back());
  outermost->set_back(exit);
}

}  // namespace skein
