# A script or a module is the same with CRLF, a byte order mark, no last newline, or spaces and accents in its path.
use v5.36;
use lib '../scheduling';
use Command 'skein';

my $source = <<'END_OF_SOURCE';
use strict;
my $text = <<"END" . <<~'INDENTED' . "two
one
END
  indented
  INDENTED
lines";

=pod

=cut

format STDOUT =
@<<< @>>>
__LINE__, __FILE__ =~ /caf..\x20/
.
write;
print $text =~ tr/\n\r/|?/r, "\n";
1;
END_OF_SOURCE
my %forms = (crlf => $source =~ s/\n/\r\n/gr, mark => "\xef\xbb\xbf$source", unended => $source =~ s/\n\z//r);
for my $name (sort keys %forms) {
    my $folder = "$ENV{TMPDIR}/caf\xc3\xa9 $name";
    mkdir $folder or die $!;
    open my $file, '>', "$folder/Sample.pm" or die $!;
    print {$file} $forms{$name};
    close $file or die $!;
    print "$name script: ", scalar skein "$folder/Sample.pm";
    print "$name module: ", scalar skein "-I$folder", '-MSample', '-e1';
}
