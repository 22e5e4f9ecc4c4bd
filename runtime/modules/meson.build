runtime_sources += files(
  'registry.cpp',
)
