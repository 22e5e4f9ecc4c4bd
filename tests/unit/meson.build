unit_sources += files(
  'interpreter.cpp',
  'main.cpp',
  'passes.cpp',
  'values.cpp',
)
