# A handle with the :mmap layer reads, tells and seeks like any other.
use v5.36;

open my $in, '<:mmap', __FILE__ or die $!;
say join q{ }, PerlIO::get_layers($in);
print scalar <$in>;
say tell $in;
seek $in, 2, 0;
read $in, my $words, 8;
say $words;
