# Each statement records its warning bits in perl's layout, and a module may assign them.
use v5.36;

sub bits { unpack 'H40', (caller 0)[9] }
my $saved;
say bits();
{
    no warnings 'uninitialized';
    BEGIN { $saved = ${^WARNING_BITS} }
    say bits();
}
{
    BEGIN { ${^WARNING_BITS} = $saved }
    my $undefined;
    say "quiet$undefined";
}
sub enabled { warnings::enabled('void') ? 'on' : 'off' }
package Other {
    say main::enabled();
    no warnings 'void';
    say main::enabled();
}
