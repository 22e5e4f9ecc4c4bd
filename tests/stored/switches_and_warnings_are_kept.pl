# A stored program keeps the switches of its command and of its #! line, and gives its compile-time warnings again.
use v5.36;
use lib q{.};
use Stored;

spew('input', "a:b\nc:d\n");
store("#!/usr/bin/perl -l\nprint uc \$F[1]", '-F:', '-Mstrict');
show('what it holds', '--dump=stored', 'p.skc');
show('as ops', 'p.skc', 'input');
show('from its source', '--no-optimize', 'p.skc', 'input');

show('storing -E', '--compile=p.skc', '-E', 'say __FILE__');
show('running it', 'p.skc');

store(q{use warnings; BEGIN { $SIG{__WARN__} = sub { print "caught: @_" } } my $x; my $x; /\q/ if $x; $main::once = 1});
show('warnings', 'p.skc');

store("print <DATA>\n__DATA__\nstored\n");
spew('p.pl', "print <DATA>\n__DATA__\nedited\n");
show('DATA after an edit', 'p.skc');
