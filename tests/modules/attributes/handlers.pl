# Attributes go to the package's MODIFY_*_ATTRIBUTES, but for those that are built in.
# expected output: perl 5.36
use strict;
use warnings;
use attributes;

sub MODIFY_CODE_ATTRIBUTES {
    my ( $package, $code, @names ) = @_;
    print "code: @names\n";
    return grep { $_ eq 'Unknown' } @names;
}
sub MODIFY_SCALAR_ATTRIBUTES { print "scalar: $_[2]\n"; return }

sub routed : Path(/home) method { }
my $watched : Watched = 1;
print attributes::get( \&routed ), "\n";
eval 'sub other : Unknown { } 1' or print $@ =~ s/ at .*//sr, "\n";
