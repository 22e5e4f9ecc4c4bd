unit_sources += files(
  'interpreter.cpp',
  'main.cpp',
  'passes.cpp',
  'resolver.cpp',
  'values.cpp',
)
