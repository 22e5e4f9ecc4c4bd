# What Future::AsyncAwait refuses under perl: `await` inside map, grep, foreach over $_, and a `local`.
# needs: libfuture-asyncawait-perl
use v5.36;
use Future::AsyncAwait;

my @pending;
sub later ($value) { push @pending, [Future->new, $value]; return $pending[-1][0] }

our $level = 'outer';
async sub all_ways {
    local $level = 'inner';
    my @values = grep { await later $_ > 2 } map { await later 2 * $_ } @_;
    $_ += await later 1 for @values;
    return "@values $level";
}
my $result = all_ways(1, 2, 3);
say $level;
while (my $next = shift @pending) { $next->[0]->done($next->[1]) }
say $result->get;

my $chain = my $first = Future->new;
{
    no warnings 'recursion';
    $chain = (async sub ($inner) { 1 + await $inner })->($chain)->retain for 1 .. 50_000;
    local $SIG{__WARN__} = sub { };
    $first->done(0);
}
say $chain->get;
say eval 'sub { await $first }; 1' // $@ =~ s/ at .*//sr;
