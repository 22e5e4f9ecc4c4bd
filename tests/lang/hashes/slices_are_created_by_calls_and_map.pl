use v5.36;

sub ignore { }
my %seen;
ignore( @seen{qw(a b)}, $seen{c} );
my @defined = grep {defined} @seen{qw(d e)}, $seen{f};
say join q{ }, sort keys %seen;
