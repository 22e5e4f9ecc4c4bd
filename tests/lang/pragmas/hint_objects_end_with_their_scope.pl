# An object in %^H is destroyed when its block has been compiled, whatever statements the block has.
use v5.36;

sub Guard::DESTROY ($self) { say 'guard destroyed'; return }
{
    BEGIN { $^H{guard} = bless [], 'Guard' }
    say 'running';
}
BEGIN { say 'after the block' }
