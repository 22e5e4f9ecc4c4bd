# Text::Template fills in, and Storable thaws code, inside a compartment.
# needs: libtext-template-perl
use v5.36;
no warnings 'once';
use Safe;
use Storable qw(freeze thaw);
use Text::Template 'fill_in_string';

say fill_in_string('{ $count * 2 } { join "+", @items } { system "true" }',
    SAFE => Safe->new, PACKAGE => 'Filled', HASH => {count => 21, items => [qw(a b)]}, BROKEN => sub (%about) { $about{error} =~ s/ at .*//sr });

my $safe = Safe->new;
$safe->permit(':load', 'sort', 'pack', 'unpack', 'entereval');
local $Storable::Deparse = 1;
local $Storable::Eval    = sub ($text) { $safe->reval($text) // die $@ };
say thaw(freeze([sub { 'thawed ' . shift }]))->[0]->('code');
say $@ =~ s/ at .*//sr if !eval { thaw(freeze([sub { unlink 'name' }])) };
