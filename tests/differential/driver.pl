# Runs the programs in a file, one to a line, and prints a line for each: its values, its warnings and its error.
use strict;
use warnings;

sub evaluate { eval $_[0] }

# For effects.py. A look notes which guards are alive, and each guard notes whether it went in a failure.
our @seen;
my %is_alive;
sub guard { $is_alive{ $_[0] }++; bless { name => $_[0] }, 'Guard' }
sub look { push @seen, join ' ', sort keys %is_alive }
sub ignore { 1 }
sub nothing { return }
sub edit { defined and $_ .= '!' for @_; 1 }
sub Guard::name { $_[0]{name} }
sub Guard::itself { $_[0] }
sub Guard::ignore { 1 }

sub Guard::DESTROY {
    delete $is_alive{ $_[0]{name} } if !--$is_alive{ $_[0]{name} };
    push @seen, 'failed' if $@;
}

sub escaped { $_[0] =~ s/([^ -\[\]-~])/sprintf '\\x{%x}', ord $1/ger }

# Fifteen digits do not tell neighbouring floats apart.
sub shown {
    my ($value) = @_;
    return 'undef' if !defined $value;
    return '[' . join(', ', map { shown($_) } @$value) . ']' if ref $value eq 'ARRAY';
    my $text = "$value";
    return sprintf '%s (%.17g)', $text, $value if $text =~ /\A-?\d+(?=[.e])(?:\.\d+)?(?:e[+-]\d+)?\z/a && $text != $value;
    return '"' . escaped($text) . '"';
}

sub message { escaped($_[0] =~ s/ at \(eval \d+\) line \d+.*//sr) }

open my $file, '<', $ARGV[0] or die "$ARGV[0]: $!\n";
my @programs = <$file>;
close $file;
local $| = 1;
for my $program (@programs) {
    my %warnings;
    local $SIG{__WARN__} = sub { $warnings{ message($_[0]) } = 1 };
    my @values = evaluate($program);
    my @errors = $@ ? 'dies: ' . message($@) : ();
    print join(' | ', shown(\@values), (map { "warns: $_" } sort keys %warnings), @errors), "\n";
}
