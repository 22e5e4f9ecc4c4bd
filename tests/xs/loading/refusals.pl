# An object that Skein cannot use is refused by name, with the way to build one.
use v5.36;
use Config;
use File::Path qw(make_path);

my $scratch = $ENV{TMPDIR};
sub shown ($message) { return $message =~ s/\Q$scratch\E/DIR/gr =~ s/ at \S+ line .*/\n/sr }

my ($built) = grep {-f} map {"$_/auto/Probe/Probe.$Config{dlext}"} @INC;
open my $in, '<:raw', $built or die $!;
my $object = do { local $/; <$in> };

sub load_as ( $name, $bytes, @switches ) {
    make_path("$scratch/$name/auto/Probe");
    my $extension = $name eq 'for_perl' ? 'so' : $Config{dlext};
    open my $out, '>:raw', "$scratch/$name/auto/Probe/Probe.$extension" or die $!;
    print {$out} $bytes;
    close $out or die $!;
    local $ENV{PERL5LIB} = "$scratch/$name";
    open my $child, '-|', $^X, @switches, '-MXSLoader', '-e', 'eval { XSLoader::load("Probe", 2) }; print $@' or die $!;
    print shown( join q{}, <$child> );
    return;
}

load_as( for_perl => $object =~ s/Skein XS ABI 1\./Perl_xs_handsh./r );
load_as( old_abi  => $object =~ s/Skein XS ABI 1\./Skein XS ABI 0./r );
load_as( newer    => $object =~ s/ sv_setiv / sv_setxv /r );
load_as( stale    => $object );
load_as( denied   => $object, '--deny=network' );
eval { XSLoader::load('Not::Built') } if require XSLoader;
print shown($@);
