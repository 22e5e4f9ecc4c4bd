scheduler_sources += files(
  'asio_reactor.cpp',
  'descriptor_claim.cpp',
  'private_descriptors.cpp',
)
