# Vendors' additions, private-use ranges and nearest matches are those of Encode's own tables.
use v5.36;
use Encode;
for (
    [ cp932 => 'a0 8740' ], [ cp936 => 'a140 80' ], [ cp949 => 'c9a1' ], [ cp950 => '8140 fa40' ],
    [ 'euc-jp'   => 'ada1 8fa1a1 8fa2b7' ], [ 'big5-eten' => 'c6e7 c7f3' ], [ 'big5-hkscs' => '8e69 90ba' ],
    [ MacRoman => '7f' ], [ cp1006 => 'b1 b2' ], [ symbol => 'd4' ]
    )
{
    my ( $name, $codes ) = @$_;
    printf "%s %vx %s\n", $name, decode( $name, pack 'H*', $codes =~ s/ //gr ), unpack 'H*', encode( $name, "\xE9\xA5\x{E000}" );
}
