# expected output: from Skein's specified behaviour
# Each piece of input wakes a few of the threads that wait for it, not all of them.
use v5.36;
use Skein;
use File::Temp 'tempdir';
use Socket;

# The processor time for each of so many threads, which are given their input one by one.
sub cost ($count, $take, $give) {
    my $taken = channel('Inf');
    spawn { $take->(); $taken->send(1) } for 1 .. $count;
    yield;
    my $start = Time::HiRes::clock_gettime(Time::HiRes::CLOCK_PROCESS_CPUTIME_ID());
    for (1 .. $count) { $give->(); $taken->recv }
    return (Time::HiRes::clock_gettime(Time::HiRes::CLOCK_PROCESS_CPUTIME_ID()) - $start) / $count;
}
require Time::HiRes;
pipe my $in, my $out or die $!;
socket my $listener, AF_UNIX, SOCK_STREAM, 0 or die $!;
bind $listener, pack_sockaddr_un(tempdir(CLEANUP => 1) . '/socket') or die $!;
listen $listener, 1 or die $!;
my %way = (
    sysread  => [sub { sysread $in, my $byte, 1 }, sub { syswrite $out, 'x' }],
    read     => [sub { read $in, my $bytes, 2 },   sub { syswrite $out, 'xy' }],
    readline => [sub { scalar readline $in },      sub { syswrite $out, "x\n" }],
    accept   => [
        sub { accept my $served, $listener or die $! },
        sub { socket my $client, AF_UNIX, SOCK_STREAM, 0 or die $!; connect $client, getsockname $listener or die $! }
    ],
);
for my $name (sort keys %way) {
    my ($few, $many) = map { cost($_, @{ $way{$name} }) } 100, 2000;
    say "$name: ", $many < 5 * $few ? 'linear' : "$few, then $many";
}
