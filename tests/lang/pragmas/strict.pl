# strict refuses undeclared variables, barewords and symbolic references.
use v5.36;

sub first_line ($code) { eval $code; say $@ =~ s/ at \(eval.*//sr || 'allowed' }
first_line('my $x = $undeclared');
first_line('my $x = $list[0]');
first_line('my $x = Bareword');
first_line('my $name = "x"; my @copy = @$name');
first_line('my $name = "x"; $name->()');
first_line('no strict; my $x = Bareword . $undeclared . ${"x"} if 0');
first_line('my %h = (word => -word); $a = $b = $main::x');
