# --explore=all finds ten classic bugs with a short schedule that replays, and clears their corrected versions.
use v5.36;
use lib '.';
use Command 'skein';
use Races;

for (Races::all()) {
    my ($name, $wrong, $right) = @$_;
    my ($report, $status) = skein('--explore=all', @$wrong);
    my $lines    = () = $report =~ /^  thread \d+ (?:yields|is preempted|ends|waits(?! for))/mg;
    my $switches = ($report =~ /^replay with: (.*)/m)[0] // q{};
    say "$name: ", $status == 1 && $lines <= 5 ? 'found' : "status $status, $lines lines", ', ',
        (skein(split(q{ }, $switches), @$wrong))[1] ? 'replays' : 'does not replay', ', corrected: ', join q{}, skein('--explore=all', @$right);
}

# Four threads that share nothing have next to one schedule.
my $log = "$ENV{TMPDIR}/runs";
skein('--explore=all', '-MSkein', '-E', 'thread_group { spawn { my @own; push @own, $_ for 1 .. 50 } for 1 .. 4 }; open my $f, ">>", shift; print $f 1', $log);
say -s $log < 30 ? 'few schedules' : -s $log;
