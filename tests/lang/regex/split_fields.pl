# split, with each kind of separator and limit.
use v5.36;

sub show (@fields) { say join '|', map { $_ // 'undef' } @fields }
show split ' ',       "  a b\t c ";
show split /,/,       ',a,,b,,';
show split /,/,       ',a,,b,,', -1;
show split /::/,      'a::b::c', 2;
show split //,        'abc';
show split /^/,       "a\nb\n";
show split /(-)|\s+/, 'a-b  c';
show split /(?=[A-Z])/, 'CamelCaseName';
