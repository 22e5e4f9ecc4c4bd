# Generators nest to any depth, wait in any number, and take values. A paused chain can be cloned.
use v5.36;
use Skein;

my $chain = generator { emit 0 };
$chain = generator { emit 1 + $_[0]->next } $chain for 1 .. 100_000;
say $chain->next;
undef $chain;

my @waiting = map { generator { emit $_ for 1, 2 } } 1 .. 100_000;
my $sum     = 0;
$sum += $_->next for @waiting, @waiting;
say $sum;

my $total = generator { my $so_far = 0; $so_far += $_ while ($_) = emit $so_far };
say join ' ', map { $total->next($_) } 0, 5, 10;

our $level = 0;
my $interpreter = Skein::Interpreter->new;
my $paused;
$interpreter->goto(Skein::Continuation->new(sub {
    my @seen = ('start');
    local $level = 1;
    $paused = $interpreter->continuation;
    $interpreter->goto(undef);
    push @seen, ++$level;
    "@seen";
}));
$interpreter->loop;
for my $chain ($paused->clone, $paused->clone, $paused) {
    $interpreter->goto($chain);
    say $interpreter->loop;
}
say eval { $paused->clone } // $@ =~ s/ at .*//sr;
