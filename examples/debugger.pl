# A step debugger: skein examples/debugger.pl script.pl
#   s  step to the next line     n  the same, over calls     c LINE  run to that line, or to the end
#   p $name  print a variable    bt  show the callers        q  quit
use v5.36;
use Skein;

my $script = shift // die "Usage: debugger.pl script.pl\n";
open my $file, '<', $script or die "Can't read $script: $!\n";
my @source = (undef, <$file>);

my $interpreter = Skein::Interpreter->new;
$interpreter->goto(Skein::Continuation->new(sub { do($script =~ m{^/} ? $script : "./$script"); die $@ if $@ }));

sub frames () {
    my @frames;
    for (my $k = $interpreter->continuation; $k; $k = $k->back) { push @frames, $k }
    return @frames;
}

# The line of the script that a frame is at; 0 if it is in another file.
sub line_of ($frame) { return ($frame->where // q{}) =~ m{^at (?:\./)?\Q$script\E line (\d+)} ? $1 : 0 }

# Steps until the script is at another line for which $wanted is true.
sub run_until ($wanted) {
    my $from = line_of($interpreter->continuation);
    while ($interpreter->step) {
        my $line = line_of($interpreter->continuation);
        return print "$line: $source[$line]" if $line && $line != $from && $wanted->($line);
    }
    say 'The script has ended.';
    exit;
}

sub show ($variable) {
    return ref $variable eq 'ARRAY' ? "(@$variable)" : ref $variable eq 'HASH' ? "(@{[ %$variable ]})" : $$variable;
}

my %commands = (
    s => sub (@) { run_until(sub ($) { 1 }) },
    n => sub (@) { my $depth = frames(); run_until(sub ($) { frames() <= $depth }) },
    c => sub ($stop = 0, @) { run_until(sub ($line) { $line == $stop }) },
    p => sub ($name = q{}, @) {
        my $variable = $interpreter->continuation->lexical->{$name};
        say $variable ? "$name = " . (show($variable) // 'undef') : "No $name here.";
    },
    bt => sub (@) { say "line $_" for grep { $_ } map { line_of($_) } frames() },
    q  => sub (@) { exit },
);

$commands{s}->();
while (my $input = readline STDIN) {
    my ($command, @arguments) = split q{ }, $input;
    ($commands{ $command // 's' } // sub (@) { say 'Commands: s n c p bt q' })->(@arguments);
}
