# File::DosGlob's glob keeps an iterator for each place that calls it, even within one statement.
use v5.36;
use File::DosGlob 'glob';
use File::Temp 'tempdir';

chdir tempdir(CLEANUP => 1) or die $!;
for my $name (qw(a.one b.one c.two d.two)) {
    open my $file, '>', $name or die $!;
}
my @found;
push @found, scalar(glob '*.ONE'), scalar(glob '*.two') for 1, 2;
say join q{ }, sort @found;
chdir '/' or die $!;
