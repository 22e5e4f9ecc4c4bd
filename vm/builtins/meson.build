vm_sources += files(
  'case_builtins.cpp',
  'string_edit.cpp',
  'substring_builtins.cpp',
  'text_builtins.cpp',
  'vec_builtins.cpp',
)
