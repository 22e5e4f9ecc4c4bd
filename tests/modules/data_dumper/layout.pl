# Each style of indentation, with objects, patterns, globs and references to what has been printed.
use v5.36;
use Data::Dumper;

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
my $list = [ 1, {}, [] ];
my $data = bless { list => $list, again => $list, element => \$list->[0], "k\x{100}" => [ qr{a/b}i, \*STDOUT, \\'x' ] }, 'Box';
$data->{self} = [ $data, bless( \my $empty, 'Cell' ), sub { } ];
for my $indent ( 0 .. 3 ) {
    print Data::Dumper->new( [ $data, $list ], [qw(data *list)] )->Indent($indent)->Sortkeys(1)->Purity( $indent == 1 )->Dump;
}
print Dumper( *STDOUT{IO}, \substr( my $text = 'abc', 1 ), \v1, ${qr/x/}, \${qr/x/} );
