# expected output: from Skein's specified behaviour
# A lexical glob is in no stash, and goes (closing its handle) with its last reference.
use v5.36;

my $freed = 0;
sub Canary::DESTROY { $freed++ }
sub symbols ($stash = 'main::') {
    no strict 'refs';
    my $count = keys %$stash;
    $count += symbols("$stash$_") for grep { /::$/ && $_ ne 'main::' } keys %$stash;
    return $count;
}
sub use_one ($keep = 0) {
    my *tmp;
    *tmp = bless [], 'Canary';
    open *tmp, '<', $0 or die "open: $!";    # never closed by hand
    return $keep ? \*tmp : undef;
}

use_one();
symbols();
my $before = symbols();
use_one() for 1 .. 20_000;
say "freed: $freed";
say 'new symbols: ', symbols() - $before;

my $kept = use_one(1);
say "with a reference kept: $freed, handle ", defined fileno $kept ? 'open' : 'closed';
undef $kept;
say "after dropping it: $freed";

my $read_end;
{
    my *writer;
    pipe $read_end, *writer or die $!;
    print { *writer } "flushed and closed\n";
}
print for <$read_end>;
