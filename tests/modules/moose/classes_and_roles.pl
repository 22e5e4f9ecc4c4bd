# Moose builds classes, roles and types, keeps its list of methods up to date, and cleans up after itself.
# expected output: perl 5.36
use v5.36;

package Named {
    use Moose::Role;
    has name => ( is => 'ro', isa => 'Str', required => 1 );
    around describe => sub ( $original, $self ) { $self->name . ': ' . $self->$original };
}

package Filter {
    use Moose;
    has pattern => ( is => 'rw', isa => 'RegexpRef' );
    sub describe ($self) { return $self->pattern }
    sub planned;
    with 'Named';
    no Moose;
}

say Filter->new( name => 'digits', pattern => qr/\d/ )->describe;
say eval { Filter->new( name => 'text', pattern => 'd' ) } ? 'accepted' : ref $@;
say Filter->can($_) ? "$_ is left" : "$_ is gone" for qw(has blessed);
say Filter->meta->get_method($_)->is_stub ? 'stub' : 'defined' for qw(planned describe);
delete $Filter::{planned};
say join ' ', sort Filter->meta->get_method_list;
