use v5.36;

'a' =~ /(?<letter>a)/ or die;
my @read = ( $1, $+{letter}, scalar( 'b' =~ /(?<letter>b)/ ) );
say "@read";
