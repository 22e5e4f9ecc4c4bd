# Method calls follow a package that is aliased, replaced or deleted.
use v5.36;

sub Old::speak { return 'old' }
sub New::speak { return 'new' }
@Child::ISA = ('Old');
say Child->speak;
*{ $::{'Old::'} } = \%New::;
say Child->speak, q{ }, Child->isa('New');
delete $::{'Old::'};
@Child::ISA = ();
say Child->can('speak') ? 'still speaks' : 'silent';
