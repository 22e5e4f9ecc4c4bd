# Version objects in their decimal and dotted forms.
# library: 5.36
use strict;
use warnings;

for my $text ( qw(1 1.5 1.002003 v1.2 1.2.3 .7 1_2 1.2. 1.2b -1), 1e-6, v5.10.1 ) {
    my $version = eval { version->new($text) };
    print defined $version ? join( q{ }, $version, $version->numify, $version->normal ) : $@ =~ s/ at .*//sr, "\n";
}
print version->declare('1.2'), q{ }, version->new('1.10') <=> '1.9', q{ }, version->new('v1.10') <=> 'v1.9', "\n";
printf "%s %vd %s\n", $^V, $^V, $^V ge v5.10.0;
eval { my $sum = $^V + 1; 1 } or print $@ =~ s/ at .*//sr, "\n";
