# DynaLoader's search for libraries. `bootstrap` and the functions that load are native: see runtime/xs/loading.
package DynaLoader;

use strict;
use warnings;

our ( $dl_dlext, $dl_so, $dl_debug ) = ( 'skein.so', 'so', 0 );
our ( @dl_librefs, @dl_modules, @dl_shared_objects, @dl_require_symbols, @dl_resolve_using );
our @dl_library_path = ( qw(/usr/local/lib), _architecture_folders(), split /:/, $ENV{LD_LIBRARY_PATH} // q{} );

# Debian's libraries are in a folder that is named like the one with perl's own compiled modules.
sub _architecture_folders {
    my ($triplet) = map { ref ? () : m{\A/usr/lib/([^/]+-linux-[^/]+)/perl} } @INC;
    return map { $triplet ? ( "$_/$triplet", $_ ) : $_ } qw(/usr/lib /lib);
}

sub _file_names_for {
    my ($name) = @_;
    return ( "lib$1.$dl_so", "lib$1.a" ) if $name =~ /\A-l(.*)/s;
    return ( $name =~ /[.]\Q$dl_so\E\z/ ? () : "$name.$dl_so", $name =~ m{/} ? () : "lib$name.$dl_so", $name );
}

sub dl_findfile {
    my ( @folders, @found );
    for my $name (@_) {
        if    ( $name =~ m{/} && -f $name ) { push @found,   $name }
        elsif ( $name =~ /\A-L(.*)/s )      { push @folders, $1 }
        elsif ( $name =~ m{/} && -d $name ) { push @folders, $name }
        else {
            my @files = _file_names_for($name);
            my @paths = map { my $folder = $_; map {"$folder/$_"} @files } @folders, @dl_library_path;
            push @found, ( grep {-f} @paths )[0] // ();
        }
    }
    return wantarray ? @found : $found[0];
}

sub dl_expandspec {
    my ($path) = @_;
    return -f $path ? $path : undef;
}

sub dl_find_symbol_anywhere {
    my ($name) = @_;
    return ( grep {defined} map { dl_find_symbol( $_, $name ) } @dl_librefs )[0];
}

# An object stays for as long as its runtime, and the dynamic linker does not list its undefined symbols.
sub dl_unload_file   {0}
sub dl_undef_symbols { }

sub croak {
    require Carp;
    goto &Carp::croak;
}

1;
