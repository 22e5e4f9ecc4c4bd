# Asking whether a name is defined does not bring it, or its package, into being.
use v5.36;

my %names = ( version => 'Absent::VERSION' );
{
    no strict 'refs';
    say defined ${ $names{version} } ? 'scalar' : 'no scalar';
    say defined *{ $names{version} } ? 'glob'   : 'no glob';
}
say exists $::{'Absent::'} ? 'package' : 'no package';
