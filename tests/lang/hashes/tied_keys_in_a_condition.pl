use v5.36;

sub TIEHASH  { bless [] , shift }
sub FIRSTKEY { say 'first'; 1 }
sub NEXTKEY  { say 'next';  undef }
tie my %table, __PACKAGE__;
say 'has keys' if keys %table;
