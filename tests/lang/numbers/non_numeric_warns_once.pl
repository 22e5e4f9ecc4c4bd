# A string that is not a number is warned about only the first time that it is used as one.
use v5.36;

local $SIG{__WARN__} = sub ($warning) { say $warning =~ s/ at .*//sr };
my $text = '3x';
say $text + 1;
say $text * 2;
$text .= 'y';
say $text - 1;
