runtime_sources += files(
  'address.cpp',
  'client.cpp',
  'connection.cpp',
  'module.cpp',
  'parser.cpp',
  'pool.cpp',
  'request.cpp',
  'responder.cpp',
  'response.cpp',
  'response_head.cpp',
  'server.cpp',
)
