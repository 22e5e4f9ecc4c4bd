# use builtin gives its functions to one block.
# library: 5.36
use v5.36;
no warnings 'experimental::builtin';

{
    use builtin qw(true is_bool trim indexed ceil floor created_as_number reftype);
    say join q{|}, is_bool(true), is_bool(1), trim("\x{2003} a b\n"), indexed(qw(x y)), ceil(1.5), floor(-1.5);
    my $number = 3;
    say "$number ", created_as_number($number), q{ }, reftype( [] );
}
say main->can('trim') ? 'in the package' : 'not in the package';
eval 'trim("x"); 1' or say $@ =~ s/ at .*//sr;

local $SIG{__WARN__} = sub ($message) { say $message =~ s/ at .*//sr };
eval 'use warnings; my $x; $x = builtin::ceil($_) for 1 .. 3; 1' or die;
