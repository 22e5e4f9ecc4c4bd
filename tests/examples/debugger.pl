# Drives examples/debugger.pl through a small script.
use v5.36;
use File::Temp;

my $script = File::Temp->new(SUFFIX => '.pl');
print {$script} <<'SCRIPT';
sub square {
    my ($n) = @_;
    return $n * $n;
}
my @squares = square(3);
push @squares, square(4);
print "@squares\n";
SCRIPT
close $script;

open my $debugger, '|-', $^X, '../../examples/debugger.pl', $script->filename or die $!;
say {$debugger} $_ for 'c 3', 'p $n', 'bt', 'c 6', 'n', 'p @squares', 'c';
close $debugger;
