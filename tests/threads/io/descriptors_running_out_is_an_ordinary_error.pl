# expected output: from Skein's specified behaviour
# With no descriptor left, opening fails and waiting still works.
use v5.36;
use Errno;
use Skein;

exec 'sh', '-c', 'ulimit -n 64 && exec "$@"', 'sh', $^X, $0, 'limited' if !@ARGV;

my $too_many = sub { $!{EMFILE} ? 'EMFILE' : "$!" };
pipe my $in, my $out or die $!;
my @held;
while (open my $file, '<', '/dev/null') { push @held, $file }
say 'open: ', $too_many->();
say 'pipe: ', pipe(my $read_end, my $write_end) ? 'made' : $too_many->();

my $reader = spawn { scalar <$in> };
select undef, undef, undef, 0.01;
syswrite $out, "still served\n";
print 'reader: ', $reader->join;
