# A failed file operation returns false and sets `$!`.
use v5.36;

no warnings 'io';
say open(my $missing, '<', 'no/such/file') ? 'opened' : 'failed: ' . ($! + 0) . " $!";
open my $closed, '<', __FILE__ or die $!;
close $closed;
say print({$closed} 'text') ? 'printed' : "failed: $!";
say readline($closed) // 'undef';
