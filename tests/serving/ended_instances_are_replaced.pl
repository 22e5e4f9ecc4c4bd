# However an instance ends, only its own request fails.
use v5.36;
use lib q{.};
use Serving qw(ask ask_at_once start_server stop_program);

my ( $port, $pid, $log ) = start_server qw(apps/selfish.psgi --max-memory=32M);
say "$_: ", join ', ', ask_at_once $port, '/global?beside', "/$_" for qw(exit quit exec kill alarm grow);
say 'status ', stop_program $pid;
print map {s/ at \S+ line \d+//r} readline $log;

( $port, $pid ) = start_server qw(apps/selfish.psgi --shared --max-memory=32M);
say 'shared: ', join ', ', map { ask $port, $_ } qw(/count /count /grow /count);
say 'status ', stop_program $pid;
