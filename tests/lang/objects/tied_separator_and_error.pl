# `print` and `warn` go through a tie on $, and on $@.
use v5.36;

package Fixed {
    sub TIESCALAR ($class, $value) { return bless \$value, $class }
    sub FETCH     ($self)          { return $$self }
    sub STORE     ($self, $value)  { return }
}

tie $,, 'Fixed', '-';
say 1, 2, 3;
untie $,;

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
tie $@, 'Fixed', 'fixed';
warn;
untie $@;
