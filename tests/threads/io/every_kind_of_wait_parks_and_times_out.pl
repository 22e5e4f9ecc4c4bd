# expected output: from Skein's specified behaviour
use v5.36;
use Skein;
use Fcntl ':flock';
use File::Temp;
use IO::Poll 'POLLIN';
use IO::Select;
use IO::Socket;

pipe my $silent, my $unused or die $!;
my ($near, $far) = IO::Socket->socketpair(AF_UNIX, SOCK_STREAM, 0);
my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 1)     or die $@;
my $datagram = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Proto  => 'udp') or die $@;
my $locked   = File::Temp->new;
flock $locked, LOCK_EX or die $!;
my $child = open my $command, '|-', 'cat' or die $!;

my %wait = (
    'IO::Poll'   => sub { my $poll = IO::Poll->new; $poll->mask($silent => POLLIN); $poll->poll },
    'IO::Select' => sub { IO::Select->new($silent)->can_read },
    accept       => sub { $listener->accept },
    datagram     => sub { recv $datagram, my $message, 100, 0 },
    eof          => sub { eof $silent },
    flock        => sub { open my $again, '<', $locked->filename or die $!; flock $again, LOCK_EX },
    getc         => sub { getc $silent },
    select       => sub { vec(my $bits, fileno $silent, 1) = 1; select $bits, undef, undef, undef },
    sysread      => sub { sysread $silent, my $bytes, 1 },
    unix         => sub { $near->getline },
    waitpid      => sub { waitpid $child, 0 },
);
for my $name (sort keys %wait) {
    my $thread = spawn { eval { with_timeout 0.05, $wait{$name} }; ref $@ || $@ };
    yield;
    say "$name: ", $thread->state, ', ', $thread->join;
}
