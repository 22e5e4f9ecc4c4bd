# sort, reverse, x, slices and logical operators hand on the variables themselves, and create none.
use strict;
use warnings;
use feature 'say';
sub edit { defined and $_ .= '!' for @_; return }
sub read_only { return scalar @_ }

my @list = qw(c a b);
my %hash = ( key => 'k', zero => 0 );
edit( sort @list );
edit( reverse @list[ 0, 1 ] );
edit( ( $list[2] ) x 2 );
edit( (@list)[0] );
say "@list";
edit( $hash{none} || $hash{key} );
edit( $hash{zero} // $hash{other} );
main->can('edit')->( reverse $hash{absent}, $hash{key} );
say join ' ', map {"$_=$hash{$_}"} sort keys %hash;

for my $item ( sort @list ) { edit($item) }
s/!+/?/ for splice @{ sub { \@_ }->(@list) }, 0, 2;
say "@list";

# A sub that only read its arguments when the call was compiled may be replaced.
sub call_it { return read_only( grep {defined} @list ) }
call_it();
{
    no warnings 'redefine';
    local *read_only = \&edit;
    call_it();
}
say "@list";

my $bits = 'a';
sub set_first { $_[0] = 98; return }
set_first( vec $bits, 0, 8 );
say $bits;

my @stack = ( 1 .. 4 );
for my $item ( reverse @stack ) { $item *= 10; last if $item == 30 }
say "@stack";
