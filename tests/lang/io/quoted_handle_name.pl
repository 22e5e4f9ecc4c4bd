# A constant names a handle to be opened, even under `strict refs`.
use strict;
use warnings;

open 'LINES', '<', \"first\n" or die $!;
print scalar readline 'main::LINES';
close 'LINES' or die $!;
