# `%^H` set while compiling belongs to the enclosing block, and caller reports it.
use v5.36;

sub hint { ((caller 0)[10] // {})->{mode} // 'none' }
sub strict_refs { (caller 0)[8] & 2 ? 'strict' : 'lax' }
say hint(), ' ', strict_refs();
{
    BEGIN { $^H{mode} = 'fast' }
    no strict 'refs';
    say hint(), ' ', strict_refs();
    say eval 'hint()';
}
say hint(), ' ', strict_refs();
