vm_sources += files(
  'heap.cpp',
  'heap_sweep.cpp',
  'shared_library.cpp',
  'unicode.cpp',
  'utf8.cpp',
)
