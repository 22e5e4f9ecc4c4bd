# `undef` of a package's entry empties the glob.
use v5.36;

@Scratch::name = ( $Scratch::name = 'value' );
my $package = $::{'Scratch::'};
say ref \$package->{name};
undef $package->{name};
say $Scratch::name // 'undef', ' ', scalar @Scratch::name;
