# unpack's U says what is wrong with a malformed sequence, gives 0 for it, and goes on.
use v5.36;

local $SIG{__WARN__} = sub ($warning) { say $warning =~ s/ at .*//sr };
say join q{ }, unpack 'C0U*', $_ for "\x80A", "\xe0\xa0A", "\xc0\xaf", "\xe0\x80";
