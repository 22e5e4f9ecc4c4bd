# Runs an installed Perl program under this interpreter and under the system's perl, and says whether they agree.
package SameAsPerl;

use v5.36;
use Exporter   qw(import);
use IPC::Open3 qw(open3);
use Symbol     qw(gensym);

our @EXPORT_OK = qw(compare write_file);

sub write_file ( $path, $bytes ) {
    open my $out, '>:raw', $path or die "$path: $!";
    print {$out} $bytes;
    close $out or die "$path: $!";
    return $path;
}

sub _outcome (@command) {
    my $pid = open3( my $in, my $out, my $errors = gensym, @command );
    close $in or die "close: $!";
    my ( $output, $complaints ) = map { join q{}, readline $_ } $out, $errors;
    waitpid $pid, 0;
    die "@command printed nothing: $complaints" if $output eq q{};
    return "status $?\n$output\n$complaints";
}

sub compare ( $label, $program, @arguments ) {
    my ( $expected, $actual ) = map { _outcome( $_, "/usr/bin/$program", @arguments ) } '/usr/bin/perl', $^X;
    say $actual eq $expected ? "$label: same" : "$label: perl gave $expected\nbut this gave $actual";
    return;
}

1;
