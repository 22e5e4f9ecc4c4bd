runtime_sources += files(
  'runtime.cpp',
)
