# Hot code is compiled and cold code is not. --dump=native and perf's map name it. Without executable memory it is interpreted.
use v5.36;
use List::Util qw(uniq);

my $program = 'sub cold { 1 } sub hot { my $n = 0; $n += 2 for 1 .. 100_000; $n } cold(); print hot(), "\n"';

sub output_of ( $switches, $before = q{} ) {
    my $pid = open( my $child, q{-|} ) // die "fork: $!";
    if ( !$pid ) {
        open STDERR, '>&', \*STDOUT or die "dup: $!";
        exec $^X, @{$switches}, '-e', $before . $program;
    }
    my @lines = grep {/^(?:main::|\d+$)/} <$child>;
    close $child or die "status $?";
    return ( $pid, join q{ }, uniq map { /^(\S+)/ } @lines );
}

say +( output_of( [ '--dump=native', "--jit=$_" ] ) )[1] for qw(on off eager);

{
    local $ENV{SKEIN_PERF_MAP} = 1;
    my ($pid) = output_of( [] );
    open my $map, '<', "/tmp/perf-$pid.map" or die "no map: $!";
    unlink "/tmp/perf-$pid.map";
    say for map {/^[[:xdigit:]]+ [[:xdigit:]]+ (main::.*)/} <$map>;
    close $map;
}

# A seccomp filter that fails mprotect(2) with EACCES whenever it asks for PROT_EXEC.
my $forbid = <<'END';
my $filter = pack '(SCCL)*', 0x20,0,0,0, 0x15,0,3,10, 0x20,0,0,32, 0x45,0,1,4, 6,0,0,0x5000D, 6,0,0,0x7FFF0000;
my $list = pack 'S x6 P', 6, $filter;
syscall(157, 38, 1, 0, 0, 0) == 0 && syscall(157, 22, 2, $list) == 0 or die "prctl: $!";
END
say +( output_of( ['--dump=native'], $forbid ) )[1];
