# eval gives its block's value or leaves the error in `$@`.
use v5.36;

say eval { 'value' }, " [$@]";
my @list = eval { die 'no ', 'newline' };
print scalar @list, " $@";
eval { die "newline\n" };
print $@;
eval { die };
print $@;
eval { eval { die "inner\n" }; die };
print $@;
eval { die {code => 42} };
say $@->{code};
sub returns_from_eval { eval { return 'eval' }; 'sub' }
say returns_from_eval(), " [$@]";
