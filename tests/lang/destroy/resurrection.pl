# A destructor can keep its object alive, and runs again when that reference goes.
use v5.36;

my ($saved, $calls);
sub Phoenix::DESTROY ($self) { say 'destroy ', ++$calls; $saved = $self if $calls == 1 }
{ my $bird = bless {state => 'intact'}, 'Phoenix' }
say $saved->{state};
undef $saved;
say 'done';
