unit_sources += files(
  'main.cpp',
)
