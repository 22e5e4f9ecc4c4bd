# A deleted package lasts while it has objects, and takes the packages inside it along when it goes.
use v5.36;
no strict 'refs';    ## no critic (ProhibitProlongedStrictureOverride) -- the subject of the whole file
sub Noisy::DESTROY ($self) { say "freed $$self"; return }
${"Plugin::Inner::$_"} = do { bless \( my $inner = 'inner' ), 'Noisy' } for 'variable';
*{"Plugin::$_"} = sub {'hello'} for 'greet';
my $object = bless [], join '', 'Plug', 'in';
delete $::{'Plugin::'};
say 'deleted';
say $object->greet;
undef $object;
say 'done';
