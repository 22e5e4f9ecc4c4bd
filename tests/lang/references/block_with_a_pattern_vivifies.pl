# A dereferenced block creates its last variable, even if it has a pattern, a `my` or several statements.
use v5.36;

my %by_letters;
push @{ $by_letters{ join '', sort split // } }, $_ for qw(pot top tab);
say "$_: @{ $by_letters{$_} }" for sort keys %by_letters;

my $counts;
${ my $unused = 1; $counts }{a}++;
say $counts->{a};

'outer' =~ /(\w+)/ or die;
push @{ $by_letters{ 'inner' =~ s/(n+)//r } }, "$1";
say $by_letters{ier}[0];
