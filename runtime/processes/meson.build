runtime_sources += files(
  'child_table.cpp',
  'children.cpp',
  'command.cpp',
  'credentials.cpp',
  'process_control.cpp',
  'raw_system_call.cpp',
  'system_v.cpp',
)
