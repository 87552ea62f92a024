//! The certificate authorities that a server's certificate may come from.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail};
use rustls_native_certs::{load_certs_from_paths, load_native_certs};
use ureq::tls::{Certificate, RootCerts};

/// The variables of OpenSSL, curl and Python's requests. Each names a file or folders.
const VARIABLES: [&str; 4] = ["SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"];

/// What the variables name, else the system's. A system without any, such as a bare container, gets Mozilla's.
pub fn load() -> Result<RootCerts> {
    let mut certificates = Vec::new();
    let mut faulty_variable = None;
    for name in VARIABLES {
        let value = env::var_os(name).unwrap_or_default();
        if value.is_empty() {
            continue;
        }
        let count_before = certificates.len();
        for path in env::split_paths(&value) {
            let loaded = if path.is_dir() {
                load_certs_from_paths(None, Some(&path))
            } else {
                load_certs_from_paths(Some(&path), None)
            };
            certificates.extend(loaded.certs);
        }
        if certificates.len() == count_before {
            faulty_variable.get_or_insert((name, PathBuf::from(value)));
        }
    }
    if certificates.is_empty() {
        if let Some((name, path)) = faulty_variable {
            bail!("{name} is `{}`, which holds no certificate\nhelp: name a PEM file, or unset it", path.display());
        }
        certificates = load_native_certs().certs;
    }
    if certificates.is_empty() {
        return Ok(RootCerts::WebPki);
    }
    Ok(certificates.iter().map(|der| Certificate::from_der(der).to_owned()).into())
}
