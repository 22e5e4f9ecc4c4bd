# A generator has its own `local` values and $_, may block or emit under C++ frames, and unwinds when dropped.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
use Skein;

our $level = 'outer';
my $locals = generator { local ($level, $/) = ('inner', ':'); for (1, 2) { emit "$level$/$_" } };
for (qw(a b)) { say $locals->next, " $level $_ ", ord $/ }

my $compared = generator { my @sorted = sort { emit "$a-$b"; $a <=> $b } 2, 1; emit "@sorted" };
say join ' ', sort { $compared->next; 0 } 'x', 'y';
say spawn(sub { $compared->next })->join;

my $feed    = channel();
my $relayed = generator { emit $feed->recv while 1 };
spawn { $feed->send('relayed') };
say $relayed->next;

for my $body (sub { emit 1 }, sub { my @sorted = sort { emit 1 } 1, 2 }) {
    my $dropped = generator { defer { say 'unwound' } eval { $body->() }; say 'went on' };
    $dropped->next;
}

my $failing = generator { emit 1; die "failed\n" };
$failing->next;
print eval { $failing->next } // $@;
say eval { with_timeout 0.01, sub { generator(sub { sleep 60 })->next } } // ref $@;
