runtime_sources += files(
  'commands.cpp',
  'inspector.cpp',
  'private_socket.cpp',
)
