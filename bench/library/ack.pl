# Debian's ack, searching part of Perl's library with context lines.
use v5.36;
use Config;

local ($0, @ARGV) = ('/usr/bin/ack', qw(--noenv --sort-files --perl -C1 -i), '\bcroak\b.*\$\w+', "$Config{privlib}/");
do $0;
die $@ if $@;
