vm_sources += files(
  'float_format.cpp',
  'pack.cpp',
  'pack_template.cpp',
  'shared_library.cpp',
  'sprintf.cpp',
  'unicode.cpp',
  'unpack.cpp',
)
