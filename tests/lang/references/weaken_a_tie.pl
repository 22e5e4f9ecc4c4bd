use v5.36;
use Scalar::Util 'weaken';

sub TIEHASH { bless [], shift }
sub DESTROY { say 'destroyed' }
my $object = tie my %table, __PACKAGE__;
weaken( tied %table );
undef $object;
say defined tied %table ? 'still tied' : 'gone';
