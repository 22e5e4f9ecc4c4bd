# The second script of docs/tutorial.md. It has a race.
use v5.36;
use Skein;

my $seats = 2;
sub charge ($name) { sleep 1 }

sub book ($name) {
    return if $seats == 0;
    $seats--;
    charge($name);
    say "$name has a seat";
}

thread_group { spawn \&book, $_ for qw(Ann Bo Cy) };
die "overbooked\n" if $seats < 0;
