# A module is the same with CRLF, a byte order mark, no last newline, or spaces and accents in its path.
use v5.36;

my $source = qq{use strict;\nmy \$text = <<"END";\none\nEND\n\n=pod\n\n=cut\n\n"\$text" . __LINE__;\n};
my %forms  = (crlf => $source =~ s/\n/\r\n/gr, mark => "\xef\xbb\xbf$source", unended => $source =~ s/\n\z//r);
for my $name (sort keys %forms) {
    my $path = "$ENV{TMPDIR}/caf\xc3\xa9 $name.pl";
    open my $file, '>', $path or die $!;
    print {$file} $forms{$name};
    close $file or die $!;
    say "$name: ", (do($path) // $@) =~ s/\n/|/r;
}
