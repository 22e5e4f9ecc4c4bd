# Requests that overlap each have their own globals, directory, umask, standard handles, process id and signals.
use v5.36;
use lib q{.};
use List::Util qw(uniq);
use Serving    qw(ask ask_at_once start_server stop_program);

my ( $port, $pid ) = start_server 'apps/selfish.psgi';
say ask $port, '/flags';
say 'instances: ', scalar uniq ask_at_once $port, ('/identity?1') x 3;
say join ', ', ask_at_once $port, map {"/global?$_"} qw(ann bob cy);
say join ', ', ask_at_once $port, map {"/directory?$_"} qw(dev etc usr);
say join ', ', ask_at_once $port, map {"/umask?$_"} qw(77 22 2);
say join ', ', ask_at_once $port, map {"/capture?$_"} qw(ann bob cy);
say join ', ', ask_at_once $port, map {"/signal?$_"} qw(sender bystander);
say 'process ids: ', scalar uniq ask_at_once $port, ('/pid') x 3;
say join ', ', ask_at_once $port, '/global?unharmed', '/closer';
say 'status ', stop_program $pid;

( $port, $pid ) = start_server qw(apps/selfish.psgi --shared);
say ask $port, '/flags';
say 'shared instances: ', scalar uniq ask_at_once $port, ('/identity?0.1') x 3;
say 'status ', stop_program $pid;
