# %Config, which describes Skein rather than the perl whose library it uses. modules/config.cpp has the settings.
package Config;

use strict;
use warnings;

our $VERSION   = "$]";
our @EXPORT    = ('%Config');
our @EXPORT_OK = qw(myconfig config_sh config_vars config_re compile_date local_patches header_files
    bincompat_options non_bincompat_options);

sub import {
    my ( undef, @names ) = @_;
    my $user = caller;
    no strict 'refs';
    for my $name ( @names ? @names : @EXPORT ) {
        if ( $name eq '%Config' ) {
            *{"${user}::Config"} = \%Config::Config;
            next;
        }
        grep { $_ eq $name } @EXPORT_OK or die qq{"$name" is not exported by the Config module\n};
        *{"${user}::$name"} = \&{$name};
    }
    return;
}

# Scripts override a setting through `tied %Config`, so this is a real tie.
sub TIEHASH  { bless _settings(), $_[0] }
sub FETCH    { $_[0]{ $_[1] } }
sub EXISTS   { exists $_[0]{ $_[1] } }
sub FIRSTKEY { keys %{ $_[0] }; scalar each %{ $_[0] } }
sub NEXTKEY  { scalar each %{ $_[0] } }
sub STORE    { die "%Config::Config is read-only\n" }
sub DELETE   { STORE() }
sub CLEAR    { STORE() }
tie our %Config, __PACKAGE__;

sub _names_matching {
    my ($pattern) = @_;
    return grep {/\A(?:$pattern)\z/} sort keys %Config;
}

sub _assignment { "$_[0]='" . ( $Config{ $_[0] } // 'undef' ) . q{'} }

sub config_re { map { _assignment($_) } _names_matching(@_) }

sub config_sh { join q{}, map {"$_\n"} config_re('.*') }

# A colon before a query leaves out the names, and one after it the line ends.
sub config_vars {
    for my $query (@_) {
        my ( $bare, $pattern, $inline ) = $query =~ /\A(:?)(.*?)(:?)\z/s;
        my @names = $pattern =~ /\W/ ? _names_matching($pattern) : $pattern;
        print "$pattern: not found\n" if !@names;
        for my $name (@names) {
            my $value = exists $Config{$name} ? $Config{$name} // 'undef' : 'UNKNOWN';
            print $bare ? q{} : "$name=", "'$value'", $inline ? q{ } : ";\n";
        }
    }
    return;
}

sub myconfig {
    my @sections = (
        [ Platform => qw(osname osvers archname skein_version useithreads use64bitint uselongdouble) ],
        [ Numbers  => qw(intsize longsize ptrsize doublesize byteorder ivtype ivsize nvtype nvsize) ],
        [ Library  => qw(privlib archlib extensions) ],
    );
    my $text = "Summary of my perl5 (revision 5 version $Config{patchlevel} subversion $Config{subversion}) configuration:\n";
    for my $section (@sections) {
        my ( $title, @names ) = @{$section};
        $text .= join q{}, "  $title:\n", map { "    $_=" . ( $Config{$_} // 'undef' ) . "\n" } @names;
    }
    return "$text\n";
}

sub header_files { return qw(EXTERN.h XSUB.h config.h patchlevel.h perl.h perlio.h) }

# Skein has no patch level and no options that change its binary interface, and its builds are not dated.
sub compile_date          {return}
sub local_patches         {return}
sub bincompat_options     {return}
sub non_bincompat_options {return}

1;
