# Incrementing an alphanumeric string carries within each character's range.
use v5.36;

for my $start (qw(a z Az zZ9 a9 Zz 09)) {
    my $next = $start;
    $next++;
    say "$start $next";
}
my $undefined;
say $undefined++, " $undefined";
