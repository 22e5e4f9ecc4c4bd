vm_sources += files(
  'case_builtins.cpp',
  'character_locale.cpp',
  'collation.cpp',
  'formline.cpp',
  'list_builtins.cpp',
  'numeric_builtins.cpp',
  'substring_builtins.cpp',
  'text_builtins.cpp',
  'tie_builtins.cpp',
  'tied_variables.cpp',
  'vec_builtins.cpp',
)
