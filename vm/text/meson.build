vm_sources += files(
  'edited_string.cpp',
  'long_text.cpp',
  'string.cpp',
)
