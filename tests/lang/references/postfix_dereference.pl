# An arrow and a sigil after a reference dereference it.
use v5.36;

my $data = {list => [1, 2, 3], map => {a => 1, b => 2}, text => \'s', code => sub { 'called' }};
say join ' ', $data->{list}->@*, $data->{list}->$#*, $data->{list}->@[0, 2], $data->{list}->%[1];
say join ' ', sort(keys $data->{map}->%*), $data->{map}->@{qw(b a)}, $data->{map}->%{'a'};
say join ' ', $data->{text}->$*, $data->{code}->&*;
push $data->{fresh}->@*, 4, 5;
say "$data->{fresh}->@* $data->{list}->@[0, 1]";
