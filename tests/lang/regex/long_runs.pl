# A run of a class ends at the first character outside it, however long it is, and failing takes no quadratic time.
use v5.36;

for my $class ( 'x', '[xX]', '\w', '[^!]', '[a-cx-z0-4]', '[acegikx]', '[^\W\d]' ) {
    for my $start ( q{}, "\x{100}" ) {
        my @wrong = grep { ( $start . 'x' x $_ . q{!} . 'x' x 99 ) !~ /^\x{100}?($class+)!x*\z/ || length $1 != $_ } 1 .. 170, 5000;
        push @wrong, grep { ( 'x' x $_ . q{!} . 'x' x 99 ) !~ /^($class+)/ || length $1 != $_ } 1 .. 170;
        say "$class: wrong for (@wrong)";
    }
}
my $long = 'x' x 300_000;
say $long       =~ /^x+\z/         ? 'match'     : 'no match';
say "${long}y"  =~ /^x+\z/         ? 'match'     : 'no match';
say "${long}yz" =~ /^([x-z])+\z/   ? "$1 $-[1]"  : 'no match';
say $long       =~ /x.*x.*zq/      ? 'match'     : 'no match';
say 'a' x 900   =~ /(\w+)\w*\d/    ? 'match'     : 'no match';
say 'a' x 900 . '1' =~ /(\w+)\w*\d/ ? length $1  : 'no match';
