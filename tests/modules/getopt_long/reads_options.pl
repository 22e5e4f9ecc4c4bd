# Getopt::Long takes typed, bundled, negated and abbreviated options, and complains of the rest.
use v5.36;
use Getopt::Long qw(:config bundling no_ignore_case);

local $SIG{__WARN__} = sub ($warning) { print "warning: $warning" };
local @ARGV = qw(-vvn3 --no-color --inc=a first --include b --define x=1 --ratio much --what -- --last);
my $worked = GetOptions(
    'verbose|v+' => \my $verbosity,
    'number|n=i' => \my $number,
    'color!'     => \my $color,
    'include=s'  => \my @folders,
    'define=s'   => \my %macros,
    'ratio=f'    => sub ($name, $value) { say "$name is $value" },
);
say $worked ? 'worked' : 'failed';
say "$verbosity $number $color @folders $macros{x}";
say "left: @ARGV";
