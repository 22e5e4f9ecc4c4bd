# The keys of %ENV can be locked like those of any hash.
use v5.36;
use Hash::Util qw(lock_keys unlock_keys legal_keys hidden_keys);
local %ENV = ( KEPT => 1, GONE => 2 );
lock_keys %ENV;
delete $ENV{GONE};
say join q{ }, ( sort { $a cmp $b } legal_keys %ENV ), '/', hidden_keys %ENV;
say eval { $ENV{$_} = []; ref $ENV{$_} || 'text' } // 'refused' for qw(KEPT GONE NEW);
unlock_keys %ENV;
say $ENV{NEW} = 'added';
