# skein --serve says in one line why it cannot start.
use v5.36;
use lib q{.};
use IO::Socket::INET;
use Serving qw(start_program stop_program);

my $taken = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 1 ) or die $@;
my $port  = $taken->sockport;
for my $arguments (
    '--serve',
    '--serve missing.psgi',
    '--serve Serving.pm --workers=2',
    '--serve apps/worker.psgi --workers=0',
    '--serve apps/worker.psgi --max-body-size=lots',
    "--serve apps/worker.psgi --listen=$port",
    '--listen=5000 apps/worker.psgi',
    )
{
    my ( $pid, $log ) = start_program $^X, split q{ }, $arguments;
    print map {s/\b$port\b/PORT/r} readline $log;
    say stop_program( $pid, 0 ) ? '  fails' : '  succeeds';
}
