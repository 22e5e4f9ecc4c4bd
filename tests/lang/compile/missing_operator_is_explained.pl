# Before the syntax error comes a guess at what was left out.
# library: 5.36
use v5.36;
local $SIG{__WARN__} = sub ($message) { print $message =~ s/[(]eval \d+[)]/EVAL/r };
my ( $width, $height );
for my $source ( '$width $height', '$width @ARGV', 'announce "it"' ) {
    eval "$source; 1" or say 'refused';
}
