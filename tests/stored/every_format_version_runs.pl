# A file of each format version that has been released still runs. Never regenerate one: add one for each new version.
use v5.36;
use lib q{.};
use Cwd 'abs_path';
use Stored;

my @fixtures;
BEGIN { @fixtures = map { abs_path($_) } glob 'format_*.skc' }
show(m{([^/]+)\z}, $_, 'an argument') for @fixtures;
