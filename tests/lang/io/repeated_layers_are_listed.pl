# A layer that is pushed again and again is there that many times, and text still gets through.
use v5.36;
for my $layer (qw{:encoding(UTF-8) :encoding(latin1) :perlio :unix}) {
    open my $file, '+>', undef or die $!;
    binmode $file, $layer or die $! for 1 .. 150;
    my $count = () = PerlIO::get_layers($file);
    binmode $file, ':pop' for 1 .. 2;
    print {$file} "text\n";
    seek $file, 0, 0;
    print "$layer $count ", scalar( () = PerlIO::get_layers($file) ), q{ }, scalar <$file>;
}
