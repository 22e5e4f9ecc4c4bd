# The text from an @INC hook is read a line at a time, and its handle becomes DATA.
use v5.36;
our $word = 'before';
my @lines = ( sub { 'BEGIN { $::word = "after" }' }, sub { "print '$word', qq{\\n};" }, sub { '__END__' }, sub { die } );
open my $first, '<', \q{} or die $!;    # Perl loads a module for this, which it cannot do inside the hook.
unshift @INC, sub ( $hook, $file ) {
    return sub { $_ = shift(@lines)->() . "\n"; return 1 } if $file eq 'Generated.pm';
    open my $in, '<', \"package Held;\n\nprint <<END;\n__DATA__\nEND\n__DATA__\nquiet data\n" or die $!;
    return $in, sub { s/quiet/loud/; return length };
};
require Generated;
{
    local $/ = q{};
    require Held;
}
print readline *Held::DATA;
say $.;
