# A paused chain takes its `local` values with it, and can be given results or a failure from outside.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
use Skein;

our $level = 'outer';
my $arrived;
sub inner { defer { say 'inner left' } $arrived = 1; my $later = 1; return 'own' }

sub paused () {
    my $start = Skein::Continuation->new(sub { local $level = 'local'; my $got = eval { inner() } // $@; "$got $level" });
    my $interpreter = Skein::Interpreter->new;
    $interpreter->goto($start);
    $arrived = 0;
    $interpreter->step until $arrived;
    return ($start, $interpreter);
}

my ($start, $interpreter) = paused();
say "meanwhile $level";
say Skein::Thread->new($interpreter)->join;

($start, $interpreter) = paused();
$start->setr('forced');
$interpreter->goto($start);
say $interpreter->loop;

($start, $interpreter) = paused();
$start->catch->('injected');
$interpreter->goto($start);
say $interpreter->loop;

my $blocking = Skein::Interpreter->new;
my $feed     = channel();
$blocking->goto(my $call = Skein::Continuation->new(sub { $feed->recv }));
spawn { $feed->send('stepped over a wait') };
1 while $blocking->step;
say $call->result;
