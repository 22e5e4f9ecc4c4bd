# What a call that works leaves in $! decides the exit status of a later die.
use v5.36;
sub after ( $name, $call ) { $! = 77; $call->(); say "$name ", $! + 0; return }
open my $file, '+>', undef or die $!;
after temporary => sub { open my $other, '+>', undef };
after duplicate => sub { open my $other, '<&', $file };
after getc      => sub { getc $file };
after sysread   => sub { sysread $file, my $buffer, 1 };
after pipe      => sub { pipe my $reader, my $writer };
after command   => sub { open our $command, '-|', 'true' };
after backticks => sub { my $output = `true` };
after glob      => sub { my @names  = glob '/*' };
after getpwnam  => sub { getpwnam 'root' };
