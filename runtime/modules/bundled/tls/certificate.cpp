#include "runtime/modules/bundled/tls/certificate.hpp"

#include <array>
#include <memory>

#include "runtime/modules/skein/objects.hpp"

namespace skein::tls {
namespace {

constexpr std::string_view class_name = "IO::Socket::SSL::Certificate";

struct Certificate final : Object {
  explicit Certificate(X509* shared) : native(shared, openssl().X509_free) { openssl().X509_up_ref(shared); }

  const std::unique_ptr<X509, void (*)(X509*)> native;
};

X509* native_of(const Value& object) {
  const Certificate* certificate = unwrap<Certificate>(object);
  if (!certificate) fail("Not an " + std::string(class_name));
  return certificate->native.get();
}

Value bytes_of(const unsigned char* bytes, std::size_t size) {
  return std::string_view(reinterpret_cast<const char*>(bytes), size);
}

// The whole of it, so that a name with a NUL in it cannot pass for its first part.
Value bytes_of(const ASN1_STRING* text) { return bytes_of(text->data, static_cast<std::size_t>(text->length)); }

Value one_line(const X509_NAME* name) {
  std::array<char, 4096> text{};
  return openssl().X509_NAME_oneline(name, text.data(), text.size()) ? Value(text.data()) : Value();
}

Value common_name(const X509* certificate) {
  const OpenSsl& ssl = openssl();
  const X509_NAME* subject = ssl.X509_get_subject_name(certificate);
  const int index = ssl.X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  return index < 0 ? Value() : bytes_of(ssl.X509_NAME_ENTRY_get_data(ssl.X509_NAME_get_entry(subject, index)));
}

// Pairs of a type and a name, for the types that are plain strings.
List alternative_names(const X509* certificate) {
  const OpenSsl& ssl = openssl();
  const std::unique_ptr<GENERAL_NAMES, void (*)(GENERAL_NAMES*)> names(
      static_cast<GENERAL_NAMES*>(ssl.X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      ssl.GENERAL_NAMES_free);
  List pairs;
  for (const GENERAL_NAME* name : elements_of<GENERAL_NAME>(names.get())) {
    if (name->type != GEN_DNS && name->type != GEN_IPADD && name->type != GEN_EMAIL && name->type != GEN_URI) continue;
    pairs.push(name->type);
    pairs.push(bytes_of(name->type == GEN_IPADD ? name->d.ip : name->d.ia5));
  }
  return pairs;
}

// Undef if there is no such algorithm.
Value digest(decltype(&::X509_digest) compute, const X509* certificate, const String& algorithm) {
  const EVP_MD* method = openssl().EVP_get_digestbyname(algorithm.data());
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned size = 0;
  return method && compute(certificate, method, bytes.data(), &size) ? bytes_of(bytes.data(), size) : Value();
}

}  // namespace

Value certificate_object(X509* certificate) {
  return certificate ? new_object(make<Certificate>(certificate), class_name) : Value();
}

void define_certificates() {
  Package package(class_name);
  package.define("subject",
                 [](const Value& self) { return one_line(openssl().X509_get_subject_name(native_of(self))); });
  package.define("issuer", [](const Value& self) { return one_line(openssl().X509_get_issuer_name(native_of(self))); });
  package.define("common_name", [](const Value& self) { return common_name(native_of(self)); });
  package.define("alternative_names", [](const Value& self) { return alternative_names(native_of(self)); });
  package.define("digest", [](const Value& self, const Ref<String>& algorithm) {
    return digest(openssl().X509_digest, native_of(self), *algorithm);
  });
  package.define("key_digest", [](const Value& self, const Ref<String>& algorithm) {
    return digest(openssl().X509_pubkey_digest, native_of(self), *algorithm);
  });
}

}  // namespace skein::tls
