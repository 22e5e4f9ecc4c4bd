use v5.36;

sub is_missing { $!{ENOENT} }
say Errno::ENOENT();
