# The methods that every class has.
# expected output: perl 5.36
use strict;
use warnings;

package Animal { our $VERSION = '1.50'; sub speak {'...'} }
package Dog    { our @ISA = ('Animal') }

my $dog = bless [], 'Dog';
print join( q{,}, map { $_ ? 1 : 0 } $dog->isa('Animal'), $dog->isa('ARRAY'), Dog->DOES('Animal'), Animal->isa('Dog') ),
    "\n";
print $dog->can('speak')->(), Dog->can('fly') // ' no flying', "\n";
print Animal->VERSION(1), "\n";
for my $check ( sub { Animal->VERSION(2) }, sub { Animal->VERSION(v1.600) }, sub { Dog->VERSION(1) } ) {
    eval { $check->(); 1 } or print $@ =~ s/ at .*//sr, "\n";
}
