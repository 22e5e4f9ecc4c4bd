# %Config is read-only and says what perl's would about the language.
# library: 5.36
use strict;
use warnings;
use Config qw(%Config config_vars config_re);

print "@Config{qw(version osname ivsize d_fork path_sep)}\n";
print +( split q{ }, $Config{sig_name} )[15], "\n";
print "has List::Util\n" if $Config{extensions} =~ m{\bList/Util\b};
eval { $Config{osname} = 'plan9'; 1 } or print $@;
config_vars(qw(ivsize :nvsize no_such_setting));
print "$_\n" for config_re('[iu]vsize');
