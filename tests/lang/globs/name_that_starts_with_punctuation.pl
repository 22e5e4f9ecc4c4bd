# A long name that starts with punctuation is no special variable, so it is not there until it is made.
use v5.36;

no strict 'refs';
say defined *{$_} ? "$_ is there" : "$_ is not" for '<input', '>>log', '0';
