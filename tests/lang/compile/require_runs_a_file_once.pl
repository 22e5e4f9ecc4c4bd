# require searches `@INC`, runs a file once, and wants a true value; `do` runs it each time.
# library: 5.36
use v5.36;
my $folder = ($ENV{TMPDIR} // '/tmp') . "/require-$$";
mkdir $folder or die $!;
my %source = ('Good.pm' => 'print "loading\n"; sub Good::name { __PACKAGE__ } 7', 'False.pm' => '0', 'Dies.pm' => 'die "no\n"');
for my $name (keys %source) {
    open my $file, '>', "$folder/$name" or die $!;
    print {$file} $source{$name};
}
unshift @INC, $folder;
say require Good;
say require Good;
say do 'Good.pm';
say Good::name(), ' ', $INC{'Good.pm'} eq "$folder/Good.pm";
for my $name (qw(False.pm Dies.pm Dies.pm Absent.pm)) {
    eval { require $name };
    print $@ =~ s/ \(\@INC contains: .*\)//r;
}
unlink map { "$folder/$_" } keys %source;
rmdir $folder;
