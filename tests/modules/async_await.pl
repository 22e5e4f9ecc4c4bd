# Future::AsyncAwait and the keyword modules beside it. perl gives the same output.
# needs: libfuture-asyncawait-perl libmojolicious-perl libsyntax-keyword-try-perl libsyntax-keyword-dynamically-perl
# needs: libsyntax-keyword-match-perl
use v5.36;
use Future::AsyncAwait ':experimental(cancel)';
use Mojo::Promise;
use Syntax::Keyword::Dynamically '-async';
use Syntax::Keyword::Match;
use Syntax::Keyword::Try qw(try :experimental(typed));

my @pending;
sub later () { push @pending, Future->new; return $pending[-1] }
sub settle (@values) { shift(@pending)->done($_) for @values; return }
local $SIG{__WARN__} = sub ($warning) { print 'warning: ', $warning =~ s/ at \S+ line/ at line/r };

async sub sum_of ($count) { my $sum = 0; for my $round (1 .. $count) { $sum += await later } return $sum, 'in all' }
my $sum = sum_of 3;
settle 1, 2, 3;
say join ' ', $sum->get;
say eval { sum_of() } // $@ =~ s/ at .*//sr;
say 'context: ', (async sub { wantarray })->()->get;
say 'failed: ', (async sub { die "at once\n" })->()->failure =~ s/\n//r;

async sub careful () {
    CANCEL { say 'cancelled' }
    try { return 'got ' . await later }
    catch ($error isa Refusal) { return 'refused' }
    catch ($error =~ m/^late/) { return "caught $@" }
    finally { say 'finally' }
}
for my $end ([done => 1], [fail => bless {}, 'Refusal'], [fail => "late\n"], [fail => "other\n"]) {
    my ($result, $method, $value) = (careful, @$end);
    shift(@pending)->$method($value);
    say +($result->is_done ? $result->get : 'passed on ' . $result->failure) =~ s/\n//r;
}
careful->cancel;
say 'the awaited one is cancelled too: ', shift(@pending)->is_cancelled;

{ my $lost = sum_of 1 }
settle 1;

my $level  = 'outer';
my $nested = (async sub { dynamically $level = 'inner'; await later; $level })->();
say $level;
settle 1;
say $nested->get;

for my $number (1, 2, 5) {
    match ($number : ==) {
        case (1), case (2) { say 'few' }    ## no critic (ProhibitCommaSeparatedStatements)
        default            { say 'many' }
    }
}

my $chain = later;
$chain = (async sub ($inner) { 1 + await $inner })->($chain)->retain for 1 .. 50;
settle 0;
say await $chain;

(async sub { say 'a promise: ', await Mojo::Promise->timer(0.01, 'kept') })->()->wait;
