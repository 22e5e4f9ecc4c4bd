# Naming each undefined item of a long list takes no search of the list.
use v5.36;

my ($count, $last);
local $SIG{__WARN__} = sub ($message) { $count++; $last = $message =~ s/ at .*//sr };
my @array = (undef) x 1_000_000;
my %hash  = map { $_ => undef } 1 .. 500_000;
for my $work (sub { join q{}, @array }, sub { pack '(A)*', @array }, sub { join q{}, values %hash }) {
    $count = 0;
    my $text = $work->();
    say "$count: $last";
}
