vm_sources += files(
  'features.cpp',
  'release.cpp',
  'warning_categories.cpp',
)
