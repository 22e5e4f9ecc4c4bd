# `local *name = REFERENCE` hides only the variable of that kind; assigning a glob hides them all.
use v5.36;

our ( $item, @item, $other ) = ( 'scalar', 'array' );
{
    local *item = ['temporary'];
    say "$item @item";
}
{
    local *item = *other;
    say $item // 'hidden';
}
say "$item @item";
