# While *__ANON__ is an alias, `caller` gives that name to anonymous subs.
use v5.36;

my $name_of_caller = sub { ( caller 1 )[3] };
say sub { local *__ANON__ = 'handler'; $name_of_caller->() }->();
say sub { $name_of_caller->() }->();
