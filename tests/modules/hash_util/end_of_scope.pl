# A tied field hash is told when the %^H of a block is freed, which is how namespace::clean knows the block's end.
# expected output: perl 5.36
use v5.36;
use Hash::Util::FieldHash 'fieldhash';
use Tie::Hash;

package Announcing {
    use parent -norequire, 'Tie::StdHash';
    sub DELETE ( $self, $key ) { say "end of $self->{$key}"; return delete $self->{$key} }
}

my %scopes;
BEGIN { fieldhash %scopes; tie %scopes, 'Announcing' }
sub watch ($name) { $^H |= 0x20000; $scopes{ \%^H } = $name; return }

{
    BEGIN { watch('outer') }
    {
        BEGIN { watch('inner') }
        BEGIN { say 'in inner' }
    }
    { my $unwatched }
    BEGIN { say 'in outer' }
}
BEGIN { say 'after both' }
