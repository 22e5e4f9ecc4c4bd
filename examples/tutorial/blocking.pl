# The first script of docs/tutorial.md.
use v5.36;

my $seats = 2;
sub charge ($name) { sleep 1 }

sub book ($name) {
    return if $seats == 0;
    $seats--;
    charge($name);
    say "$name has a seat";
}

book($_) for qw(Ann Bo Cy);
die "overbooked\n" if $seats < 0;
