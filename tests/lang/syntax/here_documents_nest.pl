use v5.36;
print <<"OUTER";
before @{[ <<'INNER' ]} after
inside
INNER
last
OUTER
