# A tied element is fetched once until it is assigned to, and localizing a missing one stores nothing.
use v5.36;

sub TIEHASH ($class)                { return bless {}, $class }
sub FETCH   ( $self, $key )         { say "fetch $key";  return $self->{$key} }
sub STORE   ( $self, $key, $value ) { say "store $key";  return $self->{$key} = $value }
sub EXISTS  ( $self, $key )         { say "exists $key"; return exists $self->{$key} }
sub DELETE  ( $self, $key )         { say "delete $key"; return delete $self->{$key} }

tie my %hash, 'main';
my $old     = $hash{count}++;
my $element = \$hash{count};
say $$element + $$element;
$$element = 5;
say $$element;
{ local $hash{missing} }
