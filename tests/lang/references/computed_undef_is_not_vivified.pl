# Only a variable can be given a new array or hash; an undefined result cannot.
use v5.36;

sub nothing { return }
my ($variable, @empty);
eval { my $field = nothing()->{key};     1 } or print $@;
eval { push @{ shift @empty }, 1;        1 } or print $@;
eval { my $field = $variable->{key};     1 } or print $@;
say ref $variable;
