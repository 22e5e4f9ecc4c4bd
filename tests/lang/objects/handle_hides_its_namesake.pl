# A handle comes before a class of the same name, even after a call on one of the class's objects.
use v5.36;
use feature 'bareword_filehandles';

sub Lines::getline { return "from the class\n" }
open Lines, '<', \"from the handle\n" or die $!;    ## no critic (InputOutput::ProhibitBarewordFileHandles)
print bless([], 'Lines')->getline;
print 'Lines'->getline;
close Lines or die $!;
