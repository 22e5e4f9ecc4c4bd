# Skein cannot turn a sub back into source. Modules that load B::Deparse in case they need it still compile.
package B::Deparse;

use strict;
use warnings;
use B ();

our $VERSION = '1.64';

sub new { bless {}, $_[0] }

sub AUTOLOAD {
    our $AUTOLOAD;
    my ( undef, $file, $line ) = caller;
    die "$AUTOLOAD is not supported by Skein, which has no perl op tree to deparse at $file line $line.\n";
}

sub DESTROY { }

1;
