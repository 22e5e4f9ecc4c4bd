# split drops trailing empty fields unless given a limit, and treats ' ' specially.
use v5.36;

sub show (@fields) { say join '', map { '[' . ($_ // 'undef') . ']' } @fields }
show split /,/, ',a,,b,,';
show split /,/, ',a,,b,,', -1;
show split /,/, 'a,b,c', 2;
show split ' ', "  a \t b\n";
show split / /, ' a  b';
show split //, 'abc';
show split /(-)|,/, 'a-b,c';
show split /,/, '';
show map { s/\n/N/r } split /^/, "a\nb\n";
local $_ = 'x y z';
show split;
say scalar split;
