vm_sources += files(
  'edited_string.cpp',
  'string.cpp',
)
