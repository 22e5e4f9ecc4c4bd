unit_sources += files(
  'embedding.cpp',
  'interpreter.cpp',
  'main.cpp',
  'passes.cpp',
  'resolver.cpp',
  'tenants.cpp',
  'values.cpp',
)
