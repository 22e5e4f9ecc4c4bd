# A string's numeric value is that of its leading decimal number.
use v5.36;

no warnings 'numeric';
say "[$_] ", $_ + 0 for '42', ' 42 ', '3 apples', '1e3', '1e', '.5', '+7', '-0.25x', '0x10', '010', '1_000', '', 'abc',
    'inf', '18446744073709551615';
