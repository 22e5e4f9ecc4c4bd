# expected output: from Skein's specified behaviour
# A continuation does nothing until it is stepped, can be put aside half done, and can change interpreter.
use v5.36;
use Skein;

my $progress = 0;
my $count = Skein::Continuation->new(sub ($to) { for (1 .. $to) { $progress++ } return ('counted', $to) }, 50);
say "created: $progress";

my $first = Skein::Interpreter->new;
$first->goto($count);
say 'holds it: ', $first->continuation == $count ? 'yes' : 'no';
$first->step until $progress == 10;
my $paused = $first->continuation;

my $other = Skein::Continuation->new(sub { "other work saw $progress" });
$first->goto($other);
$first->loop;
say $other->result;

my $second = Skein::Interpreter->new;
$second->goto($paused);
my $steps = 0;
$steps++ while $second->step;
say join ' ', $count->result, $progress;
say $steps >= 40 ? 'many steps' : "only $steps steps";
say 'finished: ', $second->step ? 'no' : 'yes';
