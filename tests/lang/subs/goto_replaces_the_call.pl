# `goto &sub` hands over `@_` and the context, and leaves no frame behind.
use v5.36;

our $level = 'outer';
sub target { $_[1] = 'written'; join ' ', $_[0], $level, wantarray ? 'list' : 'scalar', (caller 1)[3] }
sub forward { local $level = 'inner'; unshift @_, 'added'; goto &target }
sub start { my $x; my $result = forward($x); "$result $x" }
say start();
sub countdown { return 'done' unless $_[0]; @_ = ($_[0] - 1); goto &countdown }
say countdown(100_000);
