# Each wrong use of a continuation dies with a message that names the mistake.
use v5.36;
use Skein;

sub Partial::eval { return 0 }
my $interpreter = Skein::Interpreter->new;
my $finished    = Skein::Continuation->new(sub { 1 });
$interpreter->goto($finished);
$interpreter->loop;

my $selfish;
for my $wrong (
    sub { $interpreter->goto($finished) },
    sub { $finished->eval($interpreter) },
    sub { $finished->back(undef) },
    sub { $interpreter->goto(Skein::Interpreter->current->continuation) },
    sub { $interpreter->goto(bless {}, 'Partial') },
    sub { $interpreter->goto('text') },
    sub { Skein::Interpreter->current->step },
    sub { $interpreter->goto(Skein::Continuation->new(sub { $interpreter->step })); $interpreter->loop },
    sub { Skein::Thread->new(bless {}, 'Partial') },
    sub { emit 1 },
    sub { $selfish = generator { $selfish->next }; $selfish->next },
) {
    eval { $wrong->() };
    say $@ =~ s/ at \S+ line \d+\.\n//r;
}
