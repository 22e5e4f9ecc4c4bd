# Debian's ack and cloc print the same under Skein as under perl, on a small tree that is made here.
# It needs the packages ack and cloc.
use v5.36;
use File::Temp qw(tempdir);

my $skein = $^X;
my %files = (
    'lib/Greet.pm' => "package Greet;\n# Says hello.\nsub hello { return \"Hello, \$_[0]\" }\n\n1;\n\n=pod\n\nHello.\n\n=cut\n",
    'src/main.c'   => "/* Says\n   hello. */\n#include <stdio.h>\n\nint main(void) { puts(\"hello\"); }  // Done.\n",
    'src/count.py' => "\"\"\"Counts.\"\"\"\ntotal = 12\n\n# Twice.\nlimit = 24\n",
    'notes.md'     => "# Notes\n\nHELLO again\n",
);

chdir tempdir(CLEANUP => 1) or die "chdir: $!";
mkdir or die "mkdir: $!" for qw(lib src);
for my $name (keys %files) {
    open my $out, '>', $name or die "$name: $!";
    print {$out} $files{$name};
    close $out or die "$name: $!";
}

sub output_of (@command) {
    open my $from, '-|', @command or die "$command[0]: $!";
    my $text = do { local $/ = undef; <$from> };
    close $from or die "@command: status $?";
    return $text;
}

my @ack  = qw(ack --noenv --nofilter --sort-files);
my @cloc = qw(cloc --quiet --hide-rate);
for my $run (
    [@ack,  qw(-i --color --group -C1 hello)],
    [@ack,  '--output=$2 $1', '(\w+) = (\d+)'],
    [@ack,  qw(-f --show-types)],
    [@cloc, q{.}],
    [@cloc, qw(--by-file --csv src)],
) {
    my ($program, @arguments) = @{$run};
    my ($ours, $theirs) = map { output_of($_, "/usr/bin/$program", @arguments) } $skein, 'perl';
    say "@{$run}: ", length $theirs && $ours eq $theirs ? 'same' : "differs\n$ours---\n$theirs";
}
chdir q{/} or die "chdir: $!";
