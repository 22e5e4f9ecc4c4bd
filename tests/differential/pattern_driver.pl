# Reads lines of a pattern and its subjects, separated by tabs, and prints a line for each with where all matches and their
# groups are, and the lengths of $+ and $^N. A second argument names the engine that Skein is to prefer.
use strict;
use warnings;

use Time::HiRes qw(setitimer ITIMER_VIRTUAL);

my ($path, $engine) = @ARGV;
Internals::prefer_pattern_engine($engine) if $engine;

sub matches {
    my ($pattern, $subject) = @_;
    my @found;
    setitimer(ITIMER_VIRTUAL, 0.1) if !$engine;    # Perl takes years over a few patterns.
    while ($subject =~ /$pattern/g) {
        my @spans = map { defined $-[$_] ? "$-[$_]-$+[$_]" : q{} } 0 .. $#+;
        push @found, join q{,}, @spans, join q{/}, map { length() // q{} } $+, $^N;
    }
    return "@found";
}

open my $file, '<', $path or die "$path: $!\n";
chomp(my @cases = <$file>);
close $file;
local $| = 1;
local $SIG{__WARN__} = sub { };
local $SIG{VTALRM}   = sub { die "slow\n" };
for my $case (@cases) {
    my ($text, @subjects) = split /\t/, $case, -1;
    s/\\x\{(\w+)\}/chr hex $1/ge for @subjects;
    my $pattern = eval {qr/$text/};
    my @answers = map { $pattern ? eval { matches($pattern, $_) } // ($@ eq "slow\n" ? 'slow' : 'dies') : 'refused' } @subjects;
    setitimer(ITIMER_VIRTUAL, 0) if !$engine;
    print join("\t", @answers), "\n";
}
