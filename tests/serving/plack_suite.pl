# Plack's own tests of a server.
use v5.36;
use Plack::Test::Suite;
use Test::More;

my $builder = Test::More->builder;
$builder->output( \my $report );
Plack::Test::Suite->run_server_tests( 'Skein', undef, undef, server_ready => sub { } );
done_testing;
say scalar( grep {$_} $builder->summary ) > 100 && $builder->is_passing ? 'all pass' : $report;
