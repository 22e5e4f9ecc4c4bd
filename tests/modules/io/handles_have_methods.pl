# expected output: from a run under perl
# The methods of IO::Handle, IO::File, IO::Seekable and IO::Poll that are not written in Perl.
use v5.36;
use IO::File;
use IO::Poll;

my $file = IO::File->new_tmpfile;
$file->print("one\ntwo\nthree\n");
say $file->flush;
$file->seek(0, SEEK_SET);
print $file->getline;
my $position = $file->getpos;
$file->ungetc(ord '>');
print $file->getlines;
$file->setpos($position);
print $file->getline;
say $file->input_line_number;

pipe my $reader, my $writer or die $!;
say $reader->blocking(0), $reader->blocking;
say defined(sysread $reader, my $nothing, 1) ? 'read' : $!{EAGAIN} ? 'would block' : $!;
my $poll = IO::Poll->new;
$poll->mask($reader => POLLIN);
say $poll->poll(0.01);
$writer->syswrite('x');
say $poll->poll(5), ' ', $poll->events($reader);
