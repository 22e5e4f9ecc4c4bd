# Without strict refs a string names a package variable, and a stash lists them.
use v5.36;

no strict 'refs';    ## no critic (ProhibitProlongedStrictureOverride) -- the subject of the whole file
for my $name (qw(red green)) {
    *{"Colour::$name"} = sub { "<$name>@_" };
    ${"Colour::$name"} = uc $name;
}
push @{'Colour::all'}, 1, 2;
say join ' ', &{'Colour::red'}('a'), 'Colour::green'->('b'), ${'Colour::red'}, @{'Colour::all'};
say join ' ', sort keys %{'Colour::'};
say join ' ', map { defined &{"Colour::$_"} ? 1 : 0 } qw(red all);
say exists $main::{'Colour::'} ? 'nested in main' : 'missing';
