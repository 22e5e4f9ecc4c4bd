# The text of a sub declares the package variables that an `our` outside it let it name. Perl's own leaves them out.
use strict;
use warnings;
use B::Deparse;

sub compile { eval "sub $_[0]" or die $@ }

package Home;
our ( $name, @list, %table ) = ('scalar');
@list  = ('item');
%table = ( key => 'value' );

package Elsewhere;
my $sub  = sub { join q{ }, $name, map( {"$_ $#list"} @list ), sub { $table{key} }->() };
my $copy = main::compile( B::Deparse->new->coderef2text($sub) );
print $copy->(), "\n";

# One with a signature keeps its `state` variables from call to call.
use v5.36;
my $counter = main::compile( B::Deparse->new->coderef2text( sub ( $step = 5 ) { state $total = 0; $total += $step } ) );
say for $counter->(1), $counter->(), eval { $counter->( 1, 2 ) } // "too many";
