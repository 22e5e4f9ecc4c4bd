package Command;

# Runs the binary under test, for the cases in this folder.
use v5.36;
use Exporter 'import';
our @EXPORT_OK = qw(skein);

# Gives its output, STDERR included, and in list context its exit status too.
sub skein (@arguments) {
    open my $output, '-|', 'sh', '-c', '"$@" 2>&1', 'sh', $^X, @arguments or die $!;
    my $text = do { local $/ = undef; <$output> };
    close $output;
    return wantarray ? ($text, $? >> 8) : $text;
}

1;
