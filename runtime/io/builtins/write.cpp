// `write`, and the variables that describe a handle's page. A format is a sub that appends its lines to $^A.
#include <algorithm>

#include "runtime/io/builtins/builtins.hpp"
#include "vm/builtins/format.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/frame.hpp"

namespace skein {
namespace {

Page& page_of(Io& io) {
  FileHandle& file = ensure_file(io);
  if (!file.page) file.page = make<Page>();
  return *file.page;
}
Page& selected_page() { return page_of(selected_output().io()); }

Value& accumulator() { return machine().glob("\001").body->scalar; }

Ref<String> text_of(const Value& slot) {
  const Value value = load(slot);
  return value.is_defined() ? to_string(value) : String::make("");
}

std::int64_t count_lines(const String& text) { return std::count(text.data(), text.data() + text.size(), '\n'); }

// Runs a format, and gives what has gathered in $^A. Null if the format left with `return`.
Ref<String> run_format(Glob& glob, std::string_view kind) {
  const Ref<Code> format = glob.body->format;
  if (!format || !format->is_defined()) {
    const std::string name = glob.home == machine().main_stash ? glob.name->to_utf8() : glob.full_name();
    fail("Undefined " + std::string(kind) + " \"" + name + "\" called");
  }
  Ref<Array> arguments;
  if (Frame* frame = current_frame(); frame && reads_arguments(*format))
    if (const Value& built = frame->slots()[frame->body.arguments_slot()]; built.is(Tag::ArrayRef))
      arguments = built.as<Array>();
  return truth(call_scalar(*make<Callback>(), *close_format(*format), arguments.get())) ? text_of(accumulator())
                                                                                        : nullptr;
}

// NAME_TOP, or else `top`. Null if there is neither.
Glob* default_top(const HandleArgument& handle) {
  for (const std::string& name : {handle.name() + "_TOP", std::string("top")})
    if (Glob* glob = machine().find_glob(name, current_site().package); glob && glob->body->format) return glob;
  return nullptr;
}

class PageWriter {
 public:
  PageWriter(const HandleArgument& handle, Page& page) : handle_(handle), page_(page) {}

  bool write(Ref<String> body) {
    for (bool is_new_page = false; page_->lines_left < count_lines(*body) && handle_.file()->can_write();) {
      if (!find_top()) {
        page_->lines_left = page_->length;
        break;
      }
      if (is_new_page) {
        if (page_->lines_left <= 0) break;  // The header alone fills the page.
        body = write_what_fits(*body);
      }
      start_page();
      is_new_page = true;
    }
    assign(accumulator(), "");
    return check_writable(handle_, "write()") && write_lines(*body);
  }

 private:
  bool find_top() {
    if (!page_->top) {
      page_->top = default_top(handle_);
      if (page_->top) page_->top_name = page_->top->name;
    }
    return static_cast<bool>(page_->top);
  }

  bool write_lines(const String& text) {
    page_->lines_left -= count_lines(text);
    if (page_->lines_left < 0) warn(Warning::Io, "page overflow");
    return write_text(handle_, text.text(), "write()");
  }

  // Gives the rest.
  Ref<String> write_what_fits(const String& body) {
    std::size_t end = 0;
    for (std::int64_t line = 0; line < page_->lines_left; ++line) end = body.view().find('\n', end) + 1;
    write_text(handle_, {body.view().substr(0, end), body.encoding()}, "write()");
    return String::make(body.view().substr(end), body.encoding());
  }

  void start_page() {
    if (page_->lines_left >= 0 && page_->number > 0)
      write_text(handle_, text_of(machine().glob("\014").body->scalar)->text(), "write()");
    page_->lines_left = page_->length;
    ++page_->number;
    assign(accumulator(), "");
    if (const Ref<String> header = run_format(*Ref<Glob>(page_->top), "top format")) write_lines(*header);
  }

  const HandleArgument& handle_;
  Ref<Page> page_;
};

bool write_record(Values arguments) {
  HandleArgument handle = arguments.empty() ? HandleArgument(selected_output()) : to_lasting_handle(arguments[0]);
  handle.ensure_file();
  Page& page = page_of(*handle.io);
  const Ref<Glob> format = page.format ? page.format : handle.glob;
  if (!format) fail("Undefined format \"" + handle.name() + "\" called");
  PageWriter writer(handle, page);
  const Ref<String> body = run_format(*format, "format");
  return body && writer.write(body);
}

template <std::int64_t Page::* field>
Value get_count() {
  return selected_page().*field;
}
template <std::int64_t Page::* field>
void set_count(const Value& value) {
  const std::int64_t count = value.is_defined() ? to_int(value) : 0;
  selected_page().*field = field == &Page::length ? count : std::max<std::int64_t>(count, 0);
}

template <Ref<String> Page::* name, Ref<Glob> Page::* glob>
void set_format(const Value& value) {
  const Ref<String> text = text_of(value);
  selected_page().*name = text;
  selected_page().*glob = machine().glob(text->to_utf8(), current_site().package);
}

Value get_format_name() {
  const Ref<String>& name = selected_page().format_name;
  return name ? name : selected_output().name;
}

Value get_top_name() {
  const Ref<String>& name = selected_page().top_name;
  return name ? name : String::from_utf8(selected_output().name->to_utf8() + "_TOP");
}

}  // namespace

void install_write_builtin() {
  Package::builtins().define("write", [](Values arguments) { return write_record(arguments); });
  define_special("%", get_count<&Page::number>, set_count<&Page::number>);
  define_special("=", get_count<&Page::length>, set_count<&Page::length>);
  define_special("-", get_count<&Page::lines_left>, set_count<&Page::lines_left>);
  define_special("~", get_format_name, set_format<&Page::format_name, &Page::format>);
  define_special("^", get_top_name, set_format<&Page::top_name, &Page::top>);
}

}  // namespace skein
