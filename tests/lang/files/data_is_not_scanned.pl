# What follows __DATA__ is never read as Perl, even if it looks like a line directive or a conflict marker.
use v5.36;

print while <DATA>;
__DATA__
# line 5 "elsewhere"
<<<<<<< ours
=head1 Not documentation
