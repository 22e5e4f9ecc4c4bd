# DATA reads the text after the program, and an error names the last line read.
use v5.36;

print scalar <DATA>;
eval { die 'stopped' };
print $@;
while (<DATA>) { chomp; say "$.: $_" }
__DATA__
first
second $not @code
third
