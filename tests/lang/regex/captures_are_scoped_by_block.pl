# A match lasts until the end of its block, and a failed one changes nothing.
use v5.36;

'outer' =~ /(out)/;
{
    'inner' =~ /(in)/;
    say $1;
}
say $1;
'other' =~ /(none)/;
say $1;
sub peek { return $1 }
sub clobber { 'sub' =~ /(sub)/; return }
clobber();
say peek();
my $text = 'kept';
$text =~ /(ep)/;
$text = 'changed';
say $1;
