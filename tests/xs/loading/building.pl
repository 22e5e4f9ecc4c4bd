# Module::Build and cpanm build a module, which then comes before Skein's own. One that needs perl's pads does not link.
# needs: cpanminus libmodule-build-perl
use v5.36;
use File::Path qw(make_path);

chdir $ENV{TMPDIR} or die $!;
local @ENV{qw(HOME PERL5LIB)} = ( $ENV{TMPDIR}, "$ENV{TMPDIR}/site/lib/perl5" );

sub distribution ( $name, $body ) {
    my %files = (
        'Build.PL'     => "use Module::Build; Module::Build->new(module_name => '$name', dist_abstract => 'A test')->create_build_script",
        "lib/$name.pm" => "package $name;\nour \$VERSION = 1;\nrequire XSLoader; XSLoader::load(); 1",
        "lib/$name.xs" => qq{#include "EXTERN.h"\n#include "perl.h"\n#include "XSUB.h"\n\nMODULE = $name PACKAGE = $name\n\n}
            . "int\nanswer()\n  CODE:\n    RETVAL = $body;\n  OUTPUT:\n    RETVAL\n",
    );
    make_path("$name/lib");
    while ( my ( $path, $text ) = each %files ) {
        open my $out, '>', "$name/$path" or die $!;
        print {$out} $text;
        close $out or die $!;
    }
    return;
}

distribution( Clone => 42 );
my $log = qx{tar czf Clone-1.tar.gz Clone && $^X -S cpanm --verbose --local-lib site Clone-1.tar.gz 2>&1};
print $? ? $log : qx{$^X -MClone -le 'print Clone::answer()'};

distribution( Pads => '({ int pad_findmy_pv(const char*, int); pad_findmy_pv("$x", 0); })' );
print grep {/Skein's/} qx{cd Pads && ($^X Build.PL && $^X Build) 2>&1};
