# expected output: from a run under perl
# Packing, unpacking and looking up numeric addresses.
use v5.36;
use Socket qw(:DEFAULT :addrinfo inet_ntop inet_pton);

my ($port, $host) = unpack_sockaddr_in pack_sockaddr_in 8080, inet_aton '127.0.0.1';
say $port, ' ', inet_ntoa $host;
say inet_ntop AF_INET6, scalar unpack_sockaddr_in6 pack_sockaddr_in6 1, inet_pton AF_INET6, '0::0:1';
say unpack_sockaddr_un pack_sockaddr_un 'some/path';

my ($error, $found) = getaddrinfo '127.0.0.1', 80, {flags => AI_NUMERICHOST, socktype => SOCK_STREAM};
say 0 + $error, ' ', sockaddr_family($found->{addr}) == AF_INET ? 'IPv4' : 'other';
say join ':', getnameinfo $found->{addr}, NI_NUMERICHOST | NI_NUMERICSERV;
eval { inet_ntoa 'abc' };
print $@ =~ s/ at .*//r;
