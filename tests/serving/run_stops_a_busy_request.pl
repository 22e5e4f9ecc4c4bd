# TERM ends a server's `run` after the shutdown timeout, though a request in the same runtime loops, even in a library.
use v5.36;
use lib q{.};
use Serving qw(connect_to get start_program stop_program);

for my $loop ( '1 while 1', 'require Text::Wrap; Text::Wrap::wrap(q{}, q{}, "word " x 100) while 1' ) {
    my ( $pid, $log ) = start_program $^X, '-MSkein::Server', '-e', <<~"END";
        Skein::Server->new(listen => 0, shutdown_timeout => 0.1)
            ->run(sub { warn "looping\\n"; $loop }, \\&Skein::Server::announce);
        END
    my ($port) = readline($log) =~ /:(\d+)/;
    my $client = connect_to $port, get('/');
    readline $log;
    say 'status ', stop_program $pid;
    print readline $log;
}
