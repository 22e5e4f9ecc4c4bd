vm_sources += files(
  'heap.cpp',
  'shared_library.cpp',
  'unicode.cpp',
  'utf8.cpp',
)
