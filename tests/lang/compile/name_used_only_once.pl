# A package variable that is named just once may be a typing mistake.
use v5.36;
use warnings;

BEGIN { $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r } }
$Shop::total = 1;
$Shop::totel = $Shop::total;
$Shop::VERSION = 2;
{
    no warnings 'once';
    $Shop::quiet = 3;
}
