# A hook may list folders, and may say through $INC where the search is to go on.
use v5.38;
require strict;
my $library = $INC{'strict.pm'} =~ s{/strict.pm\z}{}r;
sub Folders::INCDIR ( $, $name ) { say "folders for $name at $INC"; return ( '/nowhere', $library ) }
my $skipper = sub { say "skipping from $INC"; $INC++; return };
local @INC = ( $skipper, sub { die 'not reached' }, bless [], 'Folders' );
require integer;
say $INC{'integer.pm'} eq "$library/integer.pm" ? 'found' : $INC{'integer.pm'};
