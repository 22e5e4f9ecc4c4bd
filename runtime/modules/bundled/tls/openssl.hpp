// The parts of OpenSSL that TLS needs. The library is opened on first use.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <string>
#include <vector>

#include "vm/base/shared_library.hpp"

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
  SKEIN_IMPORT(library, EVP_get_digestbyname);
  SKEIN_IMPORT(library, GENERAL_NAMES_free);
  SKEIN_IMPORT(library, OPENSSL_sk_num);
  SKEIN_IMPORT(library, OPENSSL_sk_value);
  SKEIN_IMPORT(library, SSL_CIPHER_get_name);
  SKEIN_IMPORT(library, SSL_CTX_callback_ctrl);
  SKEIN_IMPORT(library, SSL_CTX_check_private_key);
  SKEIN_IMPORT(library, SSL_CTX_ctrl);
  SKEIN_IMPORT(library, SSL_CTX_free);
  SKEIN_IMPORT(library, SSL_CTX_get0_param);
  SKEIN_IMPORT(library, SSL_CTX_get_cert_store);
  SKEIN_IMPORT(library, SSL_CTX_load_verify_locations);
  SKEIN_IMPORT(library, SSL_CTX_new);
  SKEIN_IMPORT(library, SSL_CTX_sess_set_new_cb);
  SKEIN_IMPORT(library, SSL_CTX_set_alpn_protos);
  SKEIN_IMPORT(library, SSL_CTX_set_alpn_select_cb);
  SKEIN_IMPORT(library, SSL_CTX_set_cipher_list);
  SKEIN_IMPORT(library, SSL_CTX_set_ciphersuites);
  SKEIN_IMPORT(library, SSL_CTX_set_client_CA_list);
  SKEIN_IMPORT(library, SSL_CTX_set_default_passwd_cb);
  SKEIN_IMPORT(library, SSL_CTX_set_default_passwd_cb_userdata);
  SKEIN_IMPORT(library, SSL_CTX_set_options);
  SKEIN_IMPORT(library, SSL_CTX_set_session_id_context);
  SKEIN_IMPORT(library, SSL_CTX_set_verify);
  SKEIN_IMPORT(library, SSL_CTX_use_PrivateKey_file);
  SKEIN_IMPORT(library, SSL_CTX_use_certificate_chain_file);
  SKEIN_IMPORT(library, SSL_SESSION_dup);
  SKEIN_IMPORT(library, SSL_SESSION_free);
  SKEIN_IMPORT(library, SSL_ctrl);
  SKEIN_IMPORT(library, SSL_do_handshake);
  SKEIN_IMPORT(library, SSL_free);
  SKEIN_IMPORT(library, SSL_get0_alpn_selected);
  SKEIN_IMPORT(library, SSL_get0_peer_certificate);
  SKEIN_IMPORT(library, SSL_get_certificate);
  SKEIN_IMPORT(library, SSL_get_current_cipher);
  SKEIN_IMPORT(library, SSL_get_error);
  SKEIN_IMPORT(library, SSL_get_ex_data);
  SKEIN_IMPORT(library, SSL_get_ex_data_X509_STORE_CTX_idx);
  SKEIN_IMPORT(library, SSL_get_peer_cert_chain);
  SKEIN_IMPORT(library, SSL_get_servername);
  SKEIN_IMPORT(library, SSL_get_shutdown);
  SKEIN_IMPORT(library, SSL_get_verify_mode);
  SKEIN_IMPORT(library, SSL_get_verify_result);
  SKEIN_IMPORT(library, SSL_get_version);
  SKEIN_IMPORT(library, SSL_load_client_CA_file);
  SKEIN_IMPORT(library, SSL_new);
  SKEIN_IMPORT(library, SSL_peek_ex);
  SKEIN_IMPORT(library, SSL_pending);
  SKEIN_IMPORT(library, SSL_read_ex);
  SKEIN_IMPORT(library, SSL_select_next_proto);
  SKEIN_IMPORT(library, SSL_session_reused);
  SKEIN_IMPORT(library, SSL_set_SSL_CTX);
  SKEIN_IMPORT(library, SSL_set_accept_state);
  SKEIN_IMPORT(library, SSL_set_bio);
  SKEIN_IMPORT(library, SSL_set_connect_state);
  SKEIN_IMPORT(library, SSL_set_ex_data);
  SKEIN_IMPORT(library, SSL_set_session);
  SKEIN_IMPORT(library, SSL_set_verify);
  SKEIN_IMPORT(library, SSL_shutdown);
  SKEIN_IMPORT(library, SSL_version);
  SKEIN_IMPORT(library, SSL_write_ex);
  SKEIN_IMPORT(library, TLS_method);
  SKEIN_IMPORT(library, X509_LOOKUP_file);
  SKEIN_IMPORT(library, X509_NAME_ENTRY_get_data);
  SKEIN_IMPORT(library, X509_NAME_get_entry);
  SKEIN_IMPORT(library, X509_NAME_get_index_by_NID);
  SKEIN_IMPORT(library, X509_NAME_oneline);
  SKEIN_IMPORT(library, X509_STORE_CTX_get0_cert);
  SKEIN_IMPORT(library, X509_STORE_CTX_get_current_cert);
  SKEIN_IMPORT(library, X509_STORE_CTX_get_error);
  SKEIN_IMPORT(library, X509_STORE_CTX_get_error_depth);
  SKEIN_IMPORT(library, X509_STORE_CTX_get_ex_data);
  SKEIN_IMPORT(library, X509_STORE_CTX_set_error);
  SKEIN_IMPORT(library, X509_STORE_add_lookup);
  SKEIN_IMPORT(library, X509_VERIFY_PARAM_set_flags);
  SKEIN_IMPORT(library, X509_digest);
  SKEIN_IMPORT(library, X509_free);
  SKEIN_IMPORT(library, X509_get_default_cert_dir);
  SKEIN_IMPORT(library, X509_get_default_cert_file);
  SKEIN_IMPORT(library, X509_get_ext_d2i);
  SKEIN_IMPORT(library, X509_get_issuer_name);
  SKEIN_IMPORT(library, X509_get_subject_name);
  SKEIN_IMPORT(library, X509_load_crl_file);
  SKEIN_IMPORT(library, X509_pubkey_digest);
  SKEIN_IMPORT(library, X509_up_ref);
  SKEIN_IMPORT(library, X509_verify_cert_error_string);
};

// One for the process, since sessions use it as they are destroyed.
const OpenSsl& openssl();

// The first reason in this OS thread's queue of errors, which it empties.
std::string take_error();

// Of a STACK_OF(Element), which may be null.
template <class Element, class Stack>
std::vector<Element*> elements_of(const Stack* stack) {
  const auto* untyped = reinterpret_cast<const OPENSSL_STACK*>(stack);
  std::vector<Element*> elements;
  for (int index = 0; index < openssl().OPENSSL_sk_num(untyped); ++index)
    elements.push_back(static_cast<Element*>(openssl().OPENSSL_sk_value(untyped, index)));
  return elements;
}

}  // namespace skein::tls
