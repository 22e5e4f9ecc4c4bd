# One call site gives each class its own method, however many it has seen, and after @ISA has changed.
use v5.36;

sub Base::name  ($) { return 'base' }
sub Warp::name  ($) { return 'warp' }
sub Weft::name  ($) { return 'weft' }
sub Twill::name ($) { return 'twill' }
@Plain::ISA = ('Base');

sub names (@invocants) {
    return join q{ }, map { $_->name } @invocants, @invocants, reverse @invocants;
}

my @classes = qw(Warp Weft Plain Twill);
say names(map { bless [], $_ } @classes[ 0 .. $_ ]) for 0 .. $#classes;
say names(@classes[ 0 .. 2 ]);
@Plain::ISA = ('Twill');
say names(@classes[ 0 .. 2 ]);
