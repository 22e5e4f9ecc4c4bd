# A cut image thaws to undef, and nonsense or too much depth is an error.
# library: 5.36
use v5.36;
use Storable qw(dclone nfreeze thaw);
my $image = nfreeze( { list => [ 1, 'two', \3 ] } );
say 'thawed when cut: ', scalar grep { defined thaw( substr $image, 0, $_ ) } 2 .. length($image) - 1;

for my $bad ( "\5", "\5\13\377", "\5\13\0\0\0\0\7", "\5\13\22\3\5", "\77\0" ) {
    eval { thaw($bad); 1 } or say $@ =~ s/ at .*//sr;
}

my $deep;
$deep = [$deep] for 1 .. 2000;
eval { dclone($deep); 1 } or say $@ =~ s/ at .*//sr;
