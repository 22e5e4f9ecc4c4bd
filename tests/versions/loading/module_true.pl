# Under `use v5.38` a file need not end in a true value.
use v5.38;
my %files = ( 'New.pm' => 'use v5.38; 0', 'Early.pm' => 'use v5.38; return; 1', 'Subs.pm' => 'use v5.38; sub f { }', 'Old.pm' => '0' );
unshift @INC, sub ( $, $name ) { \$files{$name} };
say "$_: ", eval { require } // $@ =~ s/ at .*//sr for sort keys %files;
say 'do: ', do 'New.pm';
