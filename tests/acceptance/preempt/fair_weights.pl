# expected output: from Skein's specified behaviour
# switches: --preempt=1000ops --policy=fair
# Busy threads get the processor in proportion to their weights (judged very loosely).
use v5.36;
use Skein;

my ($total, @work) = (0, 0, 0);
my $go = Skein::Event->new;
my @threads = map {
    my ($index, $weight) = @$_;
    my $thread = spawn { $go->wait; while ($total++ < 400_000) { $work[$index]++ } };
    $thread->weight($weight);
} [0, 1], [1, 4];
$go->set;
$_->join for @threads;

say 'light thread ran: ', $work[0] ? 'yes' : 'no';
my $ratio = $work[1] / ($work[0] || 1);
say $ratio > 2 && $ratio < 8 ? 'about four to one' : "ratio $ratio";
