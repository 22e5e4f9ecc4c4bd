package IO::Socket::SSL::HostNames;

# Whether a certificate is for a host, by the rules of each protocol: the schemes of SSL_verifycn_scheme.
use v5.36;
use Socket qw(AF_INET AF_INET6 inet_pton);

my %SCHEME = (none => {});
for (
    # Wildcards in the common name, and in the other names; when the common name counts; which addresses it may be.
    [qw(anywhere   anywhere   always    1), qw(default)],
    [qw(anywhere   anywhere   when_only 4), qw(http www)],
    [qw(anywhere   anywhere   when_only 0), qw(ftp xmpp rfc2818 rfc3920 rfc4217)],
    [qw(full_label full_label always    0), qw(acap imap netconf nntp pop3 smtp snmp syslog)],
    [qw(full_label full_label always    0), qw(rfc2595 rfc4642 rfc5425 rfc5538 rfc5539 rfc5953)],
    [qw(full_label full_label when_only 0), qw(gist rfc5971)],
    [qw(0          full_label always    0), qw(ldap rfc4513)],
    [qw(0          0          always    0), qw(sip rfc5922)],
    )
{
    my %rules;
    (@rules{qw(wildcards_in_cn wildcards_in_alt check_cn ip_in_cn)}, my @names) = @{$_};
    $SCHEME{$_} = \%rules for @names;
}

sub rules_of ($scheme) {
    return ref $scheme ? $scheme : $SCHEME{ $scheme || 'default' } // die "SSL_verifycn_scheme $scheme is not defined\n";
}

sub packed_address ($host) { return $host =~ /\A[[:xdigit:].:]+\z/a ? inet_pton($host =~ /:/ ? AF_INET6 : AF_INET, $host) : undef }

sub is_for_host ($host, $certificate, $scheme = undef, $suffixes = undef) {
    my $rules = rules_of($scheme);
    return 1 if !%{$rules};
    return 0 if !$certificate;
    $host =~ s/[.]+\z//;
    my ($common_name, @alternatives) = ($certificate->common_name // q{}, $certificate->alternative_names);
    return $rules->{callback}->($host, $common_name, @alternatives) if $rules->{callback};

    my %names;
    while (my ($type, $name) = splice @alternatives, 0, 2) { push @{ $names{$type} }, $name }
    my ($hosts, $addresses) = map { $_ // [] } @names{ IO::Socket::SSL::GEN_DNS(), IO::Socket::SSL::GEN_IPADD() };
    my $when = $rules->{check_cn} // q{};

    if (defined(my $address = packed_address($host))) {
        return 1 if grep { $_ eq $address } @{$addresses};
        my $family = $rules->{ip_in_cn} || return 0;
        return 0 if $when ne 'always' && ($when ne 'when_only' || @{$hosts} || @{$addresses});
        return 0 + ($common_name eq $host && $family ne (length $address == 4 ? 6 : 4));
    }
    return 0 if $host !~ /\A[\w-]+(?:[.][\w-]+)*\z/a || $host !~ /[^\d.]/;
    return 1 if grep { _matches($host, $_, $rules->{wildcards_in_alt}, $suffixes) } @{$hosts};
    return 0 if $when ne 'always' && ($when ne 'when_only' || @{$hosts});
    return 0 + _matches($host, $common_name, $rules->{wildcards_in_cn}, $suffixes);
}

# A wildcard stands for the end of the first label, or for all of it.
sub _matches ($host, $name, $wildcards, $suffixes) {
    ($host, $name) = map {tr/A-Z/a-z/r} $host, $name =~ s/[.]+\z//r;
    my ($before, $after) = $name =~ /\A([\w-]*)[*](.+)\z/a or return $host eq $name;
    my $is_whole_label = $before eq q{} && $after =~ /\A[.]/;
    $wildcards //= q{};
    return 0 if $wildcards ne 'anywhere' && !($is_whole_label && $wildcards =~ /\A(?:full_label|leftmost)\z/);
    return 0 if !$is_whole_label && $host =~ /\Axn--/;
    return $host =~ /\A\Q$before\E[\w-]+\Q$after\E\z/a && _is_below_a_domain($host, $suffixes);
}

# Nobody owns *.com or *.co.uk. Only the CPAN distribution, if it is installed, has the list that tells of the second.
sub _is_below_a_domain ($host, $suffixes) {
    state $installed = do {
        local ($@, $!, $SIG{__DIE__}) = ();
        eval { require IO::Socket::SSL::PublicSuffix; IO::Socket::SSL::PublicSuffix->default };
    };
    $suffixes //= $installed;
    return 1 if defined $suffixes && $suffixes eq q{};
    my @labels = split /[.]/, $host;
    my $domain = $suffixes && $suffixes->public_suffix([@labels], 1);
    return @labels > ($domain ? @{$domain} : 2);
}

1;
