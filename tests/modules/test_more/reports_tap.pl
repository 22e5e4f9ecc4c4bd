# Test::More prints TAP, with subtests and diagnostics.
# expected output: perl 5.36
use strict;
use warnings;
use Test::More;

Test::More->builder->failure_output( \*STDOUT );
is 1 + 1, 2, 'is';
like 'skein', qr/kei/, 'like';
is_deeply { list => [ 1, 2 ] }, { list => [ 1, 2 ] }, 'is_deeply';
isa_ok bless( [], 'Thing' ), 'Thing';
cmp_ok 2, '<', 10, 'cmp_ok';
subtest inner => sub { plan tests => 1; pass 'inside' };
note explain { key => [1] };
SKIP: { skip 'not today', 1 }
done_testing;
