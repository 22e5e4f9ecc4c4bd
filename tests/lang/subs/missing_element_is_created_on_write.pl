# Passing a missing element creates it only if the callee writes to it.
use v5.36;

sub reads { defined $_[0] }
sub copies { my ($value) = @_; $value = 1 }
sub writes { $_[0] = 'written' }
sub forwards { writes(@_) }
my (%hash, @array);
reads($hash{read});
copies($hash{copied});
writes($hash{direct});
forwards($hash{forwarded});
say join ' ', sort keys %hash;
reads($array[5]);
say scalar @array;
writes($array[2]);
say scalar @array;
