# expected output: from Skein's specified behaviour
# No other thread sees a `local`, even when the scopes end out of order.
use v5.36;
use Skein;

our $level  = 'global';
our @path   = ('base');
our %config = (retries => 1, shared => 'old');
sub view { "$level @path $config{retries} $config{shared}" }

my %leave = map { $_ => Skein::Event->new } qw(a b);
my %thread = map {
    $_ => spawn {
        my ($name, $retries) = @_;
        local $level = $name;
        local @path = ($name, 'sub');
        local $config{retries} = $retries;
        $leave{$name}->wait;
        say "$name sees: ", view();
    } $_, $_ eq 'a' ? 5 : 9;
} qw(a b);
yield;
say 'main sees: ', view();

# Plain assignments made meanwhile are kept when the other threads' scopes end.
($level, $config{shared}) = ('updated', 'new');
for my $name (qw(a b)) { $leave{$name}->set; $thread{$name}->join }
say 'main sees: ', view();

{
    local $level = 'parent only';
    my $child = spawn { view() };
    say 'child sees: ', $child->join;
}
