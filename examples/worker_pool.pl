# Runs the shell commands that it reads, one a line, on a fixed number of workers, and reports each as it ends.
# Usage: worker_pool.pl [WORKERS] < commands
use v5.36;
use Skein;

my $workers = shift // 4;
die "Usage: worker_pool.pl [WORKERS] < commands\n" if $workers !~ /\A[1-9][0-9]*\z/;
my ($jobs, $results) = (channel(), channel());

sub work () {
    while (my ($command) = $jobs->recv) {
        my $output = qx{$command};    # This worker waits; the others do not.
        $results->send({ command => $command, output => $output // q{}, failed => $? != 0 });
    }
    return;
}

# `send` waits for a free worker, so input is read no faster than it is used.
spawn {
    while (my $command = readline STDIN) {
        chomp $command;
        $jobs->send($command) if $command =~ /\S/;
    }
    $jobs->close;
};

spawn {
    thread_group { spawn { work() } for 1 .. $workers };
    $results->close;
};

my $failures = 0;
while (my $result = $results->recv) {
    say $result->{failed} ? 'failed' : 'ok', ": $result->{command}";
    say "    $_" for split /\n/, $result->{output};
    $failures++ if $result->{failed};
}
exit($failures ? 1 : 0);
