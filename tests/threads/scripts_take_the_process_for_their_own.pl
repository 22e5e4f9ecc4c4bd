# Under --concurrent, what one script does to "its process" leaves the other as it was.
use v5.36;
use File::Temp ();

my $folder    = File::Temp->newdir;
my $bystander = <<'END';
$SIG{USR1} = sub { print "signalled\n" };
my $start = $$;
select undef, undef, undef, 0.3;
print 'went on', system('sh', '-c', 'exit 2') >> 8 == 2 ? q{} : ' without its child', "\n";
END
my %scripts = (
    exec      => 'END { print "END\n" } exec "sh", "-c", "echo replaced; exit 4"',
    quit      => 'END { print "END\n" } require POSIX; POSIX::_exit(5)',
    kill      => 'END { print "END\n" } kill TERM => $$; print "survived\n"',
    handler   => '$SIG{USR1} = sub { print "own handler\n" }; kill USR1 => $$',
    ignoring  => '$SIG{CHLD} = "IGNORE"; select undef, undef, undef, 0.5',
    redirect  => 'open STDOUT, ">", "/dev/null"; close STDIN; print "unseen\n"; select undef, undef, undef, 0.5',
    forking   => 'my $own = $$; if (fork) { wait; print $? >> 8, "\n" } else { exit(getppid == $own ? 6 : 7) }',
    user      => 'eval { $> = 12345 }; print $@ =~ s/ at .*//r',
    directory => 'eval { chroot "/" }; print $@ =~ s/ at .*//r',
);

sub save ( $name, $text ) {
    open my $file, '>', "$folder/$name.pl" or die $!;
    print {$file} '$| = 1;', $text;
    close $file;
    return "$folder/$name.pl";
}
my $other = save 'bystander', $bystander;
for my $name ( sort keys %scripts ) {
    my $script = save $name, $scripts{$name};
    my @lines  = qx{$^X --concurrent $other $script};
    chomp @lines;
    say "$name: ", join( '; ', sort @lines ), '; status ', $? >> 8;
}

my @scripts = ( save( 'catching', '$SIG{TERM} = sub { print "caught\n"; exit }; print "ready\n"; sleep 60' ), save( 'plain', 'sleep 60' ) );
my $pid = open my $output, '-|', $^X, '--concurrent', @scripts or die $!;
readline $output;
kill TERM => $pid;
print readline $output;
close $output;
say 'status ', $? >> 8;
