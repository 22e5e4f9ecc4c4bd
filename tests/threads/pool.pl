# expected output: from Skein's specified behaviour
# A pool lends each item to one thread at a time, and drops one whose borrower did not return.
use v5.36;
use Skein;
use POSIX ();
use Time::HiRes 'sleep';

my ($made, $alive) = (0, 0);
sub Item::DESTROY { $alive--; return }
my $pool = Skein::Pool->new(size => 2, create => sub { $alive++; bless { id => ++$made }, 'Item' });
say "at first: $made";
my @overlaps = concurrent_map { $pool->with(sub ($item) { my $users = $item->{users}++; sleep 0.002; $item->{users}--; $users }) } 10, 1 .. 20;
say "made $made, overlaps ", scalar grep {$_} @overlaps;

my $context = sub ($item) { wantarray ? qw(a list) : 'a scalar' };
say join(q{ }, $pool->with($context)), ', ', scalar $pool->with($context);

eval { $pool->with(sub ($item) { die "broken\n" }) };
print "alive $alive after $@";
eval { with_timeout 0.01, sub { $pool->with(sub ($item) { sleep 60 }) } };
say "alive $alive after ", ref $@;

my @borrowers = map { spawn { $pool->with(sub ($item) { sleep 60 }) } } 1 .. 4;
sleep 0.01;
say "alive $alive while four want one";
$_->cancel for @borrowers;
eval { $_->join } for @borrowers;
say "alive $alive after cancelling them";

my $attempts = 0;
my $failing  = Skein::Pool->new(size => 1, create => sub { $attempts++ or die "refused\n"; "item\n" });
print eval { $failing->with(sub ($item) {$item}) } // $@ for 1, 2;

my $parents = $pool->with(sub ($item) { $item->{id} });
my $pid     = fork // die $!;
POSIX::_exit($pool->with(sub ($item) { $item->{id} }) == $parents) if !$pid;
waitpid $pid, 0;
say $? ? q{the child used the parent's item} : 'the child made its own';

for my $options ([size => 0, create => sub {1}], [size => 1], [size => 1, create => sub {1}, colour => 1]) {
    eval { Skein::Pool->new(@{$options}) } or say $@ =~ s/ at \Q$0\E line \d+\.\n//r;
}
