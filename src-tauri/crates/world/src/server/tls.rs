//! Which certificates are believed.

use super::{Address, Encryption, faults};
use mode_syntax::{Fault, msg};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use std::sync::{Arc, LazyLock};

/// The address's own authority, or else the system's. Empty if no certificate is to be checked.
pub(super) fn authorities(address: &Address) -> Result<Vec<CertificateDer<'static>>, Fault> {
    static SYSTEM: LazyLock<Vec<CertificateDer<'static>>> =
        LazyLock::new(|| rustls_native_certs::load_native_certs().certs.into_iter().filter(is_usable).collect());
    if !address.encryption().checks_certificate() {
        return Ok(Vec::new());
    }
    let Some(file) = &address.authority_file else { return Ok(SYSTEM.clone()) };
    let bytes =
        std::fs::read(file).map_err(|error| faults::unusable(address, &Fault::io(file.as_ref(), error).message))?;
    let mut found: Vec<_> = CertificateDer::pem_slice_iter(&bytes).flatten().collect();
    if found.is_empty() {
        found.push(bytes.into());
    }
    if !found.iter().all(is_usable) {
        let reason = msg!("{file} 不是 PEM 或 DER 格式的证书", "{file} is not a certificate in PEM or DER form");
        return Err(faults::unusable(address, &reason));
    }
    Ok(found)
}

fn is_usable(certificate: &CertificateDer<'static>) -> bool {
    RootCertStore::empty().add(certificate.clone()).is_ok()
}

/// For PostgreSQL. The other two drivers make their own.
pub(super) fn client_config(address: &Address) -> Result<ClientConfig, Fault> {
    let provider = aws_lc_rs::default_provider();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(authorities(address)?);
    let algorithms = provider.signature_verification_algorithms;
    let verifier = Verifier { encryption: address.encryption(), roots, algorithms };
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let builder = builder.map_err(|error| faults::unreachable(address, error))?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth())
}

/// Makes rustls's own checks, as many of them as the address asks for.
#[derive(Debug)]
struct Verifier {
    encryption: Encryption,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.encryption.checks_certificate() {
            let parsed = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, chain, now, self.algorithms.all)?;
            if self.encryption != Encryption::VerifiedCa {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.if_checked(verify_tls12_signature(message, certificate, signed, &self.algorithms))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.if_checked(verify_tls13_signature(message, certificate, signed, &self.algorithms))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl Verifier {
    /// A signature by an unchecked certificate proves nothing, and rustls cannot read the X.509 v1 ones of old servers.
    fn if_checked(&self, verdict: Result<HandshakeSignatureValid, Error>) -> Result<HandshakeSignatureValid, Error> {
        if self.encryption.checks_certificate() { verdict } else { Ok(HandshakeSignatureValid::assertion()) }
    }
}

/// The drivers pass on rustls's objection only as text.
pub(super) fn connection_fault(address: &Address, error: &(dyn std::error::Error + 'static)) -> Fault {
    let cause = crate::net::root_cause(error);
    match cause.split_once("invalid peer certificate: ") {
        Some((_, objection)) => faults::bad_certificate(address, objection.trim_end_matches(['`', '\''])),
        None => faults::unreachable(address, cause),
    }
}
