# It is the assignment to @ISA that fails, not a later method call.
use v5.36;

@Egg::ISA = ('Hen');
eval { push @Hen::ISA, 'Egg'; 1 } or say $@ =~ s/ in package.*//sr;
@Hen::ISA = ();
say Egg->isa('Hen');
