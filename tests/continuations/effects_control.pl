# Where a handler runs, and when and where its continuation may be called.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
use List::Util 'first';
use Skein;
use Skein::Effect;

sub error_of : prototype(&) ($code) { return eval { $code->(); 'no error' } // $@ =~ s/ at \S+ line (\d+)/ at $1/gr =~ s/\n//r }

say 'scalar: ', scalar handle { (1, 2, 3) };
say 'abort: ', handle { perform stop => 7; 'not reached' } stop => sub ($k, $n) {"stopped with $n"};
say 'nearest: ', handle { handle { perform('who') . perform 'outer' } who => sub ($k) { $k->('inner, then ' . perform 'who') } }
    who => sub ($k) { $k->('outer') }, outer => sub ($k) { $k->('!') };
say error_of { handle { perform 'absent' } present => sub ($k) { } };
say error_of { handle { spawn(sub { perform 'ask' })->join } ask => sub ($k) { $k->(1) } };
say error_of { handle { perform 'ask'; die "from the block\n" } ask => sub ($k) { $k->() } };
say error_of { &handle(sub { }, 'lonely') };

my $later;
handle { my $n = 1; $n += perform 'wait'; "later $n" } wait => sub ($k) { $later = $k };
say join ', ', $later->(1), spawn(sub { $later->(2) })->join, spawn(\&$later, 3)->join, first {1} $later->(4);

{
    my $kept;
    handle { defer { say 'unwound' } perform 'wait'; say 'not reached' } wait => sub ($k) { $kept = $k; return };
    say 'dropping';
    undef $kept;
    say 'dropped';
}

say 'sorted: ', handle { sort { perform compare => $a, $b } 3, 1, 2 } compare => sub ($k, $x, $y) { $k->($x <=> $y) };
say error_of { handle { first { perform 'ask' } 1 } ask => sub ($k) { $k->(1); $k->(0) } };
handle { defer { say 'unwound through C++' } first { perform 'ask' } 1 } ask => sub ($k) { };
my $inside = first { handle { 'in ' . first { perform 'wait' } 'C++' } wait => sub ($k) { $later = $k; 1 } } 'outlived';
say "$inside, ", spawn(sub { $later->(1) })->join;

say 'with goto: ', handle { 1 + perform ask => 1 } ask => sub { my $k = shift; goto &$k };
say 'through a generator: ', handle { generator { emit 1 + perform 'ask' }->next } ask => sub ($k) { $k->(1) };
say 'round a timeout: ', error_of { handle { with_timeout 0.01, sub { perform 'ask'; sleep 5 } } ask => sub ($k) { $k->() } };

sub depth () { my $depth = 0; ++$depth while caller $depth; return $depth }
my @depths = handle { map { perform 'tick' for 1 .. 1000; depth } 1, 2 } tick => sub ($k) { $k->() };
say 'a handler that ends by resuming leaves no frame: ', $depths[1] - $depths[0];
