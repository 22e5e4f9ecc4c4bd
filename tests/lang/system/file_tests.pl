# File tests give undef for a missing file, share the status behind _, and can be stacked.
use v5.36;

my $folder = "/tmp/skein-test-$$";
mkdir $folder or die "$folder: $!";
chdir $folder or die "$folder: $!";
END { system "rm", "-rf", $folder }
sub show (@values) { say join '|', map { $_ // 'undef' } @values }
sub create ($name, $text) {
    open my $file, '>', $name or die $!;
    print {$file} $text;
    close $file or die $!;
}

create('text', "hello\n");
create('empty', '');
create('binary', "\0\1\2");
symlink 'text', 'link';
for my $name (qw(text empty binary link missing)) {
    show $name, -e $name, -f _, -d _, -s _, -z _, -l $name, -T $name, -B $name;
}
show -d '.', -f -r 'text', -d -r 'text', -f -r 'missing';
stat 'text';
say eval { -l _; 1 } ? 'lived' : $@ =~ s/ at .*//sr;

open my $handle, '<', 'text' or die $!;
show -s $handle, -T $handle, scalar <$handle>;

package Anything { use overload '-X' => sub ($, $letter, @) { "tested $letter" }; }
my $object = bless [], 'Anything';
show -f $object, -M $object;
