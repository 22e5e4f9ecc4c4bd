# Guests of the chat server hear each other arrive, speak and leave.
use v5.36;
use IO::Socket::INET;

my $pid = open my $server, '-|', $^X, '../../examples/chat_server.pl' or die "start: $!";
END { local $? = 0; kill TERM => $pid and close $server if $pid }
my ($address) = readline($server) =~ /(127\.0\.0\.1:\d+)/ or die 'no address';
my %guests;

sub hear (@names) { print "$_ hears: ", readline($guests{$_}) // "the end\n" for @names; return }

sub arrive ($guest, $name = $guest) {
    $guests{$guest} = IO::Socket::INET->new($address) or die "connect: $@";
    hear($guest);
    print { $guests{$guest} } "$name\r\n";
    return hear($guest);
}

my $silent = IO::Socket::INET->new($address) or die "connect: $@";
arrive('ann');
arrive('bob');
hear('ann');
arrive('cy');
hear(qw(ann bob));
arrive(impostor => 'ann');
hear('impostor');
say { $guests{bob} } 'hello';
hear(qw(ann cy));
close $guests{ann};
hear(qw(bob cy));
