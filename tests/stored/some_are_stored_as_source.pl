# A program that holds what cannot be stored is kept as source alone, and still runs.
# library: 5.36
use v5.36;
use lib q{.};
use Stored;
spew('Shout.pm', 'package Shout; use Filter::Util::Call; '
      . 'sub import { filter_add(sub { my $status = filter_read(); s/quiet/LOUD/; $status }) } 1');
my @programs = (
    qq{use lib '.'; use Shout;\nprint "quiet\\n";\n},
    q{use bigint; print 2 ** 70, "\n"},
    q{sub gone { "called\n" } BEGIN { *{'kept'} = \&gone } print kept(); BEGIN { delete $::{kept} }},
    q{BEGIN { print "leaving\n"; exit 0 } print "not reached\n"},
);
for my $source (@programs) {
    store($source);
    print skein('--dump=stored', 'p.skc') =~ /^(holds: .*\n)/m, skein('p.skc');
}
