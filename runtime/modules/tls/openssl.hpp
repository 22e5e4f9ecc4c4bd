// The parts of OpenSSL that TLS needs. The library is opened on first use.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <string>

#include "vm/value/shared_library.hpp"

namespace skein::tls {

struct OpenSsl {
  SharedLibrary library{"libssl.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)};
  SKEIN_IMPORT(library, BIO_clear_flags);
  SKEIN_IMPORT(library, BIO_get_data);
  SKEIN_IMPORT(library, BIO_get_new_index);
  SKEIN_IMPORT(library, BIO_meth_new);
  SKEIN_IMPORT(library, BIO_meth_set_ctrl);
  SKEIN_IMPORT(library, BIO_meth_set_read);
  SKEIN_IMPORT(library, BIO_meth_set_write);
  SKEIN_IMPORT(library, BIO_new);
  SKEIN_IMPORT(library, BIO_set_data);
  SKEIN_IMPORT(library, BIO_set_flags);
  SKEIN_IMPORT(library, BIO_set_init);
  SKEIN_IMPORT(library, BIO_test_flags);
  SKEIN_IMPORT(library, ERR_clear_error);
  SKEIN_IMPORT(library, ERR_get_error);
  SKEIN_IMPORT(library, ERR_reason_error_string);
  SKEIN_IMPORT(library, SSL_CIPHER_get_name);
  SKEIN_IMPORT(library, SSL_CTX_check_private_key);
  SKEIN_IMPORT(library, SSL_CTX_ctrl);
  SKEIN_IMPORT(library, SSL_CTX_free);
  SKEIN_IMPORT(library, SSL_CTX_load_verify_locations);
  SKEIN_IMPORT(library, SSL_CTX_new);
  SKEIN_IMPORT(library, SSL_CTX_set_cipher_list);
  SKEIN_IMPORT(library, SSL_CTX_set_default_passwd_cb);
  SKEIN_IMPORT(library, SSL_CTX_set_default_verify_paths);
  SKEIN_IMPORT(library, SSL_CTX_set_options);
  SKEIN_IMPORT(library, SSL_CTX_set_session_id_context);
  SKEIN_IMPORT(library, SSL_CTX_set_verify);
  SKEIN_IMPORT(library, SSL_CTX_use_PrivateKey_file);
  SKEIN_IMPORT(library, SSL_CTX_use_certificate_chain_file);
  SKEIN_IMPORT(library, SSL_ctrl);
  SKEIN_IMPORT(library, SSL_do_handshake);
  SKEIN_IMPORT(library, SSL_free);
  SKEIN_IMPORT(library, SSL_get0_param);
  SKEIN_IMPORT(library, SSL_get0_peer_certificate);
  SKEIN_IMPORT(library, SSL_get_current_cipher);
  SKEIN_IMPORT(library, SSL_get_error);
  SKEIN_IMPORT(library, SSL_get_servername);
  SKEIN_IMPORT(library, SSL_get_shutdown);
  SKEIN_IMPORT(library, SSL_get_verify_result);
  SKEIN_IMPORT(library, SSL_get_version);
  SKEIN_IMPORT(library, SSL_is_init_finished);
  SKEIN_IMPORT(library, SSL_new);
  SKEIN_IMPORT(library, SSL_peek_ex);
  SKEIN_IMPORT(library, SSL_pending);
  SKEIN_IMPORT(library, SSL_read_ex);
  SKEIN_IMPORT(library, SSL_set_accept_state);
  SKEIN_IMPORT(library, SSL_set_bio);
  SKEIN_IMPORT(library, SSL_set_connect_state);
  SKEIN_IMPORT(library, SSL_shutdown);
  SKEIN_IMPORT(library, SSL_write_ex);
  SKEIN_IMPORT(library, TLS_method);
  SKEIN_IMPORT(library, X509_NAME_get_text_by_NID);
  SKEIN_IMPORT(library, X509_NAME_oneline);
  SKEIN_IMPORT(library, X509_VERIFY_PARAM_set1_host);
  SKEIN_IMPORT(library, X509_VERIFY_PARAM_set1_ip_asc);
  SKEIN_IMPORT(library, X509_get_issuer_name);
  SKEIN_IMPORT(library, X509_get_subject_name);
  SKEIN_IMPORT(library, X509_verify_cert_error_string);
};

// One for the process, since sessions use it as they are destroyed.
const OpenSsl& openssl();

// The first reason in this OS thread's queue of errors, which it empties.
std::string take_error();

}  // namespace skein::tls
