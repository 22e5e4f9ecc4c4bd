vm_sources += files(
  'code_runner.cpp',
  'compile_pattern.cpp',
  'kept_subjects.cpp',
  'match.cpp',
  'match_variables.cpp',
  'named_capture_tie.cpp',
  'position.cpp',
  'regex_builtins.cpp',
  'smartmatch.cpp',
  'split.cpp',
  'substitute.cpp',
  'transliterate.cpp',
)
