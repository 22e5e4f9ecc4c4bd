# With `my Class $object`, a key that is not one of the class's fields is refused at compile time.
use v5.36;

package Account { use fields qw(balance) }

for my $key (qw(balance balanse)) {
    say eval "sub { my Account \$account; \$account->{$key} }" ? "$key compiles" : $@ =~ s/ at .*//sr;
}
