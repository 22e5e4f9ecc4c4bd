# --dump shows what the passes did, and the trace and profile loops report on a run.
use v5.36;
use Skein;

sub skein (@arguments) {
    open my $output, '-|', 'sh', '-c', '"$@" 2>&1', 'sh', $^X, @arguments or die $!;
    local $/ = undef;
    return scalar <$output>;
}
sub shows ($what, $text, $pattern) { say $text =~ $pattern ? $what : "not $what:\n$text" }

my @script = ('-e', 'sub twice { my $n = shift; $n * (1 + 1) }', '-e', 'twice($_) for 1 .. $ARGV[0]; print "RAN"');
shows('folded ops', skein('--dump=ops', @script), qr/\Asub main::twice:\n.*line 1 +multiply \w+, \$n, 2\b.*^main program:/ms);
shows('unfolded ops', skein('--dump=ops', '--no-optimize', @script), qr/add \w+, 1, 1/);
shows('a tree', skein('--dump=tree', @script), qr/^ +Lexical \$n \[scalar\]\n +Constant 2 /m);
shows('not run', skein('--dump=ops', '-e', 'print "R", "AN"'), qr/\A(?!.*RAN)/s);
shows('a trace', skein('--runops=trace', @script, 3), qr/^thread 1 -e:1 multiply \w+, \$n=3, 2/m);
shows('a profile', skein('--runops=profile', @script, 20_000), qr/main::twice \(thread 1\).*^thread 1;-e;main::twice \d+$/ms);
shows('a refusal', skein('--runops=fast'), qr/\A--runops takes one of standard, step, trace, profile, not "fast"/);
