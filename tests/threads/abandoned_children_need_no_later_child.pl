# expected output: from Skein's specified behaviour
# However a command was started and given up, it is reaped when it ends, and `wait` does not see it.
use v5.36;
use Skein;
use Time::HiRes 'sleep';

sub children () {
    return scalar grep { my $stat; open($stat, '<', $_) && (<$stat> // q{}) =~ /\) \w $$ / } glob '/proc/[0-9]*/stat';
}
my @ways = (
    sub { system 'sleep', '0.3' },
    sub { my $output = qx{sleep 0.3} },
    sub { my $output = qx{exec >&-; sleep 0.3} },
    sub { open my $command, '-|', 'sleep', '0.3' or die $!; readline $command },
    sub { open my $command, '|-', 'sleep', '0.3' or die $!; close $command },
    sub { open my $command, '|-', 'sleep', '0.3' or die $!; print {$command} 'x' x 500_000 },
);
my @timed     = map { spawn { eval { with_timeout 0.05, $_[0] }; ref $@ } $_ } @ways;
my @cancelled = map { spawn \&{$_} } @ways;
say 'timed out: ', scalar grep { $_->join eq 'Skein::Timeout' } @timed;
$_->cancel for @cancelled;
say 'wait: ', wait;
for (1 .. 100) { children() or last; sleep 0.05 }
say 'left: ', children();
