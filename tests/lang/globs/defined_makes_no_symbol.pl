# Asking whether a name is defined does not bring it, or its package, into being.
use v5.36;
no strict 'refs';

my %names = ( version => 'Absent::VERSION' );
say defined ${ $names{version} } ? 'scalar'  : 'no scalar';
say defined *{ $names{version} } ? 'glob'    : 'no glob';
say exists $::{'Absent::'}       ? 'package' : 'no package';
