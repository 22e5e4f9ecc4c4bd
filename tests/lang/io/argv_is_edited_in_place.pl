# expected output: from a run under perl
# <> walks @ARGV, and with $^I set replaces each file by what is printed.
use v5.36;

my @paths = map { ($ENV{TMPDIR} // '/tmp') . "/argv-$$-$_" } 1, 2;
for my $path (@paths) {
    open my $out, '>', $path or die $!;
    print {$out} "a\nb\n";
}

@ARGV = @paths;
while (<>) { chomp; say "$. $_", eof ? ' eof' : '', eof() ? ' last' : '' }

{
    local ($^I, @ARGV) = ('.old', @paths);
    print uc while <>;
}
@ARGV = map { ($_, "$_.old") } @paths;
say join ' ', map { chomp; $_ } <<>>;
unlink map { ($_, "$_.old") } @paths;
