# %{^HOOK} hears of each `require`, before and after, and may change the file's name.
use v5.38;
my %files = ( 'Outer.pm' => 'require Inner; 1', 'Inner.pm' => 'print "loading\n"; 1', 'Bad.pm' => 'die "bad\n"' );
unshift @INC, sub ( $, $name ) { $files{$name} ? \$files{$name} : () };
{
    local ${^HOOK}{require__before} = sub { say "before $_[0]"; $_[0] =~ s/Alias/Outer/; sub { say "then $_[0]" } };
    local ${^HOOK}{require__after}  = sub { say "after $_[0]" };
    require Alias;
    eval { require Bad };
    eval { require Missing };
}
require Inner;
say eval { ${^HOOK}{$_} = 1 } // $@ =~ s/ at .*//sr for qw(require__before other);
