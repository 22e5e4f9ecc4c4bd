// A layer whose work is done by Perl methods, which may answer for calls that other layers never see.
#pragma once

#include "runtime/io/handle.hpp"

namespace skein {

class ScriptedLayer : public Layer {
 public:
  // Both give nothing if there is no such method.
  virtual std::optional<Value> invoke(std::string_view method, std::initializer_list<Value> arguments) = 0;
  // As `open`, for SYSOPEN and FDOPEN.
  virtual std::optional<bool> open_by(std::string_view method, std::initializer_list<Value> arguments) = 0;
};

// What the uppermost layer that has the method gives.
inline std::optional<Value> ask_layers(const FileHandle& file, std::string_view method,
                                       std::initializer_list<Value> arguments = {}) {
  for (Ref<Layer> layer = file.top; layer; layer = Ref<Layer>(layer->below))
    if (auto* scripted = dynamic_cast<ScriptedLayer*>(layer.get()))
      if (std::optional<Value> answer = scripted->invoke(method, arguments)) return answer;
  return std::nullopt;
}

}  // namespace skein
