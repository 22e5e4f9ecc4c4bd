# clone copies containers and keeps sharing, classes and weakness; code is shared, and a depth stops the copying.
use v5.36;
use Clone        qw(clone);
use Scalar::Util qw(isweak weaken);

my $list = [ 1, { deep => 2 } ];
my $data = bless { first => $list, second => $list, code => sub { 3 }, pattern => qr/x/ }, 'Box';
weaken( $data->{self} = $data );

my $copy = clone($data);
$copy->{first}[1]{deep} = 'changed';
say join q{ }, ref $copy, $list->[1]{deep}, $copy->{second}[1]{deep}, $copy->{pattern};
say 'same code' if $copy->{code} == $data->{code};
say 'weak'      if isweak( $copy->{self} ) && $copy->{self} == $copy;
my $shallow = clone( $list, 1 );
say 'shallow' if $shallow != $list && $shallow->[1] == $list->[1];
say clone('plain');
