# An undefined key warns once, whether or not the hash is tied.
use v5.36;
use Tie::Hash;

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ value .*//r };
tie my %tied, 'Tie::StdHash';
my $key;
$tied{$key} = 1;
say 'stored';
say $tied{$key};
