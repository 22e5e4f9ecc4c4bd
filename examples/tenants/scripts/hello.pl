use v5.36;

my $visits = 0;

sub handle ($query) { return 'Hello, visitor ' . ++$visits . "\n" }
