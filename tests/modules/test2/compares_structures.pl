# Test2::V0 checks structures, exceptions, warnings and mocks.
# expected output: perl 5.36
use strict;
use warnings;
use Test2::V0 -no_srand => 1;

is { name => 'x', sizes => [ 1, 2 ] }, hash { field name => T(); field sizes => array { item 1; item 2; end }; end },
    'structure';
like dies { die "broken\n" }, qr/broken/, 'dies';
is warnings { warn "careful\n" }, ["careful\n"], 'warnings';
my $mock = mock Clock => ( add => [ now => sub {42} ] );
is Clock->now, 42, 'mock';
my $events = intercept { is [1], [ sub { $_ > 5 } ], 'fails' };
ok $events->[0]->causes_fail, 'a failure is reported';
done_testing;
