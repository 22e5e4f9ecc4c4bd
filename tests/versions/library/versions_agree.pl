# $], $^V and %Config name the library's release, and `use VERSION` allows the later ones too.
use v5.36;
use Config;
my ($path) = grep {-f} map {"$_/Config.pm"} @INC;
open my $file, '<', $path or die "Config.pm: $!";
my ($version) = join( q{}, <$file> ) =~ /^\s*version => '(.*)'/m;
say join ' ', map { $_ eq $version ? 'same' : $_ } $Config{version}, sprintf( '%vd', $^V ), substr version->new($])->normal, 1;
say eval "require $_" ? "$_ is there" : $@ =~ s/--.*//sr for qw(v5.44 v5.46);
