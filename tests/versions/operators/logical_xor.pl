# `^^` binds as `||` does, evaluates both sides, and can assign.
use v5.42;
say join '|', map { $_->[0] ^^ $_->[1] } [ 0, 0 ], [ 0, 'a' ], [ 'a', undef ], [ 2, 3 ];
say '[', 1 || 1 ^^ 1, '][', 1 ^^ 1 && 0, ']';
my ( %flags, $calls );
$flags{ ++$calls } ^^= 'yes';
say "$calls $flags{1}";
$flags{1} ^^= 1;
say "[$flags{1}]";
