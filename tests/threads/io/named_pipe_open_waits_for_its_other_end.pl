# expected output: from Skein's specified behaviour
use v5.36;
use Skein;
use File::Temp 'tempdir';
use POSIX 'mkfifo';

my $path = tempdir(CLEANUP => 1) . '/fifo';
mkfifo $path, oct 600 or die $!;
my $both_open = channel();
my %end       = (
    reader => sub { open my $in,  '<', $path or die $!; $both_open->send(1); <$in> },
    writer => sub { open my $out, '>', $path or die $!; $both_open->recv; print {$out} 'hello'; () },
);
for my $order ([qw(reader writer)], [qw(writer reader)]) {
    my $first = spawn { $end{ $order->[0] }->() };
    yield;
    my $state = $first->state;
    say "$order->[0] first: $state, ", $end{ $order->[1] }->(), $first->join;
}
