// Skein::LineEditor: libedit on the standard handles. While it waits for a key, other threads run.
#include <histedit.h>
#include <poll.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>

#include "runtime/core/permissions.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

constexpr int remembered_lines = 1000;

struct Libedit : Object {
  SharedLibrary library{"libedit.so.2", "libedit.so.0"};
  SKEIN_IMPORT(library, el_init);
  SKEIN_IMPORT(library, el_end);
  SKEIN_IMPORT(library, el_set);
  SKEIN_IMPORT(library, el_get);
  SKEIN_IMPORT(library, el_gets);
  SKEIN_IMPORT(library, el_line);
  SKEIN_IMPORT(library, el_insertstr);
  SKEIN_IMPORT(library, el_source);
  SKEIN_IMPORT(library, history_init);
  SKEIN_IMPORT(library, history_end);
  SKEIN_IMPORT(library, history);
};

void wait_for_key() {
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; ::poll(&input, 1, 0) <= 0;) wait_for({STDIN_FILENO, Direction::Read});
}

// No exception may pass through libedit, so an unwind that begins in a callback ends the line, and goes on from `read`.
class LineEditor final : public Object {
 public:
  LineEditor(std::string history_file, Code& completer)
      : history_file_(std::move(history_file)), completer_(completer) {
    const InLocale inside(*this);
    editor_ = edit_->el_init("skein", stdin, stdout, stderr);
    edit_->history(history_, &event_, H_SETSIZE, remembered_lines);
    edit_->history(history_, &event_, H_SETUNIQUE, 1);
    edit_->history(history_, &event_, H_LOAD, history_file_.c_str());
    edit_->el_set(editor_, EL_CLIENTDATA, this);
    edit_->el_set(editor_, EL_EDITOR, "emacs");
    edit_->el_set(editor_, EL_HIST, edit_->history, history_);
    edit_->el_set(editor_, EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt_.data(); });
    edit_->el_set(editor_, EL_GETCFN, +[](EditLine* editor, wchar_t* key) { return of(editor).read_key(*key); });
    edit_->el_set(
        editor_, EL_ADDFN, "complete", "Complete the word",
        +[](EditLine* editor, int /*key*/) { return of(editor).complete(); });
    edit_->el_set(editor_, EL_BIND, "^I", "complete", nullptr);
    edit_->el_source(editor_, nullptr);
  }
  ~LineEditor() override {
    end_(editor_);
    end_history_(history_);
    if (locale_) ::freelocale(locale_);
  }

  // Undef at the end of the input.
  Value read(std::string prompt) {
    prompt_ = std::move(prompt);
    const char* line = nullptr;
    {
      const InLocale inside(*this);
      int size = 0;
      line = edit_->el_gets(editor_, &size);
      std::fflush(stdout);
    }
    if (std::exchange(is_unwinding_, false)) throw Unwinding{};
    return line ? Value(line) : Value();
  }

  void remember(const std::string& line) {
    const InLocale inside(*this);
    edit_->history(history_, &event_, H_ENTER, line.c_str());
    edit_->history(history_, &event_, H_SAVE, history_file_.c_str());
  }

 private:
  // The terminal's characters are those of the user's locale, whatever the program's is.
  struct InLocale {
    explicit InLocale(const LineEditor& editor) : outer(::uselocale(editor.locale_)) {}
    ~InLocale() { ::uselocale(outer); }
    const locale_t outer;
  };

  static LineEditor& of(EditLine* editor) {
    void* self = nullptr;
    machine().state<Libedit>().el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<LineEditor*>(self);
  }

  bool survives(const std::function<void()>& action) {
    const locale_t inner = ::uselocale(LC_GLOBAL_LOCALE);
    is_unwinding_ = is_unwinding_ || !completes(action);
    ::uselocale(inner);
    return !is_unwinding_;
  }

  int read_key(wchar_t& key) {
    std::fflush(stdout);
    for (std::mbstate_t state{};;) {
      if (!survives(wait_for_key)) return -1;
      char byte = 0;
      if (const ssize_t size = ::read(STDIN_FILENO, &byte, 1); size <= 0) return static_cast<int>(size);
      const std::size_t taken = std::mbrtowc(&key, &byte, 1, &state);
      if (taken == static_cast<std::size_t>(-1)) state = {};
      else if (taken != static_cast<std::size_t>(-2)) return 1;
    }
  }

  // The completer is given what is before the cursor. It gives what to insert, and perhaps text to show.
  unsigned char complete() {
    const LineInfo& line = *edit_->el_line(editor_);
    const std::string before(line.buffer, line.cursor);
    std::string inserted, shown;
    if (!survives([&] {
          const List results = call(*completer_, List{before}, Want::List);
          if (!results.empty()) inserted = to_string(results[0])->view();
          if (results.size() > 1) shown = to_string(results[1])->view();
        }))
      return CC_EOF;
    if (!inserted.empty()) edit_->el_insertstr(editor_, inserted.c_str());
    if (shown.empty()) return inserted.empty() ? CC_ERROR : CC_REFRESH;
    std::printf("\n%s\n", shown.c_str());
    return CC_REDISPLAY;
  }

  const Libedit* const edit_ = &machine().state<Libedit>();
  decltype(&::el_end) end_ = edit_->el_end;  // The other object may be destroyed first.
  decltype(&::history_end) end_history_ = edit_->history_end;
  const locale_t locale_ = ::newlocale(LC_CTYPE_MASK, "", nullptr);
  const std::string history_file_;
  const Ref<Code> completer_;
  History* const history_ = edit_->history_init();
  HistEvent event_{};
  EditLine* editor_ = nullptr;
  std::string prompt_;
  bool is_unwinding_ = false;
};

}  // namespace

void boot_line_editor() {
  Package editors("Skein::LineEditor");
  editors.define("new", [](const Value& invocant, const Value& history_file, Code& completer) {
    require_permission(Act::UsePath, "Keeping a history of lines");
    return new_object(make<LineEditor>(std::string(to_string(history_file)->view()), completer), invocant);
  });
  editors.define("read", [](Call& call) { return self<LineEditor>(call, 1, 1).read(to_utf8(call[1])); });
  editors.define("remember",
                 [](Call& call) { self<LineEditor>(call, 1, 1).remember(std::string(to_string(call[1])->view())); });
}

}  // namespace skein
