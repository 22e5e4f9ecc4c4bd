# `my method` is private, `->&` calls it, and an anonymous method takes the fields of its own invocant.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

class Account {
    field $balance :param;
    my method doubled ($extra) { 2 * $balance + $extra }
    method later;
    method total { $self->&doubled(1) }
    method peek  { method { $balance . ' of ' . ref $self } }
    method later {'declared first'}
}
my ( $small, $large ) = map { Account->new( balance => $_ ) } 1, 50;
say $large->total;
say Account->can('doubled') ? 'public' : 'private';
my $peek = $small->peek;
say $large->$peek;
say $small->later;
