// Naming, pushing and popping layers, and the PerlIO functions that look at them.
#include "runtime/io/builtins/layer_stack.hpp"

#include <algorithm>
#include <cctype>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/io.hpp"
#include "runtime/io/repeatable_layer.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// As in the details that PerlIO::get_layers gives.
constexpr int can_write_flag = 0x200, can_read_flag = 0x400, crlf_flag = 0x4000, utf8_flag = 0x8000;
constexpr int open_flag = 0x200000;

enum class Loading : std::uint8_t { Allowed, Forbidden };

bool is_builtin(std::string_view name) {
  for (const std::string_view builtin :
       {"raw", "bytes", "utf8", "crlf", "unix", "perlio", "stdio", "scalar", "pop", "encoding"})
    if (name == builtin) return true;
  return false;
}

const IoState::NamedLayer* defined_layer(std::string_view name) {
  for (const IoState::NamedLayer& layer : io_state().layers)
    if (layer.name == name) return &layer;
  return nullptr;
}

const IoState::NamedLayer* load_layer(std::string_view name) {
  if (const IoState::NamedLayer* layer = defined_layer(name)) return layer;
  const Value die_hook = std::exchange(thread_variables().die_hook, Value());
  attempt([&] { require_module("PerlIO::" + std::string(name)); });
  thread_variables().die_hook = die_hook;
  return defined_layer(name);
}

bool layer_exists(std::string_view name, Loading loading) {
  return is_builtin(name) || (loading == Loading::Allowed ? load_layer(name) : defined_layer(name));
}

bool is_word_character(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_'; }
bool is_separator(char byte) { return std::isspace(static_cast<unsigned char>(byte)) || byte == ':'; }

std::nullopt_t refuse(const std::string& warning, int error) {
  warn(Warning::Layer, warning);
  failed_with(error);
  return std::nullopt;
}

// Where the parenthesis that `text` starts with is closed.
std::size_t closing_parenthesis(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') ++at;
    else if (text[at] == '(') ++depth;
    else if (text[at] == ')' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// Takes out the layer that `link` points to, which must not be the bottom one.
void remove_layer(Ref<Layer>& link) {
  const Ref<Layer> layer = link;
  layer->finish();
  layer->unread();
  layer->below->input.prepend(layer->input.view());
  layer->input.clear();
  if (link == layer) link = layer->below;
}

void make_raw(FileHandle& file) {
  Ref<Layer> above;  // Owns `*link`, unless that is the handle's.
  for (Ref<Layer>* link = &file.top; *link;) {
    const Ref<Layer> layer = *link;
    if (layer->below && !layer->is_binary()) {
      remove_layer(*link);
    } else {
      layer->is_utf8 = false;
      above = layer;
      link = &above->below;
    }
  }
}

Ref<Layer> make_layer(const LayerName& wanted, const LayerRequest& request) {
  if (wanted.prepared) return wanted.prepared;
  if (wanted.name == "crlf") return make_crlf_layer(request);
  if (wanted.name == "unix") return make_unix_layer(request);
  if (wanted.name == "perlio" || wanted.name == "stdio") return make_perlio_layer(request);
  if (wanted.name == "encoding" && wanted.argument)
    if (Ref<Layer> layer = make_utf8_layer(*wanted.argument)) return layer;
  if (const IoState::NamedLayer* layer = load_layer(wanted.name)) return layer->factory(request);
  refuse("Unknown PerlIO layer \"" + wanted.name + "\"", ENOENT);
  return nullptr;
}

std::size_t repeats_of(const Layer& layer) {
  const auto* repeatable = dynamic_cast<const RepeatableLayer*>(&layer);
  return repeatable ? repeatable->repeats : 0;
}

// Asked before another :unix or :perlio is made, since that takes over what the one below has read.
RepeatableLayer* same_buffering(Layer& top, const LayerName& wanted) {
  const bool is_same = wanted.name == top.name() && !top.argument() && !top.is_utf8;
  return is_same ? dynamic_cast<RepeatableLayer*>(&top) : nullptr;
}

// Each layer calls the one below it, so there is a limit. Text that so many rounds of one encoding have not garbled
// is not changed by another round.
void stack_layer(FileHandle& file, const Ref<Layer>& layer) {
  constexpr int most_layers = 100;
  int count = 0;
  for (const Layer* lower = file.top.get(); lower; lower = lower->below.get()) ++count;
  auto* top = dynamic_cast<RepeatableLayer*>(file.top.get());
  if (top && (top->is_idempotent() || count >= most_layers) && layer->name() == file.top->name() && layer->argument() &&
      layer->argument() == file.top->argument() && layer->is_utf8 == file.top->is_utf8)
    ++top->repeats;
  else if (count < most_layers) layer->below = std::exchange(file.top, layer);
  else fail("Too many layers on one handle: the limit is " + std::to_string(most_layers));
}

bool push_layer(FileHandle& file, const LayerName& wanted) {
  if (!file.is_open()) return failed_with(EBADF);
  if (wanted.name == "utf8" || wanted.name == "bytes") {
    file.top->is_utf8 = wanted.name == "utf8";
  } else if (wanted.name == "raw") {
    make_raw(file);
  } else if (wanted.name == "pop") {
    if (repeats_of(*file.top)) --dynamic_cast<RepeatableLayer&>(*file.top).repeats;
    else if (file.top->below) remove_layer(file.top);
    else file.close(Closing::Implicit);
  } else if (wanted.name == "scalar") {
    return file.top->name() == "scalar" || failed_with(EINVAL);
  } else if (auto* same = same_buffering(*file.top, wanted)) {
    ++same->repeats;
  } else if (wanted.name != "crlf" || file.top->name() != "crlf") {
    const LayerRequest request{file.top, wanted.argument, stdio_mode(file.access)};
    const Ref<Layer> layer = make_layer(wanted, request);
    if (!layer) return false;
    if (!file.is_open()) return failed_with(EBADF);
    stack_layer(file, layer);
  }
  return true;
}

bool push_layers(FileHandle& file, const LayerNames& names) {
  const Ref<FileHandle> kept(file);
  return std::all_of(names.begin(), names.end(), [&](const LayerName& name) { return push_layer(file, name); });
}

void describe(Layer& layer, const FileHandle& file, bool in_detail, List& out) {
  const std::optional<std::string> argument = layer.argument();
  if (!in_detail) {
    out.push(argument ? std::string(layer.name()) + "(" + *argument + ")" : std::string(layer.name()));
    if (layer.is_utf8) out.push("utf8");
    return;
  }
  out.push(layer.name());
  out.push(argument ? Value(*argument) : Value());
  out.push(open_flag | (file.can_read() ? can_read_flag : 0) | (file.can_write() ? can_write_flag : 0) |
           (layer.is_utf8 ? utf8_flag : 0) | (layer.name() == "crlf" ? crlf_flag : 0));
}

void describe_stack(Layer& top, const FileHandle& file, bool in_detail, List& out) {
  if (top.below) describe_stack(*top.below, file, in_detail, out);
  for (std::size_t count = 0; count <= repeats_of(top); ++count) describe(top, file, in_detail, out);
}

List get_layers(Values arguments) {
  if (arguments.size() % 2 == 0) fail("Usage: PerlIO::get_layers(filehandle[,args])");
  bool of_output = false, in_detail = false;
  for (std::size_t index = 1; index < arguments.size(); index += 2) {
    const std::string key = to_utf8(arguments[index]);
    const bool is_set = truth(arguments[index + 1]);
    if (key == "input") of_output = !is_set;
    else if (key == "output") of_output = is_set;
    else if (key == "details") in_detail = is_set;
    else fail("get_layers: unknown argument '" + key + "'");
  }
  std::optional<HandleArgument> handle = handle_if_any(arguments[0]);
  if (!handle && arguments[0].is_defined() && !arguments[0].is_reference()) handle = to_handle(arguments[0]);
  List layers;
  const FileHandle* file = handle ? handle->open_file() : nullptr;
  if (file && (!of_output || file->can_write())) describe_stack(*file->top, *file, in_detail, layers);
  return layers;
}

Value find_layer(Values arguments) {
  if (arguments.size() < 2) fail("Usage class->find(name[,load])");
  const std::string name = to_utf8(arguments[1]);
  const bool may_load = arguments.size() > 2 && truth(arguments[2]);
  if (!layer_exists(name, may_load ? Loading::Allowed : Loading::Forbidden)) return {};
  const Ref<Scalar> layer = Scalar::make(name);
  bless(*layer, machine().stash("PerlIO::Layer"));
  return Value::reference(*layer);
}

}  // namespace

void define_layer(std::string_view name, LayerFactory factory, LayerTiming timing) {
  auto& layers = io_state().layers;
  layers.insert(layers.begin(), {std::string(name), factory, timing});
}

std::optional<LayerNames> parse_layers(std::string_view text) {
  LayerNames names;
  for (;;) {
    while (!text.empty() && is_separator(text[0])) text.remove_prefix(1);
    if (text.empty()) return names;
    if (!is_word_character(text[0]) || std::isdigit(static_cast<unsigned char>(text[0]))) {
      const char quote = text[0] == '\'' ? '"' : '\'';
      return refuse("Invalid separator character " + std::string{quote, text[0], quote} +
                        " in PerlIO layer specification " + std::string(text),
                    EINVAL);
    }
    std::size_t end = 0;
    while (end < text.size() && is_word_character(text[end])) ++end;
    LayerName layer{std::string(text.substr(0, end)), std::nullopt};
    if (end < text.size() && text[end] == '(') {
      const std::size_t size = closing_parenthesis(text.substr(end));
      if (size == std::string_view::npos)
        return refuse("Argument list not closed for PerlIO layer \"" + std::string(text) + "\"", EINVAL);
      layer.argument = text.substr(end + 1, size - 1);
      end += size + 1;
    }
    if (!layer_exists(layer.name, Loading::Allowed))
      return refuse("Unknown PerlIO layer \"" + layer.name + "\"", ENOENT);
    names.push_back(std::move(layer));
    text.remove_prefix(end);
  }
}

std::string default_layers(FileAccess access) {
  const bool is_input = access == FileAccess::Read || access == FileAccess::ReadWrite;
  const Value layers = current_site().pragmas.entry(is_input ? "open<" : "open>");
  return layers.is_defined() ? to_utf8(layers) : "";
}

bool prepare_layers(LayerNames& names, FileAccess access) {
  for (LayerName& name : names) {
    const IoState::NamedLayer* layer = defined_layer(name.name);
    if (!layer || layer->timing != LayerTiming::BeforeOpen) continue;
    name.prepared = layer->factory({nullptr, name.argument, stdio_mode(access)});
    if (!name.prepared) return false;
  }
  return true;
}

bool push_opening_layers(FileHandle& file, const LayerNames& names) {
  const auto last_unix = std::find_if(names.rbegin(), names.rend(), [](auto& layer) { return layer.name == "unix"; });
  if (last_unix == names.rend() || !file.top->descriptor()) return push_layers(file, names);
  while (file.top->below) remove_layer(file.top);
  return push_layers(file, LayerNames(last_unix.base(), names.end()));
}

bool apply_layers(FileHandle& file, std::string_view layers) {
  const Ref<FileHandle> kept(file);
  const std::optional<LayerNames> names = parse_layers(layers);
  return names && push_layers(file, *names);
}

Ref<Layer> duplicate_layers(Layer& original, Ref<Descriptor> descriptor) {
  Ref<Layer> copy;
  if (original.below) {
    const Ref<Layer> below = duplicate_layers(*original.below, std::move(descriptor));
    if (!below) return nullptr;
    copy = original.duplicate(below);
    if (copy) copy->below = below;
    else below->close();
  } else {
    copy = descriptor ? make_descriptor_layers(std::move(descriptor))->below : original.duplicate(nullptr);
  }
  if (copy) copy->is_utf8 = original.is_utf8;
  if (auto* repeatable = dynamic_cast<RepeatableLayer*>(copy.get())) repeatable->repeats = repeats_of(original);
  return copy;
}

void install_layer_functions() {
  Package("PerlIO").define("get_layers", "*;@", [](Values arguments) { return get_layers(arguments); });
  Package layer("PerlIO::Layer");
  layer.define("find", [](Values arguments) { return find_layer(arguments); });
  layer.define("NoWarnings", [](Values /*ignored*/) {});
}

}  // namespace skein
