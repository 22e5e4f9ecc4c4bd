# Each of several scripts has limits of its own.
use v5.36;
use lib '../scheduling';
use Command 'skein';

my %scripts = (greedy => 'push @a, [] while 1', modest => 'select undef, undef, undef, 0.05; print "finished\n"');
for my $name (keys %scripts) {
    open my $file, '>', "$ENV{TMPDIR}/$name.pl" or die $!;
    print {$file} $scripts{$name};
    close $file or die $!;
}
my ($text, $status) = skein '--max-memory=4M', '--concurrent', map { "$ENV{TMPDIR}/$_.pl" } sort keys %scripts;
print $text =~ s/ at .*//r;
say $status;
