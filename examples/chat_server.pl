# A chat room on this machine. Each line that a guest sends goes to all the others.
# Usage: chat_server.pl [PORT], and then `nc 127.0.0.1 PORT` for each guest.
use v5.36;
use Skein;
use IO::Socket::INET;

my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', LocalPort => shift // 0, Listen => 128, ReuseAddr => 1)
    or die "Can't listen: $@\n";
STDOUT->autoflush;
say 'Listening on 127.0.0.1:', $listener->sockport;

$SIG{PIPE} = 'IGNORE';
my %outboxes;    # A channel for each guest, by name.

# A guest who is too slow to read misses lines, and holds nobody up.
sub tell_others ($name, $text) {
    $outboxes{$_}->try_send($text) for grep { $_ ne $name } keys %outboxes;
    return;
}

sub read_line ($socket) {
    my $line = readline($socket) // return;
    return $line =~ s/\s+\z//r;
}

sub serve ($socket) {
    say {$socket} 'Your name?';
    my $name = read_line($socket) // return;
    return say {$socket} 'That name is taken.' if $outboxes{$name};

    my $outbox = $outboxes{$name} = channel(100);
    my $writer = spawn { while (my ($text) = $outbox->recv) { say {$socket} $text } };
    $outbox->send("Welcome, $name.");
    tell_others($name, "$name has joined.");
    while (my ($line) = read_line($socket)) { tell_others($name, "$name: $line") }

    delete $outboxes{$name};
    tell_others($name, "$name has left.");
    return $writer->cancel;
}

while (my $socket = $listener->accept) {
    spawn { serve($socket) };
}
