# A network-order image has the bytes that perl writes, hooks included.
use v5.36;
use Storable qw(nfreeze thaw);

sub Hooked::STORABLE_freeze ( $self, $cloning ) { return 'text', $self->{extra} }

sub Hooked::STORABLE_thaw ( $self, $cloning, $text, $extra ) {
    say "thawing $text with @$extra";
    return;
}

local $Storable::canonical = 1;
my $list = [ 1, 2 ];
for my $data ( [ 0, 200, -2**40, 0.5, 'x', undef, v1.2 ], { b => $list, a => $list }, { "\x{100}" => bless [], 'A' },
    bless { extra => $list }, 'Hooked' )
{
    say unpack 'H*', nfreeze($data);
    thaw( nfreeze($data) );
}
