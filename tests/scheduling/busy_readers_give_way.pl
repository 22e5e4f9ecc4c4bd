# With no preemption, a thread whose reads or polls never wait still lets the others run.
use v5.36;
use Skein;
use IO::Select;

my %loops = (
    readline => sub ($in) { scalar <$in> },
    sysread  => sub ($in) { sysread $in, my $byte, 1 },
    can_read => sub ($in) { IO::Select->new($in)->can_read(0) },
);
for my $name (sort keys %loops) {
    open my $in, '-|', 'yes' or die $!;
    my ($done, $limit) = (0, time + 10);
    IO::Select->new($in)->can_read;
    spawn { $done = 1 };
    $loops{$name}->($in) until $done || time > $limit;
    say "$name: ", $done ? 'gave way' : 'starved the other';
}
