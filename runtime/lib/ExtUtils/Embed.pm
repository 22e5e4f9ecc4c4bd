package ExtUtils::Embed;

# The flags and the glue for a C program that embeds Skein as it would perl. Under -e they are printed.
use v5.36;
use Config;
use Exporter 'import';

our $VERSION = '1.35';
our @EXPORT  = qw(xsinit ldopts ccopts ccflags ccdlflags perl_inc);    ## no critic (ProhibitAutomaticExportation)

sub _give ($is_wanted, $text) { return defined $is_wanted && $0 ne '-e' ? $text : print " $text " }

sub _include_flag () { return "-I$Config{archlibexp}/CORE" }

sub perl_inc  (@) { return _give wantarray, _include_flag }
sub ccflags   (@) { return _give wantarray, $Config{ccflags} }
sub ccdlflags (@) { return _give wantarray, $Config{ccdlflags} }
sub ccopts    (@) { return _give wantarray, "$Config{ccflags} " . _include_flag }

sub ldopts (@) {
    my $folder = $Config{archlibexp} =~ s{(?:/[^/]+){2}\z}{}r;
    return _give wantarray, "-L$folder -Wl,-rpath,$folder -lskein $Config{perllibs}";
}

# No module is linked statically, so there is only DynaLoader to name.
sub xsinit ($file = undef, @) {
    my %options = map { $ARGV[$_] => $ARGV[$_ + 1] } grep { $ARGV[$_] eq '-o' } 0 .. $#ARGV;
    $file //= $options{-o} // 'perlxsi.c';
    my $glue = <<'END';
#include "EXTERN.h"
#include "perl.h"
#include "XSUB.h"

EXTERN_C void boot_DynaLoader(pTHX_ CV* cv);
EXTERN_C void xs_init(pTHX) { newXS("DynaLoader::boot_DynaLoader", boot_DynaLoader, __FILE__); }
END
    return print $glue if $file eq 'STDOUT';
    open my $out, '>', $file or die "Can't write $file: $!\n";
    print {$out} $glue;
    close $out or die "Can't write $file: $!\n";
    return 1;
}

1;
