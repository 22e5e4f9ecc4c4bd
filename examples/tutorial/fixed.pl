# The last script of docs/tutorial.md.
use v5.36;
use Skein;

my $seats = 2;
my $lock  = Skein::Mutex->new;
sub charge ($name) { sleep 1 }

sub book ($name) {
    $lock->with(sub { $seats > 0 && $seats-- }) or return;
    charge($name);
    say "$name has a seat";
}

thread_group { spawn \&book, $_ for qw(Ann Bo Cy) };
die "overbooked\n" if $seats < 0;
