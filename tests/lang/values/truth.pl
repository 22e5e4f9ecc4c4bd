# Only undef, the empty string, "0" and zero are false.
use v5.36;

say join ' ', map { $_ ? 'true' : 'false' } undef, '', '0', 0, 0.0, -0.0;
say join ' ', map { $_ ? 'true' : 'false' } '0.0', '00', ' ', '0E0', '0 but true', -1, [], 0.001;
