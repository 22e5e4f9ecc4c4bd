# expected output: from Skein's specified behaviour
# Every way of asking and of waiting is watched, and sharing that cannot mix replies up is left alone.
use v5.36;
use Skein;
use IO::Poll;
use IO::Select;
use Socket;
use Time::HiRes 'sleep';

sub connection () {
    socketpair my $near, my $far, AF_UNIX, SOCK_STREAM, 0 or die $!;
    $_->autoflush for $near, $far;
    spawn { local $SIG{PIPE} = 'IGNORE'; while (my $key = <$far>) { sleep 0.005; print {$far} $key } close $far }->daemon(1);
    return $near;
}
sub take ($socket) { sysread $socket, my $reply, 2; return $reply }
my %ask = (
    print    => sub ($socket, $key) { print {$socket} $key },
    syswrite => sub ($socket, $key) { syswrite $socket, $key },
    send     => sub ($socket, $key) { send $socket, $key, 0 },
);
my %await = (
    readline => sub ($socket) { scalar readline $socket },
    read     => sub ($socket) { read $socket, my $reply, 2; $reply },
    sysread  => \&take,
    recv     => sub ($socket) { recv $socket, my $reply, 2, 0; $reply },
    select   => sub ($socket) { IO::Select->new($socket)->can_read(5); take($socket) },
    poll     => sub ($socket) { my $poll = IO::Poll->new; $poll->mask($socket => POLLIN); $poll->poll(5); take($socket) },
    copy     => sub ($socket) { open my $copy, '<&', $socket or die $!; take($copy) },
);

sub exchange ($socket, $ask, $await, $around = sub ($code) { $code->() }) {
    my @threads = map {
        spawn { my $key = shift; eval { $around->(sub { $ask->($socket, $key); $await->($socket) }) } // $@ } "$_\n";
    } qw(a b);
    return join q{,}, map { my $reply = $_->join; $reply =~ /two threads.* line \d+ and at .* line \d+/ ? 'told' : $reply =~ s/\n//r } @threads;
}
for my $await (sort keys %await) {
    say "$await: ", join q{ }, map { exchange(connection(), $ask{$_}, $await{$await}) } sort keys %ask;
}

my $mutex = Skein::Mutex->new;
say 'under a lock: ', join q{ }, map { exchange(connection(), $ask{print}, $await{$_}, sub ($code) { $mutex->with($code) }) } qw(readline select);

my $socket = connection();
Skein::share($socket);
say 'shared: ', join q{,}, sort split /,/, exchange($socket, $ask{print}, $await{readline});

$socket = connection();
my $reader = spawn { print {$socket} "r\n"; join q{}, map { readline($socket) =~ s/\n//r } 0 .. 3 };
spawn { print {$socket} "$_[0]\n"; recv $socket, my $probe, 1, MSG_PEEK | MSG_DONTWAIT } $_ for 1 .. 3;
say 'one reader: ', $reader->join;

$socket = connection();
my $timed_out = spawn { print {$socket} 'x'; eval { with_timeout 0.01, sub { readline $socket } }; sleep 0.1 };
sleep 0.05;
print {$socket} "y\n";
print 'after a timeout: ', scalar readline $socket;

# The first thread's reply has come, but it has not yet run to take it.
socketpair $socket, my $far, AF_UNIX, SOCK_STREAM, 0 or die $!;
my $first = spawn { syswrite $socket, "a\n"; take($socket) };
yield;
syswrite $far,    "a\n";
syswrite $socket, "b\n";
say 'reply at hand: ', eval { take($socket) } // ($@ =~ /two threads/ ? 'told' : $@), ', [', $first->join, ']';
say 'afterwards: ', syswrite($socket, 'c') // ($!{EPIPE} ? 'EPIPE' : "$!");

# A client that first clears the socket into its own buffer, as Redis.pm does, would find that reply there.
socketpair $socket, $far, AF_UNIX, SOCK_STREAM, 0 or die $!;
$first = spawn { syswrite $socket, "a\n"; take($socket) };
yield;
syswrite $far, "a\n";
recv $socket, my $buffer, 100, MSG_DONTWAIT;
say 'reply taken early: ', eval { syswrite $socket, "b\n" } // ($@ =~ /two threads/ ? 'told' : $@), ', [', $first->join, ']';
