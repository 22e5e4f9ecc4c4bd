use v5.36;

# The pipe comes first. Then a shell's limit leaves the script with no descriptor beyond it.
my $script = <<'END';
    pipe my $reader, my $writer or die;
    select undef, undef, undef, 0.001;
    print "slept\n";
    print eval { <$reader>; 1 } ? "read\n" : $@ =~ s/ at -e.*//r;
END
exec 'sh', '-c', 'ulimit -n 5; exec "$0" -e "$1" 3>&- 4>&-', $^X, $script or die "Can't run sh: $!";
