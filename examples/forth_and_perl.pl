# Run it with the host that examples/forth.cpp builds: ninja -C build forth && build/forth examples/forth_and_perl.pl
use v5.36;
use Skein;

say 'Perl calls Forth: ', Forth::run(': factorial dup 1 < if drop 1 else dup 1 - factorial * then ; factorial', 10);

sub describe ($top) { return "$top on top of " . join ' ', @*stack }
say 'Forth calls Perl: ', scalar Forth::run('1 2 3 &main::describe');

sub report ($n) { say "Forth counts $n"; yield; return $n }
thread_group {
    spawn { Forth::run('0 begin 1 + &main::report dup 1 swap < until') };
    spawn { for my $n (1, 2) { say "Perl counts $n"; yield } };
};

eval { with_timeout 0.01, sub { Forth::run('begin 0 until') } };
say 'An endless Forth loop ends in a ', ref $@;
