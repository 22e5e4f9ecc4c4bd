# What each `use VERSION` turns on and off.
use strict;
use warnings;
use feature 'say';
sub Old::Style::name {'apostrophe'}
for my $version (qw(5.36 5.38 5.40 5.42 5.44)) {
    local $SIG{__WARN__} = sub { };
    my @works = map { eval "use v$version; $_; 1" ? 1 : 0 } 'close OTHER', 'try { } catch ($e) { }', 'true', '1 ~~ 1', q{Old'Style'name()};
    say "$version @works";
}
say eval $_ // $@ =~ s/ at .*//sr for 'use v5.40; use v5.36', 'use v5.36; use v5.40';
say eval q{use v5.42; use feature qw(smartmatch apostrophe_as_package_separator); no warnings; 1 ~~ [1] && Old'Style'name()};
say eval q{no feature 'smartmatch'; 1 ~~ 1} // 'no smartmatch';
