# A handle comes before a class of the same name, even after a call on one of the class's objects.
use v5.36;
use Symbol 'qualify_to_ref';

sub Lines::getline { return "from the class\n" }
my $object = bless [], 'Lines';
my $handle = qualify_to_ref('Lines');
require IO::File;
open $handle, '<', \"from the handle\n" or die $!;
print $object->getline;
print 'Lines'->getline;
close $handle or die $!;
