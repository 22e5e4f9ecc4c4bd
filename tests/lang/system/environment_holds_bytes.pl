# However a value gets into %ENV, it is kept as a string of bytes.
use v5.36;
local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
sub kind ($value) { return !defined $value ? 'undef' : ref $value ? 'reference' : utf8::is_utf8($value) ? 'wide' : 'bytes' }
sub fill          { $_[0] = []; return }

@ENV{qw(ONE TWO)} = ( [], {} );
say 'slice: ', join q{ }, map { kind($_) } @ENV{qw(ONE TWO)};
fill( $ENV{NEW} );
say 'argument: ', kind( $ENV{NEW} );
my $alias = \$ENV{ONE};
$$alias = \1;
say 'alias: ', kind( $ENV{ONE} );
undef $ENV{ONE};
say 'undef: ', kind( $ENV{ONE} );
{
    local %ENV = ( ONLY => [] );
    say 'local hash: ', kind( $ENV{ONLY} );
    $_ = {} for values %ENV;
    say 'values: ', kind( $ENV{ONLY} );
    local $ENV{ONLY} = \2;
    say 'local element: ', kind( $ENV{ONLY} );
}
$ENV{TWO} = substr "\xE9\x{100}", 0, 1;
printf "%s %vx\n", kind( $ENV{TWO} ), $ENV{TWO};
$ENV{TWO} = "\x{100}";
printf "%s %vx\n", kind( $ENV{TWO} ), $ENV{TWO};
$ENV{THIRD} = 1 / 3;
say $ENV{THIRD} * 3;

$ENV{LIST} = 'a:b';
say "$1 ", pos $ENV{LIST} while $ENV{LIST} =~ /(\w)/g;
