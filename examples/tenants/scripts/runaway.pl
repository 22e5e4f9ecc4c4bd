use v5.36;

# Each call is stopped by its budget, and the other tenants hardly notice.
sub handle ($query) { 1 while 1; return }
